import { describe, expect, test } from 'vitest';
import { expectCode, hex, list, seeded } from '../../support/apis.ts';
import { hybridSuites } from '../../support/hybrid.ts';
import { flipped, through } from '../../support/protocols.ts';

const MODULUS = 3329;

/** Returns a copy of `publicKey` in which one 12-bit coefficient is `value`. */
function replaceCoefficient(publicKey, index, value) {
  const copy = Buffer.from(publicKey);
  const [offset, shift] = [(3 * index) >> 1, 4 * (index % 2)];
  copy.writeUInt16LE((copy.readUInt16LE(offset) & ~(0xfff << shift)) | (value << shift), offset);
  return copy;
}

const clearCurveKey = (bytes) => Buffer.from(bytes).fill(0, bytes.length - 32);

describe.each(hybridSuites)('%s', (_, { api, kem, curve, kind }) => {
  const box = api.hpke(kem);
  const { secretKey, publicKey } = kem.keygen(seeded('key'));
  const prepared = kem.prepare(publicKey);
  const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
  const message = seeded('message', 100);
  const otherKem = kem === api.mlkem768X25519 ? api.mlkem768Curve9767 : api.mlkem768X25519;

  test('stores a key as its seed, and reads its text forms', () => {
    expect(secretKey.toBytes()).toEqual(seeded('key'));
    expect(secretKey.export()).toMatch(new RegExp(`^curve9767-${kind}-secret1-[0-9a-f]{72}$`));
    const imported = kem.importKey(`\ufeff${secretKey.export().toUpperCase()}\r\n`);
    expect(imported.publicKey).toEqual(publicKey);
    expect(kem.decapsulate(imported.secretKey, ciphertext)).toEqual(sharedSecret);
    const forms = [kem.exportPublicKey(prepared), hex(publicKey), publicKey.toBase64(), publicKey];
    for (const form of forms) expect(kem.importPublicKey(form)).toEqual(publicKey);
    expect([kem.getPublicKey(secretKey), prepared.toBytes()]).toEqual([publicKey, publicKey]);
  });

  test('rejects a batch of keys that would exceed 1 GiB', () => {
    expectCode(() => kem.keygenMany(200_000), 'ERR_INVALID_ARGUMENT', 'count');
  });

  test('returns arrays that own their whole buffer', () => {
    for (const array of [publicKey, ciphertext, sharedSecret]) {
      expect(array.buffer.byteLength).toBe(array.length);
    }
  });

  test('runs batches that mix raw, prepared and invalid keys', () => {
    const pairs = kem.keygenMany(list(140, (i) => seeded(i)));
    expect(pairs[139].publicKey).toEqual(kem.keygen(seeded(139)).publicKey);
    const keys = pairs.map((pair, i) =>
      i % 50 === 7 ? kem.prepare(pair.publicKey) : pair.publicKey,
    );
    keys[1] = keys[1].subarray(1);
    keys[2] = replaceCoefficient(keys[2], 5, MODULUS);
    keys[130] = clearCurveKey(keys[130]);
    const results = kem.encapsulateMany(keys);
    expect(results.flatMap((result, i) => (result ? [] : i))).toEqual([1, 2, 130]);
    const ciphertexts = results.map((result) => result?.ciphertext ?? clearCurveKey(ciphertext));
    ciphertexts[1] = ciphertext.subarray(1);
    const secretKeys = pairs.map((pair) => pair.secretKey);
    expect(kem.decapsulateMany(secretKeys, ciphertexts)).toEqual(
      results.map((result) => result?.sharedSecret ?? null),
    );
  });

  test('async calls read their arguments before they return', async () => {
    const pair = kem.keygen(seeded('key'));
    const [ciphertextCopy, sealed] = [ciphertext.slice(), box.seal(message, publicKey)];
    const pending = [
      kem.encapsulateAsync(pair.publicKey),
      kem.encapsulateAsync(prepared),
      box.sealAsync(message, pair.publicKey),
      kem.decapsulateAsync(pair.secretKey, ciphertextCopy),
      box.openAsync(sealed, pair.secretKey),
    ];
    for (const array of [pair.publicKey, ciphertextCopy, sealed]) array.fill(0);
    pair.secretKey.destroy();
    const [raw, fromTables, sealedAsync, ...opened] = await Promise.all(pending);
    for (const result of [raw, fromTables]) {
      expect(kem.decapsulate(secretKey, result.ciphertext)).toEqual(result.sharedSecret);
    }
    expect([...opened, box.open(sealedAsync, secretKey)]).toEqual([sharedSecret, message, message]);
    expectCode(() => kem.decapsulate(pair.secretKey, ciphertext), 'ERR_KEY_DESTROYED');
  });

  test('runs every call of HPKE', async () => {
    const options = { info: 'info', psk: seeded('psk'), pskId: 'id' };
    const sealed = box.seal(message, prepared, options);
    expect(sealed.length).toBe(message.length + 1136);
    expect(box.open(sealed, secretKey, options)).toEqual(message);
    const batch = box.sealMany([message, message], [publicKey, prepared]);
    expect(box.openMany([...batch, sealed], secretKey)).toEqual([message, message, null]);
    const sender = box.createSender(publicKey, options);
    const recipient = box.createRecipient(sender.enc, secretKey, options);
    expect(recipient.open(sender.seal(message))).toEqual(message);

    const file = seeded('file', 70_000);
    const stream = await through(box.sealStream(publicKey), [file]);
    const pair = kem.keygen(seeded('key'));
    const opening = box.openStream(pair.secretKey);
    pair.secretKey.destroy();
    expect(hex(await through(opening, [stream.subarray(0, 500), stream.subarray(500)]))).toBe(
      hex(file),
    );
    const classical = api.hpke(curve).openStream(curve.keygen().secretKey);
    await expect(through(classical, [stream])).rejects.toThrow(`a stream for ${kind}, not`);
  });

  test('rejects a coefficient of 3329 or more at each index, and accepts 3328', () => {
    for (let index = 0; index < 768; index++) {
      const validity = [MODULUS - 1, MODULUS, 4095].map((value) =>
        kem.isValidPublicKey(replaceCoefficient(publicKey, index, value)),
      );
      expect(validity).toEqual([true, false, false]);
    }
  });

  test.each([
    ['a coefficient of 3329', replaceCoefficient(publicKey, 767, MODULUS), 'ERR_INVALID_POINT'],
    ['an invalid curve key', clearCurveKey(publicKey), 'ERR_INVALID_POINT'],
    ['a missing byte', publicKey.subarray(1), 'ERR_INVALID_ARGUMENT'],
  ])('rejects a public key with %s', async (_, key, code) => {
    for (const use of [kem.encapsulate, kem.prepare, kem.exportPublicKey, box.createSender]) {
      expectCode(() => use(key), code, 'publicKey');
    }
    expectCode(() => box.seal(message, key), code, 'publicKey');
    await expect(kem.encapsulateAsync(key)).rejects.toMatchObject({ code });
    expect(kem.isValidPublicKey(key)).toBe(false);
  });

  test('rejects a changed ciphertext implicitly, and through HPKE with an error', async () => {
    expect(kem.decapsulate(secretKey, flipped(ciphertext, 0))).not.toEqual(sharedSecret);
    const withoutCurveKey = clearCurveKey(ciphertext);
    expectCode(
      () => kem.decapsulate(secretKey, withoutCurveKey),
      'ERR_INVALID_POINT',
      'ciphertext',
    );
    await expect(kem.decapsulateAsync(secretKey, withoutCurveKey)).rejects.toThrow('last 32 bytes');
    expectCode(() => kem.decapsulate(secretKey, ciphertext.subarray(1)), 'ERR_INVALID_ARGUMENT');
    const sealed = box.seal(message, publicKey);
    for (const index of [0, 1087, 1088, 1119, 1120]) {
      expectCode(() => box.open(flipped(sealed, index), secretKey), 'ERR_DECRYPTION_FAILED');
    }
    expectCode(() => box.open(sealed.subarray(0, 1135), secretKey), 'ERR_DECRYPTION_FAILED');
  });

  test('names both kinds when a key is of another kind', () => {
    const classical = curve.keygen();
    const classicalBox = api.hpke(curve);
    const classicalCalls = [
      () => kem.encapsulate(classical.publicKey),
      () => kem.encapsulate(curve.prepare(classical.publicKey)),
      () => kem.prepare(classical.publicKey),
      () => kem.decapsulate(classical.secretKey, ciphertext),
      () => kem.importKey(classical.secretKey.export()),
      () => kem.importPublicKey(curve.exportPublicKey(classical.publicKey)),
      () => kem.importPublicKey(hex(classical.publicKey)),
      () => box.seal(message, classical.publicKey),
      () => box.sealMany([message], classical.publicKey),
      () => classicalBox.sealMany([message], publicKey),
      () => classicalBox.seal(message, publicKey),
      () => classicalBox.seal(message, prepared),
      () => classicalBox.open(message, secretKey),
      () => curve.prepare(publicKey),
      () => curve.getSharedSecret(classical.secretKey, publicKey),
      () => curve.importKey(secretKey.export()),
      () => curve.importPublicKey(kem.exportPublicKey(publicKey)),
      () => curve.importPublicKey(publicKey),
    ];
    for (const call of classicalCalls) {
      for (const name of [kind, classical.secretKey.kind]) expect(call, `${call}`).toThrow(name);
    }
    const exportName = kem === api.mlkem768X25519 ? 'mlkem768X25519' : 'mlkem768Curve9767';
    expect(() => otherKem.importKey(secretKey.export())).toThrow(`use ${exportName}.importKey`);
    expectCode(() => otherKem.encapsulate(prepared), 'ERR_INVALID_KEY', kind);
    expectCode(() => api.noise(kem), 'ERR_INVALID_ARGUMENT', 'curve must be ecdh');
  });
});
