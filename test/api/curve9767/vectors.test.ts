import { describe, expect, test } from 'vitest';
import { apis, bytes, expectCode, hex, keysOf } from '../../support/apis.ts';
import vectors from '../../vectors/curve9767.json';

describe.each(apis)("the reference's outputs on %s", (_, api) => {
  const { ecdh, schnorr, Point, Scalar } = api;
  const point = (digits) => Point.fromHex(digits, { allowZero: true });

  test('key generation', () => {
    for (const { seed, scalar, publicKey } of vectors.keygen) {
      for (const [kind, family] of Object.entries({ ecdh, schnorr })) {
        expect(hex(keysOf(family, kind, bytes(seed)).publicKey)).toBe(publicKey);
        if (/^(0+|f+)$/.test(seed)) expectCode(() => family.keygen(bytes(seed)), 'ERR_INVALID_KEY');
        else expect(hex(family.keygen(bytes(seed)).publicKey)).toBe(publicKey);
      }
      expect(Point.BASE.multiply(Scalar.fromBytes(bytes(scalar))).toHex()).toBe(publicKey);
    }
  });

  test('ECDH', () => {
    for (const { seed, peer, length, secret, valid } of vectors.ecdh) {
      const run = (implicitRejection) =>
        hex(
          ecdh.getSharedSecret(ecdh.keygen(bytes(seed)).secretKey, bytes(peer), {
            length,
            implicitRejection,
          }),
        );
      expect(run(true)).toBe(secret);
      if (valid) expect(run(false)).toBe(secret);
      else expectCode(() => run(false), 'ERR_INVALID_POINT', 'peerPublicKey');
    }
  });

  test('signatures', () => {
    for (const v of vectors.sign) {
      const { secretKey, publicKey } = schnorr.keygen(bytes(v.seed));
      const options = { hash: v.hash };
      expect(hex(publicKey)).toBe(v.publicKey);
      expect(hex(schnorr.signDigest(bytes(v.digest), secretKey, options))).toBe(v.signature);
      for (const key of [publicKey, schnorr.prepare(publicKey)]) {
        expect(schnorr.verifyDigest(bytes(v.signature), bytes(v.digest), key, options)).toBe(true);
      }
      if (v.hash !== 'sha3-256') continue;
      expect(hex(schnorr.sign(bytes(v.message), secretKey))).toBe(v.signature);
      expect(schnorr.verify(bytes(v.signature), bytes(v.message), publicKey)).toBe(true);
    }
  });

  test('bad signatures, one by one, prepared and in a batch', () => {
    const items = vectors.badSignatures.map((v) => ({
      signature: bytes(v.signature),
      message: bytes(v.message),
      publicKey: bytes(v.publicKey),
    }));
    for (const { signature, message, publicKey } of items) {
      expect(schnorr.verify(signature, message, publicKey)).toBe(false);
      if (!schnorr.isValidPublicKey(publicKey)) continue;
      expect(schnorr.verify(signature, message, schnorr.prepare(publicKey))).toBe(false);
    }
    expect(schnorr.verifyMany([...items, ...items])).not.toContain(true);
  });

  test('invalid points', () => {
    for (const v of vectors.invalidPoints) {
      expectCode(() => Point.fromHex(v.bytes), 'ERR_INVALID_POINT');
      expect(ecdh.isValidPublicKey(bytes(v.bytes))).toBe(false);
    }
  });

  test('addition', () => {
    for (const { a, b, sum } of vectors.add) expect(point(a).add(point(b)).toHex()).toBe(sum);
  });

  test('multiplication, by every route', () => {
    const points = vectors.multiply.map((v) => point(v.point));
    const scalars = vectors.multiply.map((v) => Scalar.fromBytes(bytes(v.scalar)));
    const routes = [
      Point.multiplyMany(points, scalars),
      points.map((p, i) => p.multiply(scalars[i])),
      points.map((p, i) => p.precompute().multiply(scalars[i])),
      points.map((p, i) => Point.msm([p], [scalars[i]])),
      points.map((p, i) => Point.msmVartime([p], [scalars[i]])),
    ];
    for (const products of routes) {
      expect(products.map((p) => p.toHex())).toEqual(vectors.multiply.map((v) => v.product));
    }
  });

  test('hashing to points and scalars', () => {
    for (const v of vectors.hashToCurveRaw)
      expect(api.hashToCurveRaw(bytes(v.input)).toHex()).toBe(v.point);
    for (const { message, DST, point } of vectors.hashToCurve) {
      expect(api.hashToCurve(bytes(message), { DST }).toHex()).toBe(point);
    }
    for (const { message, DST, scalar } of vectors.hashToScalar) {
      expect(hex(api.hashToScalar(bytes(message), { DST }).toBytes())).toBe(scalar);
    }
  });
});
