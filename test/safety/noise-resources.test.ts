import { ecdh, schnorr } from 'curve9767';
import { noise } from 'curve9767/noise';
import { expect, test } from 'vitest';
import { run } from '../support/native/build.ts';

const MAX_PENDING_CALLS = 2 ** 20;
// A young generation of fixed size, whose own growth would otherwise count.
const NODE = [process.execPath, '--expose-gc', '--max-semi-space-size=1'];

async function measureGrowth(ratio, fate) {
  const output = await run([...NODE, 'test/safety/noise-survivors.ts', `${ratio}`, fate]);
  const { growth, survivorCount } = JSON.parse(output);
  expect(survivorCount).toBe(5000);
  return growth;
}

test.each(['destroyed', 'dropped'])(
  'a surviving handshake retains no memory of 39 that were %s',
  async (fate) => {
    // If each survivor retained a 16 KiB slab, the difference would be about 80 MiB.
    const difference = (await measureGrowth(40, fate)) - (await measureGrowth(1, fate));
    expect(difference).toBeLessThan(16 * 2 ** 20);
  },
);

test('a handshake that awaits trusts does not count towards the pending limit', async () => {
  const protocol = noise(ecdh);
  const { secretKey } = ecdh.keygen();
  const called = Promise.withResolvers();
  protocol
    .responder('IN', { trusts: () => new Promise(called.resolve) })
    .readAsync(protocol.initiator('IN', { secretKey }).write());
  await called.promise;

  const empty = new Uint8Array(0);
  const verify = () => schnorr.verifyAsync(empty, empty, empty);
  const pending = Array.from({ length: MAX_PENDING_CALLS }, verify);
  const excess = protocol.initiator('NN').writeAsync();
  await expect(excess).rejects.toMatchObject({ code: 'ERR_INVALID_ARGUMENT' });
  expect(await Promise.all(pending)).toHaveLength(MAX_PENDING_CALLS);
});
