import { createHash } from 'node:crypto';
import { ecdh, Scalar, schnorr } from 'curve9767';
import { beforeAll, expect, test } from 'vitest';
import * as c from './c-api.ts';
import { bytes, hex, shake, sized } from './c-api.ts';
import { hybridSuite } from './hybrid-suite.ts';
import { imageSuite } from './image-suite.ts';
import { keySuite } from './key-suite.ts';
import { noiseSuite } from './noise-suite.ts';
import { rngSuite } from './rng-suite.ts';
import { sealSuite } from './seal-suite.ts';
import { symmetricSuite } from './symmetric-suite.ts';

const N = Scalar.ORDER;
const scalarOf = (value) => bytes(value.toString(16).padStart(64, '0')).reverse();
const integerOf = (little) => BigInt(`0x0${hex(Buffer.from(little).reverse())}`);
const sha3 = (input) => createHash('sha3-256').update(input).digest();

/** What curve9767.h promises beyond the reference's outputs. A batch has `count` items. */
export function apiSuite(call, count, flipStep = 1) {
  const { status, attempt, get, output, expectRejection, encoded } = c.shortForms(call);
  const [seed, info, message, digest] = [
    shake('seed'),
    shake('info', 5),
    shake('m', 200),
    shake('d'),
  ];
  const signed = [c.SHA3_256, digest, 32];
  const [wiped, badPoint] = [Buffer.alloc(c.KEY), bytes(c.NEUTRAL)];
  const peer = ecdh.keygen(shake('peer')).publicKey;
  let key: Buffer;
  let signer: Buffer;
  let point: Buffer;
  beforeAll(async () => {
    key = await get(c.KEY, 'ecdh_keygen', seed, 32);
    signer = await get(c.KEY, 'signing_keygen', seed, 32);
    point = await get(64, 'point_decode', peer);
  });

  keySuite(call, count, flipStep);
  sealSuite(call);
  hybridSuite(call, flipStep > 13);
  symmetricSuite(call);
  noiseSuite(call, flipStep > 13);
  imageSuite(call, flipStep);
  rngSuite(call);

  test('derived keys and hedged signatures equal those of the npm package', async () => {
    const derived = ecdh.deriveKey(ecdh.keygen(seed).secretKey, peer, { info, length: 150 });
    expect(hex(await get(150, 'derive_key', 150, key, peer, info, 5))).toBe(hex(derived));
    for (const extraEntropy of [undefined, shake('extra')]) {
      const extra = extraEntropy ? sized(extraEntropy) : [null, 0];
      const signature = await get(64, 'sign', signer, message, 200, ...extra);
      const { secretKey, publicKey } = schnorr.keygen(seed);
      expect(hex(signature)).toBe(hex(schnorr.sign(message, secretKey, { extraEntropy })));
      expect(await status('verify', signature, publicKey, message, 200)).toBe(c.OK);
    }
  });

  test('randomised coordinates change no result, even from a stuck generator', async () => {
    const k = scalarOf(N - 2n);
    const cases = [
      [c.KEY, 'ecdh_keygen', seed, 32],
      [c.KEY, 'signing_keygen', seed, 32],
      [32, 'derive_key', 32, key, peer, info, 5],
      [32, 'ecdh', 32, key, peer],
      [32, 'ecdh', 32, key, badPoint],
      [32, 'ecdh_implicit', 32, key, badPoint],
      [64, 'point_multiply', point, k],
      [64, 'point_multiply', Buffer.alloc(64), k],
      [64, 'base_multiply', k],
      [64, 'base_multiply', scalarOf(0n)],
    ];
    for (const [size, name, ...args] of cases) {
      const plain = await attempt(size, name, ...args);
      const stuck =
        name === 'base_multiply' ? [Buffer.alloc(32), Buffer.alloc(32, 0xff), null] : [];
      for (const random of [shake(name), ...stuck]) {
        expect(await attempt(size, `${name}_randomised`, ...args, random), name).toEqual(plain);
      }
    }
  });

  test('a wrong length or hash function gives zeros', async () => {
    const cases = [
      ...['ecdh_keygen', 'signing_keygen', 'ecdh_load'].map((name) => [c.KEY, name, seed, 15]),
      [2 * c.KEY, 'ecdh_keygen_many', seed, 15, 2],
      [0, 'ecdh', 0, key, peer],
      [0, 'derive_key', 0, key, peer, null, 0],
      [96, 'ecdh_many', 32, Buffer.alloc(3), key, 2, peer, 3],
      [64, 'sign_digest', signer, c.SHA3_256, digest, 31, null, 0],
      [64, 'sign_digest', signer, 0, digest, 0, null, 0],
      [64, 'sign_digest', signer, 11, digest, 32, null, 0],
      [64, 'sign_digest', signer, ...signed, null, 32],
      [192, 'sign_digest_many', signer, 2, ...signed, null, 0, 3],
      [1, 'verify_digest_many', Buffer.alloc(64), peer, c.SHA3_256, digest, 28, 1],
      [64, 'hash_to_curve', message, 200, info, 0],
      [32, 'hash_to_scalar', message, 200, shake('tag', 256), 256],
    ];
    for (const args of cases) await expectRejection(c.INVALID_ARGUMENT, ...args);
  });

  test('a length past the limit leaves the output as it is', async () => {
    for (const [name, ...info] of [['ecdh'], ['ecdh_implicit'], ['derive_key', null, 0]]) {
      expect(await attempt(32, name, 65537, key, peer, ...info), name).toEqual({
        status: c.INVALID_ARGUMENT,
        output: Buffer.alloc(32, 0xa5),
      });
    }
  });

  test('no self-test has failed', async () => {
    expect(await status('self_test_failure')).toBe(0);
  });

  test('a wiped key, a bad point and a bad scalar each give their status, and zeros', async () => {
    const loaded = await get(c.KEY, 'ecdh_load', seed, 32);
    const [order, one, offCurve] = [scalarOf(N), scalarOf(1n), Buffer.alloc(64, 1)];
    expect(loaded).toEqual(c.sealed(key.subarray(0, 64), 'ecdh'));
    await expectRejection(c.INVALID_KEY, 32, 'ecdh', 32, wiped, peer);
    await expectRejection(c.INVALID_KEY, 32, 'ecdh_implicit', 32, wiped, badPoint);
    await expectRejection(c.INVALID_KEY, 32, 'derive_key', 32, loaded, peer, null, 0);
    await expectRejection(c.INVALID_KEY, 64, 'sign', wiped, message, 200, null, 0);
    await expectRejection(c.INVALID_POINT, 32, 'derive_key', 32, key, badPoint, null, 0);
    await expectRejection(c.INVALID_POINT, 32, 'ecdh', 32, key, Buffer.alloc(32));
    await expectRejection(c.INVALID_POINT, 32, 'point_encode', offCurve);
    await expectRejection(c.INVALID_POINT, 64, 'point_add', point, offCurve);
    await expectRejection(c.INVALID_POINT, 64, 'point_subtract', offCurve, point);
    await expectRejection(c.INVALID_ARGUMENT, 64, 'point_multiply', offCurve, one);
    await expectRejection(c.INVALID_ARGUMENT, 64, 'point_multiply', point, order);
    await expectRejection(c.INVALID_SCALAR, 64, 'base_multiply', order);
    await expectRejection(c.INVALID_SCALAR, 32, 'scalar_invert', scalarOf(0n));
    for (const name of ['add', 'subtract', 'multiply']) {
      await expectRejection(c.INVALID_SCALAR, 32, `scalar_${name}`, one, order);
    }
    expect(await status('check_public_key', Buffer.alloc(32))).toBe(c.INVALID_POINT);
    expect(await status('check_public_key', peer)).toBe(c.OK);
  });

  test('a batch equals its single calls, and one bad item spoils only itself', async () => {
    const each = async (run) => {
      const results = [];
      for (let i = 0; i < count; i++) results.push(await run(i));
      return Buffer.concat(results);
    };
    const item = (all, i) => all.subarray((i * all.length) / count, ((i + 1) * all.length) / count);
    const [seeds, digests] = [shake('seeds', 20 * count), shake('digests', 32 * count)];
    const keys = await each((i) => get(c.KEY, 'ecdh_keygen', item(seeds, i), 20));
    expect(await get(c.KEY * count, 'ecdh_keygen_many', seeds, 20, count)).toEqual(keys);
    const signingKeys = await each((i) => c.sealed(item(keys, i), 'signing'));
    expect(await get(c.KEY * count, 'signing_keygen_many', seeds, 20, count)).toEqual(signingKeys);

    const publicKeys = await each((i) => c.publicKeyOf(item(keys, i)));
    const peers = await each((i) => (i === 1 ? badPoint : item(publicKeys, i)));
    const allButSecond = await each((i) => Buffer.of(Number(i !== 1)));
    const valid = Buffer.alloc(count);
    for (const keyCount of [1, count]) {
      const keyOf = (i) => item(keys, i % keyCount);
      for (const [name, ...context] of [['ecdh'], ['derive_key', info, 5]]) {
        const singles = await each((i) =>
          output(40, name, 40, keyOf(i), item(peers, i), ...context),
        );
        const args = [40, valid.fill(9), keys, keyCount, peers, ...context, count];
        expect(await attempt(40 * count, `${name}_many`, ...args)).toEqual({
          status: c.INVALID_POINT,
          output: singles,
        });
        expect(valid).toEqual(allButSecond);
      }
      const extra = keyCount > 1 ? [info, 5] : [null, 0];
      const signatures = await each((i) =>
        get(
          64,
          'sign_digest',
          item(signingKeys, i % keyCount),
          c.SHA3_256,
          item(digests, i),
          32,
          ...extra,
        ),
      );
      const all = [c.SHA3_256, digests, 32];
      expect(
        await get(64 * count, 'sign_digest_many', signingKeys, keyCount, ...all, ...extra, count),
      ).toEqual(signatures);
      const signers = await each((i) => c.publicKeyOf(keyOf(i)));
      expect(await get(count, 'verify_digest_many', signatures, signers, ...all, count)).toEqual(
        Buffer.alloc(count, 1),
      );
      signatures[64 + 40] ^= 1;
      expect(
        await attempt(count, 'verify_digest_many', signatures, signers, ...all, count),
      ).toEqual({
        status: c.INVALID_SIGNATURE,
        output: allButSecond,
      });
    }
  });

  test('an empty batch does nothing', async () => {
    expect(await status('ecdh_keygen_many', null, null, 32, 0)).toBe(c.OK);
    expect(await status('ecdh_many', null, 32, null, key, 1, null, 0)).toBe(c.OK);
    expect(
      await status('sign_digest_many', null, signer, 1, c.SHA3_256, null, 32, null, 0, 0),
    ).toBe(c.OK);
    expect(await status('verify_digest_many', null, null, null, c.SHA3_256, null, 32, 0)).toBe(
      c.OK,
    );
  });

  test('scalars agree with bigints', async () => {
    const values = [0n, 1n, N - 1n, 2n ** 251n - 1n, integerOf(shake('scalar')) % N];
    for (const a of values) {
      for (const b of values) {
        for (const [name, value] of Object.entries({
          add: a + b,
          subtract: a - b + N,
          multiply: a * b,
        })) {
          expect(integerOf(await get(32, `scalar_${name}`, scalarOf(a), scalarOf(b)))).toBe(
            value % N,
          );
        }
      }
      if (a) expect((integerOf(await get(32, 'scalar_invert', scalarOf(a))) * a) % N).toBe(1n);
    }
    for (const length of [0, 1, 32, 33, 64, 65, 200]) {
      for (const input of [shake('wide', length), Buffer.alloc(length, 0xff)]) {
        expect(integerOf(await output(32, 'scalar_reduce', input, length))).toBe(
          integerOf(input) % N,
        );
      }
    }
  });

  test("the group's results may replace their operands", async () => {
    const [sum, product, k] = [Buffer.from(point), Buffer.from(point), scalarOf(1n)];
    expect(await status('point_add', sum, sum, sum)).toBe(c.OK);
    expect(await status('scalar_add', k, k, k)).toBe(c.OK);
    expect(await status('point_multiply', product, product, k)).toBe(c.OK);
    expect(integerOf(k)).toBe(2n);
    expect(await encoded(product)).toBe(await encoded(sum));
    expect(sum).not.toEqual(point);
  });

  test('hashes agree with node:crypto, whole and in pieces', async () => {
    const hasher = await output(208, 'hasher_init');
    const finish = async (input, name, result, ...length) => {
      for (const piece of [input.subarray(0, 3), input.subarray(3)]) {
        await status('hasher_update', hasher, ...sized(piece));
      }
      await status(`hasher_${name}`, hasher, result, ...length);
      return result;
    };
    for (const length of [0, 1, 135, 136, 137, 300]) {
      const input = shake('input', length);
      expect(await output(32, 'sha3_256', input, length)).toEqual(sha3(input));
      expect(await finish(input, 'sha3_256', Buffer.alloc(32))).toEqual(sha3(input));
      expect(await finish(input, 'shake256', Buffer.alloc(length), length)).toEqual(
        shake(input, length),
      );
    }
  });

  test('wiping and comparing', async () => {
    expect(hex(await output(5, 'wipe', 3))).toBe('000000a5a5');
    expect(await status('compare', seed, Buffer.from(seed), 32)).toBe(c.OK);
    expect(await status('compare', null, null, 0)).toBe(c.OK);
    for (const at of [0, 31]) {
      const other = Buffer.from(seed);
      other[at] ^= 0x80;
      expect(await status('compare', seed, other, 32)).toBe(c.NOT_EQUAL);
    }
  });
}
