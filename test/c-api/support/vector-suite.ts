import { expect, test } from 'vitest';
import vectors from '../../vectors/curve9767.json';
import stored from '../stored-keys.json';
import * as c from './c-api.ts';
import { bytes, hex, sized } from './c-api.ts';

/** RFC 9380 replaces a long tag by its hash, which the C API leaves to its caller. */
const tagOf = (text) =>
  Buffer.byteLength(text) > 255 ? c.shake(`H2C-OVERSIZE-DST-${text}`) : Buffer.from(text);

/** Every one of the reference's outputs, through the C API. */
export function vectorSuite(call) {
  const { status, get, output, expectRejection, point, encoded } = c.shortForms(call);
  /** No key is made of a blank seed, so such a key comes from what version 0.1 stored. */
  const keyOf = (kind, how, seed) => {
    if (!/^(0+|f+)$/.test(seed)) return get(c.KEY, `${kind}_${how}`, ...sized(bytes(seed)));
    const sample = stored.keys.find((k) => k.seed === seed)?.[`${kind}_${how}`];
    const { scalar, publicKey } = vectors.keygen.find((v) => v.seed === seed);
    const stream = c.shake(Buffer.concat([Buffer.from('curve9767-keygen:'), bytes(seed)]), 96);
    return get(
      c.KEY,
      `${kind}_migrate`,
      bytes(sample ?? scalar + hex(stream.subarray(64)) + publicKey),
    );
  };

  test('key generation', async () => {
    for (const v of vectors.keygen) {
      const key = await keyOf('ecdh', 'keygen', v.seed);
      expect([hex(key.subarray(0, 32)), hex(c.publicKeyOf(key))]).toEqual([v.scalar, v.publicKey]);
      expect(await encoded(get(64, 'base_multiply', bytes(v.scalar)))).toBe(v.publicKey);
    }
  });

  test('ECDH', async () => {
    for (const { seed, peer, length, secret, valid } of vectors.ecdh) {
      const args = [length, await keyOf('ecdh', 'load', seed), bytes(peer)];
      expect(hex(await get(length, valid ? 'ecdh' : 'ecdh_implicit', ...args))).toBe(secret);
      if (!valid) await expectRejection(c.INVALID_POINT, length, 'ecdh', ...args);
    }
  });

  test('signatures', async () => {
    for (const v of vectors.sign) {
      const key = await keyOf('signing', 'keygen', v.seed);
      const digest = [c.HASHES.indexOf(v.hash), ...sized(bytes(v.digest))];
      expect(hex(c.publicKeyOf(key))).toBe(v.publicKey);
      expect(hex(await get(64, 'sign_digest', key, ...digest, null, 0))).toBe(v.signature);
      expect(await status('verify_digest', bytes(v.signature), bytes(v.publicKey), ...digest)).toBe(
        c.OK,
      );
    }
  });

  test('bad signatures', async () => {
    for (const v of vectors.badSignatures) {
      const args = [bytes(v.signature), bytes(v.publicKey), ...sized(bytes(v.message))];
      expect(await status('verify', ...args), v.note).toBe(c.INVALID_SIGNATURE);
    }
  });

  test('invalid points', async () => {
    for (const v of vectors.invalidPoints) {
      await expectRejection(c.INVALID_POINT, 64, 'point_decode', bytes(v.bytes));
      expect(await status('check_public_key', bytes(v.bytes)), v.note).toBe(c.INVALID_POINT);
    }
  });

  test('addition', async () => {
    for (const v of vectors.add) {
      const [a, b, sum] = [await point(v.a), await point(v.b), await point(v.sum)];
      expect(await encoded(get(64, 'point_add', a, b))).toBe(v.sum);
      expect(await encoded(get(64, 'point_subtract', sum, b))).toBe(v.a);
    }
  });

  test('multiplication', async () => {
    for (const v of vectors.multiply) {
      const k = bytes(v.scalar);
      expect(await encoded(get(64, 'point_multiply', await point(v.point), k))).toBe(v.product);
      if (/^0+$/.test(v.point)) expect(await encoded(get(64, 'base_multiply', k))).toBe(v.product);
    }
  });

  test('hashing to points and scalars', async () => {
    const tagged = (v) => [...sized(bytes(v.message)), ...sized(tagOf(v.DST))];
    for (const v of vectors.hashToCurveRaw) {
      expect(await encoded(output(64, 'hash_to_curve_raw', ...sized(bytes(v.input))))).toBe(
        v.point,
      );
    }
    for (const v of vectors.hashToCurve) {
      expect(await encoded(get(64, 'hash_to_curve', ...tagged(v)))).toBe(v.point);
    }
    for (const v of vectors.hashToScalar) {
      expect(hex(await get(32, 'hash_to_scalar', ...tagged(v)))).toBe(v.scalar);
    }
  });
}
