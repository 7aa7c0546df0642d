import { ecdh } from 'curve9767';
import { beforeAll, expect, test } from 'vitest';
import stored from '../stored-keys.json';
import * as c from './c-api.ts';
import { bytes, KEY, sealed, shake } from './c-api.ts';

const flipped = (key, bit) =>
  Buffer.from(key).fill(key[bit >> 3] ^ (1 << (bit % 8)), bit >> 3, (bit >> 3) + 1);
const filled = (key, value, from, to) => Buffer.from(key).fill(value, from, to);
const spliced = (first, second, at) => Buffer.concat([first.subarray(0, at), second.subarray(at)]);

/** Damaged keys, blank seeds and stored keys. A slow emulator flips only every `flipStep`th bit. */
export function keySuite(call, count, flipStep) {
  const { status, attempt, get, expectRejection } = c.shortForms(call);
  const [seed, random, digest] = [shake('seed'), shake('random'), shake('digest')];
  const peer = ecdh.keygen(shake('peer')).publicKey;
  /** Every single call that takes a key. */
  const USES = {
    ecdh: (key) =>
      [['ecdh'], ['ecdh_implicit'], ['derive_key', null, 0]].flatMap(([name, ...info]) => [
        [32, name, 32, key, peer, ...info],
        [32, `${name}_randomised`, 32, key, peer, ...info, random],
      ]),
    signing: (key) => [
      [64, 'sign', key, digest, 32, null, 0],
      [64, 'sign_digest', key, c.SHA3_256, digest, 32, random, 32],
    ],
  };
  const keys = {};
  beforeAll(async () => {
    for (const kind of Object.keys(USES)) keys[kind] = await get(KEY, `${kind}_keygen`, seed, 32);
  });

  for (const [kind, uses] of Object.entries(USES)) {
    const refusedKey = (key) => expectRejection(c.INVALID_KEY, ...uses(key)[0]);

    test(`a key for ${kind} has the documented seal, and is refused after any bit flips`, async () => {
      expect(keys[kind]).toEqual(sealed(keys[kind], kind));
      for (let bit = 0; bit < 8 * KEY; bit += flipStep) await refusedKey(flipped(keys[kind], bit));
    });

    test(`every function for ${kind} refuses a changed public key, and erased flash`, async () => {
      for (const key of [filled(keys[kind], 0, 64, 96), Buffer.alloc(KEY, 0xff)]) {
        for (const args of uses(key)) await expectRejection(c.INVALID_KEY, ...args);
      }
    });

    test(`a key for ${kind} is refused if half written, or of another kind or version`, async () => {
      const [key, other] = [keys[kind], await get(KEY, `${kind}_keygen`, random, 32)];
      for (let at = 4; at < KEY; at += Math.min(4 * flipStep, 60)) {
        await refusedKey(spliced(key, other, at));
        for (const value of [0, 0xff]) await refusedKey(filled(key, value, at, KEY));
      }
      await refusedKey(keys[kind === 'ecdh' ? 'signing' : 'ecdh']);
      await refusedKey(sealed(key, kind, 2));
      await refusedKey(
        Buffer.concat([key.subarray(32, 64), key.subarray(0, 32), key.subarray(64)]),
      );
    });

    test.each([0, 0xff])(
      `a seed whose bytes are all %i makes no key for ${kind}, and fails only its own item`,
      async (byte) => {
        for (const length of [16, 200]) {
          const blank = Buffer.alloc(length, byte);
          await expectRejection(c.INVALID_KEY, KEY, `${kind}_keygen`, blank, length);
          await get(KEY, `${kind}_keygen`, filled(blank, byte ^ 0xff, length - 1), length);
        }
        await expectRejection(
          c.INVALID_KEY,
          KEY,
          `${kind}_keygen_randomised`,
          Buffer.alloc(32, byte),
          32,
          random,
        );
        const seeds = shake('seeds', 20 * count);
        const all = await get(KEY * count, `${kind}_keygen_many`, seeds, 20, count);
        expect(
          await attempt(KEY * count, `${kind}_keygen_many`, filled(seeds, byte, 20, 40), 20, count),
        ).toEqual({
          status: c.INVALID_KEY,
          output: filled(all, 0, KEY, 2 * KEY),
        });
      },
    );

    test(`a stored key for ${kind} migrates, unless it is damaged`, async () => {
      const name = `${kind}_migrate`;
      for (const sample of stored.keys) {
        const old = bytes(sample[`${kind}_keygen`]);
        expect(await get(KEY, name, old)).toEqual(sealed(old, kind));
      }
      const [, sample, other] = stored.keys;
      const old = bytes(sample[`${kind}_keygen`]);
      const inPlace = Buffer.concat([old, Buffer.alloc(16, 0xff)]);
      expect(await status(name, inPlace, inPlace)).toBe(c.OK);
      expect(inPlace).toEqual(await get(KEY, `${kind}_keygen`, ...c.sized(bytes(sample.seed))));
      const neutral = Buffer.concat([Buffer.alloc(32), old.subarray(32, 64), bytes(c.NEUTRAL)]);
      for (const damaged of [
        ...[0, 255, 512, 766].map((bit) => flipped(old, bit)),
        ...[0, 0xff].flatMap((value) => [Buffer.alloc(96, value), filled(old, value, 32, 64)]),
        filled(old, 0xff, 64, 96),
        spliced(old, bytes(other[`${kind}_keygen`]), 64),
        neutral,
        flipped(neutral, 255),
      ]) {
        await expectRejection(c.INVALID_KEY, KEY, name, damaged);
      }
    });
  }

  test('a key without its public key is loaded and migrated for ECDH only', async () => {
    const [, sample] = stored.keys;
    const old = bytes(sample.ecdh_load);
    const loaded = await get(KEY, 'ecdh_load', ...c.sized(bytes(sample.seed)));
    expect(await get(KEY, 'ecdh_migrate', old)).toEqual(loaded);
    await expectRejection(c.INVALID_KEY, KEY, 'signing_migrate', old);
    await expectRejection(c.INVALID_KEY, KEY, 'ecdh_migrate', flipped(old, 255));
    for (const blank of c.BLANKS) await expectRejection(c.INVALID_KEY, KEY, 'ecdh_load', blank, 32);
    await expectRejection(c.INVALID_KEY, 32, 'ecdh', 32, flipped(loaded, 3), peer);
  });

  test('a damaged key spoils only its own items of a batch', async () => {
    const [seeds, valid] = [shake('seeds', 32 * count), Buffer.alloc(count)];
    const peers = Buffer.alloc(32 * count, peer);
    for (const [kind, size, name, args] of [
      ['ecdh', 32, 'ecdh_many', (...keys) => [32, valid, ...keys, peers]],
      ['ecdh', 32, 'derive_key_many', (...keys) => [32, valid, ...keys, peers, null, 0]],
      ['signing', 64, 'sign_digest_many', (...keys) => [...keys, c.SHA3_256, seeds, 32, null, 0]],
    ]) {
      const all = await get(KEY * count, `${kind}_keygen_many`, seeds, 32, count);
      const good = await get(size * count, name, ...args(all, count), count);
      for (const at of [0, count - 1]) {
        const damaged = flipped(all, 8 * (KEY * at + 40));
        expect(await attempt(size * count, name, ...args(damaged, count), count)).toEqual({
          status: c.INVALID_KEY,
          output: filled(good, 0, size * at, size * (at + 1)),
        });
        if (kind === 'ecdh') expect(valid).toEqual(filled(Buffer.alloc(count, 1), 0, at, at + 1));
      }
      await expectRejection(
        c.INVALID_KEY,
        size * count,
        name,
        ...args(flipped(all, 320), 1),
        count,
      );
      if (kind === 'ecdh') expect(valid).toEqual(Buffer.alloc(count));
    }
  });
}
