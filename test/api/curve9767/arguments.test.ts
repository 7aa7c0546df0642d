import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { apis, expectCode, list, NOT_A_POINT, seeded, text } from '../../support/apis.ts';

const BAD = 'ERR_INVALID_ARGUMENT';

describe.each(apis)('arguments on %s', (_, api) => {
  const { ecdh, schnorr, Point, Scalar } = api;
  const own = ecdh.keygen(seeded('own'));
  const signer = schnorr.keygen(seeded('signer'));
  const data = seeded('data');
  const signature = schnorr.sign(data, signer.secretKey);
  const hash = { hash: 'sha3-256' };

  /** Each argument that takes bytes: its name, a good value, and a call. */
  const slots = [
    ['seed', data, (x) => ecdh.keygen(x).publicKey],
    ['publicKey', own.publicKey, (x) => ecdh.isValidPublicKey(x)],
    ['peerPublicKey', own.publicKey, (x) => ecdh.getSharedSecret(own.secretKey, x)],
    ['peerPublicKey', own.publicKey, (x) => ecdh.deriveKey(own.secretKey, x)],
    ['message', data, (x) => schnorr.sign(x, signer.secretKey)],
    ['message', seeded('long', 70_000), (x) => schnorr.sign(x, signer.secretKey)],
    ['digest', data, (x) => schnorr.signDigest(x, signer.secretKey, hash)],
    ['signature', signature, (x) => schnorr.verify(x, data, signer.publicKey)],
    ['message', data, (x) => schnorr.verify(signature, x, signer.publicKey)],
    ['publicKey', signer.publicKey, (x) => schnorr.verify(signature, data, x)],
    [
      'digest',
      api.sha3_256(data),
      (x) => schnorr.verifyDigest(signature, x, signer.publicKey, hash),
    ],
    ['publicKey', signer.publicKey, (x) => schnorr.prepare(x).toBytes()],
    ['bytes', data, (x) => schnorr.createSign().update(x).sign(signer.secretKey)],
    ['bytes', own.publicKey, (x) => Point.fromBytes(x).toBytes()],
    ['bytes', Scalar.ONE.toBytes(), (x) => Scalar.fromBytes(x).toBytes()],
    ['bytes', data, (x) => Scalar.reduce(x).toBytes()],
    ['message', data, (x) => api.hashToCurve(x, { DST: 'test' }).toBytes()],
    ['message', data, (x) => api.hashToScalar(x, { DST: 'test' }).toBytes()],
    ['bytes', data, (x) => api.hashToCurveRaw(x).toBytes()],
    ['bytes', data, (x) => api.sha3_256(x)],
    ['bytes', data, (x) => api.shake256(x, 100)],
    ['bytes', data, (x) => api.bytesToHex(x)],
  ];

  test('any Uint8Array will do, is left as it was, and the result is fresh', () => {
    for (const [, good, call] of slots) {
      const expected = call(good);
      const inside = new Uint8Array(good.length + 9).fill(7).subarray(3, -6);
      const foreign = runInNewContext(`new Uint8Array(${good.length})`);
      const shared = new Uint8Array(new SharedArrayBuffer(good.length));
      for (const input of [Buffer.alloc(good.length), inside, foreign, shared]) {
        input.set(good);
        const result = call(input);
        expect(result).toEqual(expected);
        expect(Buffer.compare(input, good)).toBe(0);
        if (typeof result !== 'object') continue;
        expect([result.constructor, result.buffer.byteLength]).toEqual([Uint8Array, result.length]);
        result.fill(0);
      }
    }
  });

  test('anything else is an error that names the argument, and not its content', () => {
    for (const [name, good, call] of slots) {
      const detached = good.slice();
      structuredClone(detached.buffer, { transfer: [detached.buffer] });
      for (const wrong of [
        null,
        5,
        [...data],
        good.buffer,
        new DataView(good.buffer),
        new Int8Array(good),
        {},
      ]) {
        expectCode(() => call(wrong), BAD, `${name} must be a Uint8Array, but is`);
      }
      expectCode(() => call(detached), BAD, 'detached');
      expectCode(
        () => call('hunter2'),
        BAD,
        /ublicKey/.test(name) ? 'importPublicKey' : 'TextEncoder',
      );
      expect(() => call('hunter2')).not.toThrow('hunter2');
    }
  });

  test('a wrong length says both lengths, but verification just says false', () => {
    expectCode(
      () => ecdh.deriveKey(own.secretKey, data.slice(1)),
      BAD,
      'must be 32 bytes, but is 31 bytes',
    );
    expectCode(
      () => schnorr.signDigest(data, signer.secretKey, { hash: 'sha512' }),
      BAD,
      'digest must be 64 bytes',
    );
    expectCode(
      () => schnorr.verifyDigest(signature, data, signer.publicKey, { hash: 'sha224' }),
      BAD,
      '28 bytes',
    );
    const resized = (bytes, length) => Uint8Array.from({ length }, (_, i) => bytes[i] ?? 0);
    for (const length of [0, 31, 33, 63, 65, 1_000_000]) {
      expect(schnorr.verify(resized(signature, length), data, signer.publicKey)).toBe(false);
      expect(schnorr.verify(signature, data, resized(signer.publicKey, length))).toBe(false);
    }
  });

  test('an unknown option is an error, in every function that has options', () => {
    for (const call of [
      (o) => ecdh.getSharedSecret(own.secretKey, own.publicKey, o),
      (o) => ecdh.getSharedSecrets(own.secretKey, [], o),
      (o) => ecdh.deriveKey(own.secretKey, own.publicKey, o),
      (o) => ecdh.deriveKeys(own.secretKey, [], o),
      (o) => schnorr.sign(data, signer.secretKey, o),
      (o) => schnorr.signMany([], signer.secretKey, o),
      (o) => schnorr.signDigest(data, signer.secretKey, o),
      (o) => schnorr.verifyDigest(signature, data, signer.publicKey, o),
      (o) => schnorr.createSign().sign(signer.secretKey, o),
      (o) => Point.fromHex(Point.BASE.toHex(), o),
      (o) => api.hashToCurve(data, o),
      (o) => api.hashToScalar(data, o),
    ]) {
      expectCode(() => call({ extraEntrophy: true }), BAD, '"extraEntrophy"');
      for (const wrong of [null, 32, 'info', data, new Map()])
        expectCode(() => call(wrong), BAD, 'options must be an object');
    }
  });

  test('an argument too many is an error, but a function can be a callback', async () => {
    const { secretKey, publicKey } = signer;
    expectCode(() => secretKey.export({ passphrase: 'x' }), BAD, 'one of format');
    expectCode(() => schnorr.createSign('sha256'), BAD, 'createSign takes no argument');
    expectCode(() => schnorr.getPublicKey(secretKey, true), BAD, 'at most 1 argument,');
    expectCode(() => schnorr.verify(signature, data, publicKey, { context: 'a' }), BAD, 'given 4');
    expectCode(() => schnorr.verify(signature, data, publicKey, 0), BAD);
    expectCode(() => api.backend('avx2'), BAD);
    expectCode(() => Scalar.random(16), BAD);
    await expect(schnorr.verifyAsync(signature, data, publicKey, {})).rejects.toThrow('given 4');

    expect([secretKey].map(schnorr.getPublicKey)).toEqual([publicKey]);
    expect(Array.from([secretKey], schnorr.getPublicKey)).toEqual([publicKey]);
    expect([publicKey, NOT_A_POINT].filter(ecdh.isValidPublicKey)).toEqual([publicKey]);
    expect(Array.from({ length: 2 }, ecdh.keygen)).toHaveLength(2);
    expect(Array.from({ length: 2 }, Scalar.random).map(schnorr.createSign)).toHaveLength(2);
    const stream = schnorr.createSign();
    new Map([['only', data]]).forEach(stream.update, stream);
    expect(stream.sign(secretKey)).toEqual(signature);
  });

  test('a bad value of an option is an error', () => {
    for (const length of [0, 65537, 1.5, '32', null, Number.NaN]) {
      expectCode(
        () => ecdh.deriveKey(own.secretKey, own.publicKey, { length }),
        BAD,
        'options.length',
      );
    }
    expectCode(
      () => ecdh.getSharedSecret(own.secretKey, NOT_A_POINT, { implicitRejection: 'no' }),
      BAD,
      'boolean',
    );
    expectCode(() => ecdh.deriveKey(own.secretKey, NOT_A_POINT, { implicitRejection: true }), BAD);
    expectCode(
      () => schnorr.sign(data, signer.secretKey, { extraEntropy: 'yes' }),
      BAD,
      'options.extraEntropy',
    );
    for (const DST of [undefined, '', new Uint8Array(0), 7, '\ud800']) {
      expectCode(() => api.hashToCurve(data, { DST }), BAD, 'options.DST');
    }
    expectCode(() => api.hashToCurve(data), BAD, 'options.DST');
    for (const length of [-1, 2 ** 30 + 1, undefined])
      expectCode(() => api.shake256(data, length), BAD, 'length');
  });

  test('text labels are UTF-8', () => {
    const derive = (info) => ecdh.deriveKey(own.secretKey, own.publicKey, { info });
    const edges = '\0\x7f\x80\u07ff\u0800\ud7ff\ue000\uffff\u{10000}\u{10ffff}';
    for (const info of ['clé 🔑%41', edges]) expect(derive(info)).toEqual(derive(text(info)));
    for (const info of ['\ud83d', 'a\udd11', '\udd11\ud83d'])
      expectCode(() => derive(info), BAD, 'lone surrogate');
    expect(derive('')).toEqual(derive(undefined));
  });

  test('hash functions go by any of their usual names', () => {
    const sign = (name) => schnorr.signDigest(data, signer.secretKey, { hash: name });
    for (const [name, ...others] of [
      ['sha256', 'SHA-256', 'SHA256', 'SHA2-256'],
      ['sha512-256', 'SHA-512/256', 'SHA512-256', 'sha512_256'],
      ['sha3-256', 'SHA3-256', 'sha3_256'],
    ]) {
      for (const other of others) expect(sign(other)).toEqual(sign(name));
    }
    for (const name of ['md5', 'SHA-1', undefined, 'constructor'])
      expectCode(() => sign(name), BAD, 'options.hash');
  });

  test('a stream equals the whole, survives a bad call, and finishes once', () => {
    const message = seeded('stream', 100_000);
    const [signing, verifying] = [schnorr.createSign(), schnorr.createVerify()];
    for (let at = 0, size = 0; at < message.length; at += size, size = 2 * size + 1) {
      for (const stream of [signing, verifying]) stream.update(message.subarray(at, at + size));
    }
    expectCode(() => signing.sign(own.secretKey), 'ERR_INVALID_KEY');
    expectCode(() => signing.sign(signer.secretKey, { extraEntropy: 1 }), BAD);
    expectCode(() => verifying.verify('text', signer.publicKey), BAD);
    const streamed = signing.sign(signer.secretKey);
    expect(streamed).toEqual(schnorr.sign(message, signer.secretKey));
    expect(verifying.verify(streamed, schnorr.prepare(signer.publicKey))).toBe(true);
    expectCode(() => signing.update(data), 'ERR_INVALID_STATE', 'finished');
    expectCode(() => verifying.verify(streamed, signer.publicKey), 'ERR_INVALID_STATE', 'finished');
    expect(schnorr.createVerify().verify(streamed, signer.publicKey)).toBe(false);
  });

  test('points and scalars', () => {
    const order = Uint8Array.from(
      Buffer.from(Scalar.ORDER.toString(16).padStart(64, '0'), 'hex').reverse(),
    );
    expectCode(() => Scalar.fromBytes(order), 'ERR_INVALID_SCALAR');
    expectCode(() => Scalar.ZERO.invert(), 'ERR_INVALID_SCALAR');
    for (const value of [-1n, Scalar.ORDER]) {
      expectCode(() => Scalar.fromBigInt(value), 'ERR_INVALID_SCALAR');
      expectCode(() => Point.BASE.multiply(value), 'ERR_INVALID_SCALAR');
    }
    for (const wrong of [2, data, Point.BASE])
      expectCode(() => Point.BASE.multiply(wrong), BAD, 'scalar');
    expectCode(() => Point.BASE.add(Scalar.ONE), BAD, 'other must be a Point, but is a Scalar');
    expectCode(() => Point.fromBytes(Point.ZERO.toBytes()), 'ERR_INVALID_POINT', 'allowZero');
    expectCode(
      () => Point.fromBytes(new Uint8Array(32).fill(255), { allowZero: true }),
      'ERR_INVALID_POINT',
    );
    expectCode(() => new Point(), BAD, 'private');
    expect(() => Object.assign(Point, { BASE: Point.ZERO })).toThrow(TypeError);
    expect(new Set(list(50, () => Scalar.random().toBigInt())).size).toBe(50);
    const P = Point.BASE.double();
    expect(P.precompute() !== P && P.precompute().equals(P)).toBe(true);
    expect(Point.fromHex(` ${P.toHex().toUpperCase()}\r\n`).equals(P)).toBe(true);
  });
});

test('a label may be as long as its limit says', () => {
  const { ecdh } = apis[0][1];
  const { secretKey, publicKey } = ecdh.keygen();
  const info = '€'.repeat(60_000_000);
  expect(ecdh.deriveKey(secretKey, publicKey, { info })).toEqual(
    ecdh.deriveKey(secretKey, publicKey, { info: text(info) }),
  );
});

describe('hex', () => {
  const { hexToBytes, bytesToHex, Curve9767Error } = apis[0][1];

  test('every byte, in either case', () => {
    const all = Uint8Array.from({ length: 10_000 }, (_, i) => i);
    const digits = Buffer.from(all).toString('hex');
    expect(bytesToHex(all)).toBe(digits);
    expect([hexToBytes(digits), hexToBytes(digits.toUpperCase())]).toEqual([all, all]);
  });

  test('every other character is refused, with the cause', () => {
    for (const character of list(0x200, (code) => String.fromCharCode(code)).filter(
      (c) => !/[0-9a-f]/i.test(c),
    )) {
      for (const pair of [`1${character}`, `${character}1`])
        expect(() => hexToBytes(pair)).toThrow(Curve9767Error);
    }
    expectCode(() => hexToBytes('abc'), BAD, 'odd number');
    expectCode(() => hexToBytes('0xab'), BAD, 'starts with 0x');
    expectCode(() => hexToBytes('ab\n'), BAD, 'white space at position 3');
  });
});
