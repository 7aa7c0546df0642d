/** `sealAsync` and `openAsync` of messages whose cipher runs on the thread pool. */
import { createHook } from 'node:async_hooks';
import { describe, expect, onTestFinished, test } from 'vitest';
import { NOT_A_POINT, seeded } from '../../support/apis.ts';
import { copies, flipped } from '../../support/protocols.ts';

const DATA = seeded('data', 300_000);
/** Around the limits of a pooled secret and of an inline cipher. */
const LENGTHS = [2000, 2001, 2048, 2049, 65520, 65521, 65536, 65537, 300_000];

const INTERFERENCES = {
  overwritten: (bytes) => bytes.fill(0),
  detached: (bytes) => new Uint8Array(bytes.buffer.transfer()).fill(0),
  truncated: (bytes) => bytes.buffer.resize(1),
};

function copyResizable(bytes) {
  const copy = new Uint8Array(new ArrayBuffer(bytes.length, { maxByteLength: bytes.length }));
  copy.set(bytes);
  return copy;
}

describe.each(copies)('a long async message on %s', (backend, { hpke, ecdh }) => {
  const box = hpke(ecdh);
  const { secretKey, publicKey } = ecdh.keygen();

  test.each(Object.keys(INTERFERENCES))(
    'is unaffected by inputs that are then %s',
    async (name) => {
      async function runThenInterfere(method, text, key, aad) {
        const inputs = [text, aad].map(copyResizable);
        const pending = box[method](inputs[0], key, { aad: inputs[1] });
        inputs.forEach(INTERFERENCES[name]);
        const result = await pending;
        expect(result.buffer.byteLength).toBe(result.length);
        return result;
      }
      const cases = [...LENGTHS.map((length) => [length, 3000]), [10, 70_000], [70_000, 70_000]];
      await Promise.all(
        cases.map(async ([length, aadLength]) => {
          const [plaintext, aad] = [DATA.subarray(0, length), DATA.subarray(1, 1 + aadLength)];
          const sealed = await runThenInterfere('sealAsync', plaintext, publicKey, aad);
          expect(Buffer.compare(box.open(sealed, secretKey, { aad }), plaintext)).toBe(0);
          const opened = await runThenInterfere('openAsync', sealed, secretKey, aad);
          expect(Buffer.compare(opened, plaintext)).toBe(0);
        }),
      );
    },
  );

  test('is rejected if it is forged, or if the key is invalid', async () => {
    const forged = flipped(box.seal(DATA, publicKey), 200_000);
    await expect(box.openAsync(forged, secretKey)).rejects.toMatchObject({
      code: 'ERR_DECRYPTION_FAILED',
    });
    await expect(box.sealAsync(DATA, NOT_A_POINT)).rejects.toMatchObject({
      code: 'ERR_INVALID_POINT',
    });
  });

  if (backend.startsWith('wasm')) return; // WebAssembly has no thread pool.
  test('ends with a job on the thread pool', async () => {
    const resourceTypes = [];
    const hook = createHook({ init: (_id, type) => resourceTypes.push(type) });
    onTestFinished(() => hook.disable());
    hook.enable();
    const roundCount = 20;
    for (let round = 0; round < roundCount; round++) {
      await box.openAsync(await box.sealAsync(DATA, publicKey), secretKey);
    }
    // A few of the exchanges may go to the pool too.
    const jobCount = resourceTypes.filter((type) => type === 'curve9767').length;
    expect(jobCount).toBeGreaterThanOrEqual(2 * roundCount);
  });
});
