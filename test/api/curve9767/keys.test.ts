import { inspect } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { apis, expectCode, hex, seeded } from '../../support/apis.ts';

describe.each(apis)('keys on %s', (_, api) => {
  const { ecdh, schnorr, Scalar, Point } = api;
  const seed = seeded('seed');

  test('a fresh seed is 32 bytes drawn at the call', () => {
    const source = vi.spyOn(crypto, 'getRandomValues');
    const keys = [ecdh.keygen(), ecdh.keygen()];
    expect(source.mock.calls.map(([bytes]) => bytes.length)).toEqual([32, 32]);
    expect(keys[0].publicKey).not.toEqual(keys[1].publicKey);
    source.mockRestore();
    expectCode(
      () => ecdh.keygen(seed.slice(0, 15)),
      'ERR_INVALID_ARGUMENT',
      'seed must be 16 bytes',
    );
  });

  test.each([
    ['zeros', 0],
    ['0xff', 0xff],
  ])('a seed of all %s is rejected, from the caller or the generator', (pattern, byte) => {
    for (const length of [16, 32, 5000]) {
      const blank = new Uint8Array(length).fill(byte);
      expectCode(() => ecdh.keygen(blank), 'ERR_INVALID_KEY', 'seed must be random');
      const seeds = [...Array(200).fill(seed), blank];
      expectCode(() => schnorr.keygenMany(seeds), 'ERR_INVALID_KEY', 'seeds[200] must be random');
      expect(ecdh.keygen(blank.with(length - 1, 1)).publicKey).toHaveLength(32);
    }
    const { secretKey } = schnorr.keygen();
    const source = vi
      .spyOn(crypto, 'getRandomValues')
      .mockImplementation((bytes) => bytes.fill(byte));
    for (const call of [
      () => ecdh.keygen(),
      () => ecdh.keygenMany(3),
      () => Scalar.random(),
      () => schnorr.sign(seed, secretKey, { extraEntropy: true }),
    ]) {
      expectCode(call, 'ERR_BACKEND', `returned only ${pattern}`);
    }
    source.mockRestore();
  });

  test.each(['destroy', Symbol.dispose])('%s ends a scalar, but not the constants', (method) => {
    const scalar = Scalar.random();
    const [kept, value] = [scalar.add(Scalar.ZERO), scalar.toBytes()];
    for (const ended of [scalar, scalar, Scalar.ZERO, Scalar.ONE]) ended[method]();
    for (const use of [
      () => scalar.toBytes(),
      () => scalar.is0(),
      () => kept.multiply(scalar),
      () => Point.BASE.multiply(scalar),
      () => Point.multiplyMany([Point.BASE], scalar),
      () => Point.msm([Point.BASE], [scalar]),
    ]) {
      expectCode(use, 'ERR_KEY_DESTROYED');
    }
    expect(kept.toBytes()).toEqual(value);
    expect([Scalar.ZERO.toBigInt(), Scalar.ONE.toBigInt()]).toEqual([0n, 1n]);
  });

  test('a key shares no memory with its seed or its public key', () => {
    const mine = seed.slice();
    const { secretKey, publicKey } = ecdh.keygen(mine);
    const before = publicKey.slice();
    for (const bytes of [mine, publicKey, secretKey.toBytes(), ecdh.getPublicKey(secretKey)])
      bytes.fill(0);
    expect([secretKey.toBytes(), ecdh.getPublicKey(secretKey)]).toEqual([seed, before]);
  });

  test('nothing prints a secret, and nothing stores {} in its place', () => {
    const { secretKey, publicKey } = schnorr.keygen(seed);
    const scalar = Scalar.reduce(seed);
    expect([String(secretKey), inspect(secretKey)]).toEqual([
      'SecretKey(schnorr)',
      'SecretKey(schnorr)',
    ]);
    for (const secret of [secretKey, scalar]) {
      expect(
        `${secret} ${inspect(secret, { showHidden: true, customInspect: false })}`,
      ).not.toMatch(/\d{2}/);
      expectCode(() => JSON.stringify({ secret }), 'ERR_INVALID_ARGUMENT', 'cannot be serialised');
    }
    for (const value of [secretKey, scalar, Point.BASE, schnorr.prepare(publicKey)]) {
      expect(() => structuredClone(value)).toThrow(
        /^Symbol\(a key or another opaque object\) could not be cloned/,
      );
    }
    expect(JSON.parse(JSON.stringify(Point.BASE.double()))).toBe(Point.BASE.double().toHex());
  });

  test('the two kinds do not mix, nor do the arguments of an exchange', () => {
    const [a, b] = [ecdh.keygen(seed), schnorr.keygen(seed)];
    expectCode(() => schnorr.sign(seed, a.secretKey), 'ERR_INVALID_KEY', 'is for ecdh');
    expectCode(() => ecdh.deriveKey(b.secretKey, a.publicKey), 'ERR_INVALID_KEY', 'is for schnorr');
    expectCode(
      () => ecdh.getSharedSecret(a.publicKey, a.secretKey),
      'ERR_INVALID_ARGUMENT',
      'secretKey',
    );
    expectCode(() => ecdh.getSharedSecret(a, a.publicKey), 'ERR_INVALID_ARGUMENT', 'secretKey');
  });

  test.each(['destroy', Symbol.dispose])('%s ends a key', (method) => {
    const { secretKey } = schnorr.keygen();
    secretKey[method]();
    secretKey.destroy();
    for (const use of [
      () => secretKey.export(),
      () => secretKey.toBytes(),
      () => schnorr.getPublicKey(secretKey),
      () => schnorr.sign(seed, secretKey),
      () => schnorr.signMany([seed], [secretKey]),
      () => schnorr.createSign().sign(secretKey),
    ]) {
      expectCode(use, 'ERR_KEY_DESTROYED');
    }
  });

  const line =
    'curve9767-ecdh-secret1-000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f7d522471';

  test('a stored key opens as people save it', () => {
    for (const saved of [
      line,
      `${line}\n`,
      `${line}\r\n`,
      `\ufeff${line}`,
      `\t ${line.toUpperCase()} `,
    ]) {
      const { secretKey, publicKey } = ecdh.importKey(saved);
      expect([secretKey.export(), hex(publicKey)]).toEqual([
        line,
        'e1052a9326e54de078cd739d4a672fda5f841ad925507c1fb01d33540a86f446',
      ]);
    }
  });

  test('a damaged key says how', () => {
    const refused = (text, why) => expectCode(() => ecdh.importKey(text), 'ERR_INVALID_KEY', why);
    for (let length = 1; length < line.length; length++)
      refused(line.slice(0, length), 'truncated');
    for (let at = 23; at < line.length; at++) {
      refused(
        line.slice(0, at) + (line[at] === '7' ? '8' : '7') + line.slice(at + 1),
        'was changed',
      );
    }
    refused('', 'is empty');
    refused(`${line.slice(0, 60)}\n${line.slice(60)}`, 'white space at position 38');
    refused(line.slice(23), 'must begin curve9767-ecdh-secret1-');
    refused(line.replace('ecdh', 'schnorr'), 'use schnorr.importKey');
    expectCode(
      () => schnorr.importKey(line.replace('ecdh', 'schnorr')),
      'ERR_INVALID_KEY',
      'was changed',
    );
    refused(seed, 'is not an exported key');
    expectCode(() => ecdh.importKey(5), 'ERR_INVALID_ARGUMENT', 'a string');
  });

  test('isValidPublicKey', () => {
    const { publicKey } = ecdh.keygen();
    const candidates = [
      publicKey,
      new Uint8Array(32),
      publicKey.slice(1),
      Uint8Array.of(...publicKey, 0),
      Point.ZERO.toBytes(),
    ];
    expect(candidates.map((key) => schnorr.isValidPublicKey(key))).toEqual([
      true,
      false,
      false,
      false,
      false,
    ]);
  });
});
