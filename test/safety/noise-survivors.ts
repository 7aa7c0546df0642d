/**
 * `node --expose-gc noise-survivors.ts RATIO FATE` keeps 1 in RATIO handshakes, until 5,000 are
 * live, and prints the growth of resident memory. FATE of the others is `destroyed` or `dropped`.
 */
import { setImmediate } from 'node:timers/promises';
import { ecdh } from 'curve9767';
import { noise } from 'curve9767/noise';

const SURVIVOR_COUNT = 5000;
const [ratio, fate] = [Number(process.argv[2]), process.argv[3]];
const protocol = noise(ecdh);

/** Returns the survivors. Collections are frequent, so that garbage does not count as growth. */
async function createHandshakes(count, isSurvivor) {
  const survivors = [];
  for (let i = 0; i < count; i++) {
    const handshake = protocol.responder('NN');
    if (isSurvivor(i)) survivors.push(handshake);
    else if (fate === 'destroyed') handshake.destroy();
    if (i % 4000 === 0) await setImmediate(globalThis.gc());
  }
  for (let i = 0; i < 4; i++) await setImmediate(globalThis.gc());
  return survivors;
}

await createHandshakes(20_000, () => false);
const before = process.memoryUsage.rss();
const survivors = await createHandshakes(SURVIVOR_COUNT * ratio, (i) => i % ratio === 0);
const growth = process.memoryUsage.rss() - before;
console.log(JSON.stringify({ growth, survivorCount: survivors.length }));
