import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { apis, expectCode, list, seeded, text } from '../../support/apis.ts';
import * as model from '../../support/model.ts';

const { ORDER } = model;
const bytesOf = (minLength, maxLength = minLength) =>
  fc.uint8Array({ minLength, maxLength, size: 'max' });
const scalars = fc.oneof(
  bytesOf(48).map((bytes) => model.toInteger(bytes) % ORDER),
  fc.bigInt(0n, ORDER - 1n),
);

/** Works the model out once for each case, and holds every back end to it. */
function agrees(title, numRuns, arbitraries, expected, actual) {
  test(title, () => {
    const property = fc.property(...arbitraries, (...inputs) => {
      const answer = expected(...inputs);
      for (const [name, api] of apis) expect(actual(api, ...inputs), name).toEqual(answer);
    });
    fc.assert(property, { seed: 9767, numRuns });
  });
}

describe('every back end agrees with the BigInt model', () => {
  agrees(
    'scalar arithmetic',
    300,
    [scalars, scalars],
    (a, b) => [
      (a + b) % ORDER,
      (a - b + ORDER) % ORDER,
      (a * b) % ORDER,
      (ORDER - a) % ORDER,
      b ? a : 0n,
    ],
    ({ Scalar }, x, y) => {
      const [a, b] = [Scalar.fromBigInt(x), Scalar.fromBigInt(y)];
      const back = b.is0() ? b : a.multiply(b).multiply(b.invert());
      return [a.add(b), a.subtract(b), a.multiply(b), a.negate(), back].map((s) => s.toBigInt());
    },
  );

  agrees(
    'reducing bytes',
    300,
    [bytesOf(0, 200)],
    (bytes) => model.toInteger(bytes) % ORDER,
    ({ Scalar }, bytes) => Scalar.reduce(bytes).toBigInt(),
  );

  agrees(
    'decoding',
    150,
    [
      bytesOf(32).map((bytes) =>
        bytes.map((byte, i) => (i % 5 === 4 ? byte % 200 : i === 31 ? byte & 0x5f : byte)),
      ),
    ],
    (bytes) => {
      const point = model.decode(bytes);
      return point && model.encode(model.sum(point, model.BASE));
    },
    ({ Point }, bytes) => {
      try {
        return Point.fromBytes(bytes).add(Point.BASE).toBytes();
      } catch (error) {
        expect(error.code).toBe('ERR_INVALID_POINT');
      }
    },
  );

  agrees(
    'the group law',
    12,
    [scalars, scalars],
    (a, b) => {
      const P = model.multiply(model.BASE, a);
      const Q = model.multiply(P, b);
      return [P, Q, model.sum(P, Q), model.sum(Q, Q)].map(model.encode);
    },
    ({ Point }, a, b) => {
      const P = Point.BASE.multiply(a);
      const Q = P.multiply(b);
      return [P, Q, P.subtract(Q.negate()), Q.double()].map((point) => point.toBytes());
    },
  );

  agrees(
    'hashing to points and scalars',
    15,
    [bytesOf(0, 400), bytesOf(1, 400)],
    (message, DST) => [
      model.encode(model.hashToCurve(message, DST)),
      model.hashToScalar(message, DST),
    ],
    (api, message, DST) => [
      api.hashToCurve(message, { DST }).toBytes(),
      api.hashToScalar(message, { DST }).toBigInt(),
    ],
  );

  agrees(
    'deriveKey and key export',
    8,
    [bytesOf(16, 300), bytesOf(32), bytesOf(0, 2000), fc.integer({ min: 1, max: 400 })],
    (seed, other, info, length) => [
      model.deriveKey(model.keygen(seed), model.keygen(other).publicKey, info, length),
      model.exportKey('ecdh', seed),
    ],
    ({ ecdh }, seed, other, info, length) => {
      const { secretKey } = ecdh.keygen(seed);
      return [
        ecdh.deriveKey(secretKey, ecdh.keygen(other).publicKey, { info, length }),
        secretKey.export(),
      ];
    },
  );

  agrees(
    'plain and hedged signatures',
    10,
    [bytesOf(32), bytesOf(0, 400), fc.option(bytesOf(0, 200), { nil: undefined })],
    (seed, message, extra) => [model.sign(message, model.keygen(seed), { extra }), true],
    ({ schnorr }, seed, message, extraEntropy) => {
      const { secretKey, publicKey } = schnorr.keygen(seed);
      const signature = schnorr.sign(message, secretKey, { extraEntropy });
      return [signature, schnorr.verify(signature, message, publicKey)];
    },
  );
});

describe.each(apis)('edge cases on %s', (_, api) => {
  const { Point, Scalar, ecdh, schnorr } = api;

  test('scalars near 0 and the order, whose last addition is exceptional', () => {
    const P = api.hashToCurveRaw(text('any point'));
    for (const [start, fixed] of [
      [P, P.precompute()],
      [Point.BASE.add(Point.ZERO), Point.BASE],
    ]) {
      let multiple = Point.ZERO;
      const expected = list(70, () => {
        const both = [multiple.toHex(), multiple.negate().toHex()];
        multiple = multiple.add(start);
        return both;
      }).flat();
      const ks = list(70, (k) => [BigInt(k), (ORDER - BigInt(k)) % ORDER]).flat();
      for (const point of [start, fixed]) {
        expect(ks.map((k) => point.multiply(k).toHex())).toEqual(expected);
        expect(
          Point.multiplyMany(
            ks.map(() => point),
            ks,
          ).map((r) => r.toHex()),
        ).toEqual(expected);
      }
    }
  });

  test('scalars that are twice a comb entry, for which the combs end in a doubling', () => {
    const entry = (signs) =>
      list(6, (t) => ((signs >> t) & 1 ? 1n : -1n) << BigInt(6 * t)).reduce((a, b) => a + b);
    const plain = Point.BASE.add(Point.ZERO);
    for (const k of list(64, (signs) => (2n * entry(signs) + ORDER) % ORDER)) {
      expect(Point.BASE.multiply(k).toHex()).toBe(plain.multiply(k).toHex());
    }
  });

  test('reducing 32 bytes, on both sides of each multiple of the order', () => {
    const multiples = list(19, (q) => BigInt(q) * ORDER);
    const values = multiples.flatMap((m) => [m - 1n, m, m + 1n, m | (2n ** 240n - 1n)]);
    for (const value of values.map((x) => BigInt.asUintN(256, x))) {
      const encoded = Buffer.from(value.toString(16).padStart(64, '0'), 'hex').reverse();
      expect(Scalar.reduce(encoded).toBigInt()).toBe(value % ORDER);
    }
  });

  test('the neutral', () => {
    const P = Point.BASE.double();
    expect(Point.ZERO.toHex()).toBe(`${'ff'.repeat(31)}7f`);
    for (const zero of [
      P.subtract(P),
      Point.ZERO.double(),
      Point.ZERO.multiply(5n),
      Point.ZERO.precompute().multiply(5n),
    ]) {
      expect(zero.is0()).toBe(true);
    }
    expect(Point.ZERO.add(P).equals(P) && P.add(Point.ZERO).equals(P) && !P.is0()).toBe(true);
  });

  test('a signature whose nonce is 0 is refused, and one whose nonce is 1 is not', () => {
    const [seed, message] = [seeded('key'), text('message')];
    const key = model.keygen(seed);
    for (const nonce of [0n, 1n]) {
      const signature = model.sign(message, key, { nonce });
      const item = { signature, message, publicKey: key.publicKey };
      expect(schnorr.verify(signature, message, key.publicKey)).toBe(nonce === 1n);
      expect(schnorr.verify(signature, message, schnorr.prepare(key.publicKey))).toBe(nonce === 1n);
      expect(schnorr.verifyMany(list(16, () => item))).toEqual(list(16, () => nonce === 1n));
    }
  });

  test('32 zero bytes are the base point, but no public key', () => {
    const zeros = new Uint8Array(32);
    const forged = model.sign(zeros, { s: 1n, t: zeros, publicKey: zeros });
    expect(Point.fromBytes(zeros).equals(Point.BASE)).toBe(true);
    expect(schnorr.verify(forged, zeros, zeros)).toBe(false);
    expect(
      schnorr.verifyMany(list(16, () => ({ signature: forged, message: zeros, publicKey: zeros }))),
    ).not.toContain(true);
    expectCode(() => schnorr.prepare(zeros), 'ERR_INVALID_POINT');
    expectCode(() => ecdh.deriveKey(ecdh.keygen().secretKey, zeros), 'ERR_INVALID_POINT');
  });

  test('SHA3-256 and SHAKE256 at the edges of blocks, records and windows', () => {
    for (const length of [
      ...list(280, (i) => i),
      1024,
      1025,
      32768,
      65535,
      65536,
      65537,
      400_000,
    ]) {
      const input = seeded(length, length);
      expect(
        Buffer.from(api.sha3_256(input)).equals(createHash('sha3-256').update(input).digest()),
      ).toBe(true);
      if (length)
        expect(Buffer.compare(api.shake256(input, length), model.xof(length, input))).toBe(0);
    }
    expect(api.shake256(text('x'), 0)).toEqual(new Uint8Array(0));
  });

  test('every input of any length may be longer than the memory of WebAssembly', () => {
    const long = seeded('long', 700_001);
    const key = model.keygen(long);
    const { secretKey } = schnorr.keygen(long);
    expect(schnorr.sign(long, secretKey, { extraEntropy: long })).toEqual(
      model.sign(long, key, { extra: long }),
    );
    expect(ecdh.deriveKey(ecdh.keygen(long).secretKey, key.publicKey, { info: long })).toEqual(
      model.deriveKey(key, key.publicKey, long, 32),
    );
    expect(api.hashToScalar(long, { DST: long }).toBigInt()).toBe(model.hashToScalar(long, long));
    expect(Scalar.reduce(long).toBigInt()).toBe(
      BigInt(`0x${Buffer.from(long).reverse().toString('hex')}`) % ORDER,
    );
  });
});
