/** `node --expose-gc churn.ts ENTRY BACKEND COUNT` prints how memory grows over COUNT mixed calls. */
import { setImmediate } from 'node:timers/promises';
import { loadEntry } from '../../scripts/load-api.ts';
import { catalogue, methodOf } from './catalogue.ts';

const [entry, backend, count] = process.argv.slice(2);
const api = loadEntry(entry, backend, (loaded) => loaded.backend());
const { ecdh, schnorr, Point, Scalar } = api;
const rows = Object.entries(catalogue(api));
const message = new Uint8Array(40).fill(1);
const { secretKey } = ecdh.keygen();
let k = Scalar.random();

/** The bulk of the calls are quick ones, so that millions take seconds. */
const QUICK = [
  () => (k = k.multiply(k)),
  () => (k = k.add(Scalar.ONE)),
  () => k.is0(),
  () => Scalar.reduce(message),
  () => api.sha3_256(message),
  () => Point.BASE.equals(Point.ZERO),
  () => ecdh.getPublicKey(secretKey),
  () => schnorr.verify(message, message, message),
];

/** Every call of the API, with refusals, full batches and abandoned streams. Gives their number. */
async function round() {
  for (const [title, make] of rows) {
    const [receiver, ...args] = make();
    await receiver[methodOf(title)](...args);
  }
  const refusal = () => ecdh.deriveKeyAsync(secretKey, new Uint8Array(32));
  await Promise.allSettled(Array.from({ length: 8 }, refusal));
  for (let i = 0; i < 100; i++) schnorr.createSign().update(message);
  for (let i = 0; i < 2000; i++) for (const call of QUICK) call();
  return rows.length + 8 + 100 + 2000 * QUICK.length;
}

async function memoryAfter(calls) {
  for (let done = 0; done < calls;) done += await round();
  for (let i = 0; i < 8; i++) await setImmediate(globalThis.gc());
  const { heapUsed, external, rss } = process.memoryUsage();
  return { collected: heapUsed + external, resident: rss };
}

const before = await memoryAfter(500_000);
const after = await memoryAfter(Number(count));
const abandoned = new WeakRef(schnorr.createSign().update(message));
await memoryAfter(0);
console.log(
  JSON.stringify({
    collected: after.collected - before.collected,
    resident: after.resident - before.resident,
    signerKept: abandoned.deref() !== undefined,
  }),
);
