/** The scrypt that runs where there is no node:crypto. */
import { scryptSync } from 'node:crypto';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { computeScrypt } from '../../../src/protocols/age/scrypt.ts';
import { seeded } from '../../support/apis.ts';

const instances = [];

beforeEach(() => {
  vi.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined);
  const { Instance } = WebAssembly;
  vi.spyOn(WebAssembly, 'Instance').mockImplementation(
    class extends Instance {
      constructor(...args) {
        super(...args);
        if (this.exports.runSteps) instances.push(this);
      }
    },
  );
});
afterEach(() => vi.restoreAllMocks());

test.each([
  [1, 1],
  [2, 64],
  [9, 65],
  [10, 2000],
  [13, 20],
])(
  'equals OpenSSL at work factor %i with %i bytes, and wipes its memory',
  async (workFactor, length) => {
    const [passphrase, salt, output] = [
      seeded('passphrase', length),
      seeded('salt', 44),
      new Uint8Array(32),
    ];
    await computeScrypt(passphrase, salt, 2 ** workFactor, output);
    expect(Buffer.from(output)).toEqual(scryptSync(passphrase, salt, 32, { N: 2 ** workFactor }));
    const memory = Buffer.from(instances.pop().exports.memory.buffer);
    expect(memory.length).toBeGreaterThan(1024 * 2 ** workFactor);
    expect(memory.equals(Buffer.alloc(memory.length))).toBe(true);
  },
);

test('other tasks run while it computes', async () => {
  let taskCount = 0;
  const timer = setInterval(() => taskCount++, 1);
  await computeScrypt(seeded(1), seeded(2), 2 ** 16, new Uint8Array(32));
  clearInterval(timer);
  expect(taskCount).toBeGreaterThan(2);
});

test.each([
  [
    'a failed allocation',
    'scrypt cannot run',
    { memory: new WebAssembly.Memory({ initial: 1, maximum: 1 }) },
  ],
  [
    'a miscompiled module',
    'self-test',
    { memory: new WebAssembly.Memory({ initial: 1 }), runSteps() {} },
  ],
])('%s is a coded error', async (_, message, exports) => {
  await computeScrypt(seeded(1), seeded(2), 2, new Uint8Array(32));
  vi.mocked(WebAssembly.Instance).mockImplementation(
    class {
      exports = exports;
    },
  );
  await expect(computeScrypt(seeded(1), seeded(2), 16, new Uint8Array(32))).rejects.toMatchObject({
    code: 'ERR_BACKEND',
    message: expect.stringContaining(message),
  });
});
