/** The deterministic generator, against OpenSSL's HKDF. */
import { hkdfSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import * as c from './c-api.ts';
import { hex, shake, sized } from './c-api.ts';

export const RNG_BYTES = 40;
const [INIT, OUTPUT, RATCHET] = [1, 2, 3];
const EMPTY = Buffer.alloc(0);

/** As docs/formats.md defines it. */
export function createRngModel(secret, bootCount, initialEntropy) {
  function derive(key, entropy, step, count, length) {
    const info = Buffer.concat([Buffer.from('curve9767-rng:'), Buffer.of(step)], 19);
    info.writeUInt32LE(count, 15);
    return Buffer.from(hkdfSync('sha256', entropy, key, info, length));
  }
  let key = derive(secret, initialEntropy, INIT, bootCount, 32);
  const addEntropy = (entropy) => {
    key = derive(key, entropy, RATCHET, 0, 32);
  };
  function generate(length) {
    const output = derive(key, EMPTY, OUTPUT, 0, length);
    addEntropy(EMPTY);
    return output;
  }
  return { addEntropy, generate, getKey: () => key };
}

export function rngSuite(call) {
  const { status, get, expectRejection } = c.shortForms(call);
  const [secret, entropy] = [shake('secret'), shake('entropy', 70)];
  async function generate(rng, length) {
    const output = Buffer.alloc(length, 0xa5);
    return { status: await status('rng_generate', rng, output, length), output };
  }

  describe('the generator', () => {
    test.each([
      [0, EMPTY],
      [2 ** 32 - 2, entropy],
    ])('equals the model at boot count %i, and keeps only its next key', async (count, initial) => {
      const rng = await get(RNG_BYTES, 'rng_init', secret, count, ...sized(initial));
      const model = createRngModel(secret, count, initial);
      for (const length of [32, 32, 1, 100]) {
        const output = model.generate(length);
        expect(await generate(rng, length)).toEqual({ status: c.OK, output });
        expect(rng.subarray(0, 32)).toEqual(model.getKey());
      }
      expect(await status('rng_add_entropy', rng, ...sized(entropy))).toBe(c.OK);
      model.addEntropy(entropy);
      expect((await generate(rng, 32)).output).toEqual(model.generate(32));
    });

    test('rejects a blank secret, and the boot count of erased flash', async () => {
      for (const blank of c.BLANKS) {
        await expectRejection(c.INVALID_KEY, RNG_BYTES, 'rng_init', blank, 1, ...sized(entropy));
      }
      await expectRejection(
        c.INVALID_ARGUMENT,
        RNG_BYTES,
        'rng_init',
        secret,
        2 ** 32 - 1,
        null,
        0,
      );
    });

    test('rejects a copied, wiped or erased state', async () => {
      const rng = await get(RNG_BYTES, 'rng_init', secret, 1, null, 0);
      const copy = { within: Buffer.concat([Buffer.alloc(8), rng]), at: 8 };
      for (const state of [copy, Buffer.alloc(RNG_BYTES), Buffer.alloc(RNG_BYTES, 0xff)]) {
        const expected = { status: c.INVALID_STATE, output: Buffer.alloc(32) };
        expect(await generate(state, 32)).toEqual(expected);
        expect(await status('rng_add_entropy', state, secret, 32)).toBe(c.INVALID_STATE);
      }
    });

    test('is unchanged by a rejected call', async () => {
      const rng = await get(RNG_BYTES, 'rng_init', secret, 1, null, 0);
      const before = hex(rng);
      for (const length of [0, 8161]) {
        expect((await generate(rng, length)).status).toBe(c.INVALID_ARGUMENT);
      }
      expect(await status('rng_generate', rng, null, 32)).toBe(c.INVALID_ARGUMENT);
      expect(await status('rng_add_entropy', rng, null, 1)).toBe(c.INVALID_ARGUMENT);
      expect(hex(rng)).toBe(before);
    });
  });
}
