import { createECDH, ECDH } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { isSquare } from '../../../native/gen/prime/numbers.ts';
import { bytes, expectCode, hex } from '../../support/apis.ts';
import { copiesOf, fromLittle, seeded, toLittle } from '../../support/curves.ts';
import vectors from '../../vectors/prime-curves.json';
import { modelOf } from './weierstrass-model.ts';

const IN_NODE = {
  p192: 'prime192v1',
  p224: 'secp224r1',
  p256: 'prime256v1',
  p384: 'secp384r1',
  p521: 'secp521r1',
};
const ROUTES = [{ route: 'weierstrass' }, { route: 'edwards' }];
const copies = copiesOf('nist');

describe.each(Object.entries(IN_NODE))('%s', (name, nodeName) => {
  const { p, b, order, base, size } = modelOf(name);
  const big = (n) => toLittle(n, size).reverse();
  const encode = (tag, ...numbers) => Uint8Array.of(tag, ...numbers.flatMap((n) => [...big(n)]));
  const compress = (point) => ECDH.convertKey(point, nodeName, undefined, undefined, 'compressed');
  const secretOf = (label) => fromLittle(seeded(`${name} ${label}`, size + 8)) % order;
  const inNode = (k) => {
    const keys = createECDH(nodeName);
    keys.setPrivateKey(big(k));
    return keys;
  };
  const generator = encode(4, ...base);

  // Halving sends the first few of these to the ends of the Edwards route's range.
  const edges = [1n, 2n, 3n, 4n, 16n, 17n, 30n, 32n, 33n].flatMap((k) => [k, order - k]);
  const multiples = [...edges, order >> 1n, 2n ** BigInt(8 * size) - 1n, order + 1n].map((k) => [
    big(k),
    hex(inNode(k % order).getPublicKey()),
  ]);

  // In a variable-base product, the last addition is a doubling only if k or -k is 2d for a digit d.
  // In a fixed-base one, only if it is 2d times the weight of the top window, of 4, 5 or 6 bits.
  const bitCount = order.toString(2).length;
  const withNegations = (scalars) => [...new Set(scalars)].flatMap((k) => [k, order - k]);
  const smallScalars = withNegations(Array.from({ length: 66 }, (_, i) => BigInt(i + 1)));
  const topWindowScalars = withNegations(
    [4, 5, 6].flatMap((width) => {
      const offset = BigInt(width * (Math.ceil(bitCount / width) - 1));
      const digits = Array.from({ length: 2 ** (width - 1) }, (_, i) => BigInt(2 * i + 1));
      return digits.map((digit) => ((2n * digit) << offset) % order);
    }),
  );
  const exceptionalPeer = inNode(secretOf('exceptional peer')).getPublicKey();
  const exceptionalCases = [...smallScalars, ...topWindowScalars].map((k) => ({
    secret: big(k),
    publicKey: hex(inNode(k).getPublicKey()),
  }));
  const smallSharedSecrets = smallScalars.map((k) => hex(inNode(k).computeSecret(exceptionalPeer)));

  const exchanges = Array.from({ length: 12 }, (_, i) => {
    const [own, peer] = [secretOf(i), inNode(secretOf(`peer ${i}`)).getPublicKey()];
    const keys = inNode(own);
    return {
      own,
      peer,
      publicKey: hex(keys.getPublicKey()),
      shared: hex(keys.computeSecret(peer)),
    };
  });

  describe.each(copies)('on %s', (backend, { [name]: curve }) => {
    const { secretKey } = curve.keygen(big(secretOf(0)));

    test.each(ROUTES)("PARI/GP's outputs, by the $route route", (options) => {
      expect(curve.backend().name).toBe(backend);
      for (const { scalar, point, out } of vectors.nist[name].cases) {
        expect(hex(curve.scalarMult(bytes(scalar), bytes(point), options))).toBe(out);
      }
    });

    test('a batch and async calls give what node:crypto does, and null for a bad peer', async () => {
      const keys = curve
        .keygenMany(exchanges.map(({ own }) => big(own)))
        .map((pair) => pair.secretKey);
      const peers = exchanges.map(({ peer }, i) => (i % 3 ? peer : compress(peer)));
      const shared = exchanges.map((exchange) => exchange.shared);
      const later = keys.map((key, i) => curve.getSharedSecretAsync(key, peers[i]));
      expect((await Promise.all(later)).map(hex)).toEqual(shared);
      const bad = [
        encode(4, base[0], 1n),
        encode(6, ...base),
        encode(2, p),
        encode(4, 0n, 0n),
        encode(4),
      ];
      for (const [i, peer] of bad.entries()) peers[2 * i] = peer;
      expect(curve.getSharedSecrets(keys, peers).map((secret) => secret && hex(secret))).toEqual(
        shared.map((secret, i) => (i % 2 || i >= 2 * bad.length ? secret : null)),
      );
      await expect(curve.getSharedSecretAsync(keys[0], bad[0])).rejects.toThrow(
        'is not a point of',
      );
    });

    test('a batch takes scalars at the ends of the range', () => {
      const keys = curve.keygenMany(edges.map(big)).map((pair) => pair.secretKey);
      expect(curve.getSharedSecrets(keys, Array(edges.length).fill(generator)).map(hex)).toEqual(
        multiples.slice(0, edges.length).map(([, point]) => point.slice(2, 2 + 2 * size)),
      );
    });

    test('every scalar that can make an addition exceptional matches node:crypto', () => {
      const pairs = exceptionalCases.map(({ secret }) => curve.keygen(secret));
      expect(pairs.map(({ publicKey }) => hex(publicKey))).toEqual(
        exceptionalCases.map(({ publicKey }) => publicKey),
      );
      const keys = pairs.slice(0, smallScalars.length).map((pair) => pair.secretKey);
      const singleResults = keys.map((key) => curve.getSharedSecret(key, exceptionalPeer));
      const batchResults = curve.getSharedSecrets(keys, Array(keys.length).fill(exceptionalPeer));
      expect(singleResults.map(hex)).toEqual(smallSharedSecrets);
      expect(batchResults.map(hex)).toEqual(smallSharedSecrets);
      const products = keys.map((key) => hex(curve.scalarMult(key.toBytes(), generator)));
      expect(products).toEqual(pairs.slice(0, keys.length).map(({ publicKey }) => hex(publicKey)));
    });

    test.each(ROUTES)('scalars at the ends of the range, by the $route route', (options) => {
      for (const [k, out] of multiples)
        expect(hex(curve.scalarMult(k, generator, options))).toBe(out);
      for (const k of [0n, order]) {
        expectCode(() => curve.scalarMult(big(k), generator, options), 'ERR_INVALID_SCALAR');
      }
    });

    test("node:crypto's ECDH agrees, on compressed and uncompressed keys", () => {
      for (const { own, peer, publicKey, shared } of exchanges) {
        const keys = curve.keygen(big(own));
        expect(hex(keys.publicKey)).toBe(publicKey);
        expect(hex(curve.getSharedSecret(keys.secretKey, peer))).toBe(shared);
        expect(hex(curve.getSharedSecret(keys.secretKey, compress(peer)))).toBe(shared);
        expect(hex(curve.scalarMult(big(1n), compress(peer)))).toBe(hex(peer));
      }
    });

    test('a compressed x is valid just when it has a y, and both routes take that point', () => {
      const valid = Array.from({ length: 12 }, (_, i) => BigInt(i)).filter((x) => {
        const expected = isSquare(x ** 3n - 3n * x + b, p);
        expect(curve.isValidPublicKey(encode(3, x))).toBe(expected);
        return expected;
      });
      const [one, other] = ROUTES.map((by) => curve.scalarMult(big(7n), encode(2, valid[0]), by));
      expect(one).toEqual(other);
      expect(curve.isValidPublicKey(encode(2, valid[0] + p))).toBe(false);
      const y = fromLittle(curve.scalarMult(big(1n), encode(2, valid[0])).slice(-size).reverse());
      expect(curve.isValidPublicKey(encode(4, valid[0], y))).toBe(true);
      expect(curve.isValidPublicKey(encode(4, valid[0] + p, y))).toBe(false);
    });

    test('invalid points are refused', () => {
      const [x, y] = base;
      const offCurve = [encode(4, x, y + 1n), encode(4, 0n, 0n), encode(4, -1n, -1n), encode(2, p)];
      const mistagged = [0, 2, 6, 7].map((tag) => encode(tag, x, y));
      for (const wrong of [...offCurve, ...mistagged, encode(0, x), encode(4, x), encode(6, x)]) {
        expect(curve.isValidPublicKey(wrong)).toBe(false);
        expectCode(() => curve.getSharedSecret(secretKey, wrong), 'ERR_INVALID_POINT', name);
        for (const by of ROUTES) {
          expectCode(() => curve.scalarMult(big(1n), wrong, by), 'ERR_INVALID_POINT', 'point');
        }
      }
    });

    test('wrong secrets, lengths and options are coded errors', () => {
      for (const k of [0n, order, -1n]) expectCode(() => curve.keygen(big(k)), 'ERR_INVALID_KEY');
      const argument = (call, words) => expectCode(call, 'ERR_INVALID_ARGUMENT', words);
      argument(() => curve.keygen(big(1n).subarray(1)), 'leading zeros');
      argument(() => curve.scalarMult(new Uint8Array(size + 1), generator), `${size} bytes`);
      for (const wrong of [Uint8Array.of(0), generator.subarray(1)]) {
        argument(() => curve.getSharedSecret(secretKey, wrong), `${size + 1} or ${2 * size + 1}`);
      }
      argument(() => curve.scalarMult(big(1n), generator, { route: 'Edward' }), "or 'edwards'");
      argument(() => curve.scalarMult(big(1n), generator, { rout: 'edwards' }), 'one of route');
    });
  });
});
