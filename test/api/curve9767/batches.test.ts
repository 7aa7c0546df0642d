import { describe, expect, test } from 'vitest';
import { apis, expectCode, list, NOT_A_POINT, seeded } from '../../support/apis.ts';

/** Around every back end's lanes, its break-even point and a chunk. */
const COUNTS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 23, 24, 31, 37, 131];

/** Returns null, as a batch does, if `run` rejects `peer`. Any other error propagates. */
function mapInvalidPeerToNull(peer, run) {
  try {
    return run();
  } catch (error) {
    const expectedCode = peer.length === 32 ? 'ERR_INVALID_POINT' : 'ERR_INVALID_ARGUMENT';
    if (error.code !== expectedCode) throw error;
    return null;
  }
}

describe.each(apis)('batches equal single calls on %s', (_, api) => {
  const { ecdh, schnorr, Point, Scalar } = api;
  const most = Math.max(...COUNTS);
  /** Runs of one length, with odd ones between them, and some too long for a record. */
  const varied = list(most, (i) => seeded(i, i < 40 ? 32 : i % 29 ? 16 + (i >> 4) : 1500));
  const forCounts = (batch, singles) => {
    for (const count of COUNTS)
      expect(batch((all) => all.slice(0, count))).toEqual(singles.slice(0, count));
  };

  test('keygenMany', () => {
    const summary = ({ secretKey, publicKey }) => [secretKey.export(), publicKey];
    forCounts(
      (take) => ecdh.keygenMany(take(varied)).map(summary),
      varied.map((seed) => summary(ecdh.keygen(seed))),
    );
    const fresh = schnorr.keygenMany(300);
    expect(new Set(fresh.map((pair) => pair.secretKey.export())).size).toBe(300);
    for (const pair of fresh)
      expect(schnorr.keygen(pair.secretKey.toBytes()).publicKey).toEqual(pair.publicKey);
  });

  const keys = varied.map((seed) => ecdh.keygen(seed).secretKey);
  const bad = {
    2: NOT_A_POINT,
    5: new Uint8Array(32),
    11: new Uint8Array(31),
    12: new Uint8Array(0),
  };
  const peers = list(most, (i) => bad[i % 19] ?? ecdh.keygen(seeded(-i)).publicKey);

  test.each([
    ['getSharedSecrets', 'getSharedSecret', undefined],
    ['getSharedSecrets', 'getSharedSecret', { implicitRejection: true, length: 137 }],
    ['deriveKeys', 'deriveKey', { info: 'chat', length: 1 }],
    ['deriveKeys', 'deriveKey', { info: seeded('info', 70_000) }],
  ])('%s, with bad peers among the good (%#)', (many, one, options) => {
    const singles = (keyAt) =>
      peers.map((peer, i) => mapInvalidPeerToNull(peer, () => ecdh[one](keyAt(i), peer, options)));
    const each = singles((i) => keys[i]);
    expect([each[0], each[2], each[11]].map(Boolean)).toEqual([
      true,
      !!options?.implicitRejection,
      false,
    ]);
    forCounts((take) => ecdh[many](take(keys), take(peers), options), each);
    expect(ecdh[many](keys[0], peers, options)).toEqual(singles(() => keys[0]));
  });

  test('secrets of the greatest length', () => {
    const options = { length: 65536 };
    const secrets = ecdh.getSharedSecrets(
      keys[1],
      list(13, () => peers[0]),
      options,
    );
    for (const secret of secrets)
      expect(Buffer.compare(secret, ecdh.getSharedSecret(keys[1], peers[0], options))).toBe(0);
  });

  const signers = varied.map((seed) => schnorr.keygen(seed));
  const signingKeys = signers.map((pair) => pair.secretKey);

  test.each([undefined, { extraEntropy: seeded('extra') }])('signMany (%#)', (options) => {
    const singles = varied.map((message, i) => schnorr.sign(message, signingKeys[i], options));
    forCounts((take) => schnorr.signMany(take(varied), take(signingKeys), options), singles);
  });

  test('signMany with fresh entropy gives each message its own', () => {
    const signatures = schnorr.signMany(
      list(40, () => varied[0]),
      signingKeys[0],
      { extraEntropy: true },
    );
    expect(new Set(signatures.map(api.bytesToHex)).size).toBe(40);
    for (const signature of signatures)
      expect(schnorr.verify(signature, varied[0], signers[0].publicKey)).toBe(true);
  });

  test('verifyMany', () => {
    const changes = {
      1: (item) => ({ message: item.message.slice(1) }),
      4: () => ({ publicKey: NOT_A_POINT }),
      6: (item) => ({ signature: item.signature.slice(1) }),
      9: (item) => ({ signature: item.signature.fill(255, 32) }),
      10: (item) => ({ publicKey: schnorr.prepare(item.publicKey) }),
      13: () => ({ publicKey: schnorr.prepare(signers[0].publicKey) }),
    };
    const items = signers.map(({ secretKey, publicKey }, i) => {
      const item = { signature: schnorr.sign(varied[i], secretKey), message: varied[i], publicKey };
      return { ...item, ...changes[i % 17]?.(item) };
    });
    const singles = items.map((item) =>
      schnorr.verify(item.signature, item.message, item.publicKey),
    );
    expect(singles).toEqual(list(most, (i) => i % 17 === 10 || !changes[i % 17]));
    forCounts((take) => schnorr.verifyMany(take(items)), singles);
  });

  const scalar = (i) => (i % 23 === 7 ? Scalar.ZERO : Scalar.reduce(seeded(i, 48)));
  const special = {
    3: Point.ZERO,
    8: Point.BASE,
    9: Point.BASE.negate(),
    12: Point.BASE.double().precompute(),
  };
  const point = (i) => special[i % 21] ?? Point.BASE.multiply(scalar(i + 1));
  const hexes = (points) => points.map((p) => p.toHex());

  test('multiplyMany', () => {
    const [points, scalars] = [list(most, point), list(most, scalar)];
    forCounts(
      (take) => hexes(Point.multiplyMany(take(points), take(scalars))),
      hexes(points.map((p, i) => p.multiply(scalars[i]))),
    );
    expect(hexes(Point.multiplyMany(points, 7n))).toEqual(hexes(points.map((p) => p.multiply(7n))));
  });

  test.each(['msm', 'msmVartime'])('%s', (method) => {
    const counts = [...COUNTS, 96, 110, 250, 600, 1300, 2050];
    const logarithms = list(2050, (i) => scalar(i % 700).add(i % 2 ? Scalar.ZERO : Scalar.ONE));
    const points = Point.multiplyMany(
      logarithms.map(() => Point.BASE),
      logarithms,
    );
    const scalars = list(2050, (i) => (i % 5 ? scalar(i + 3) : Scalar.ONE.negate()));
    for (const count of counts) {
      const total = list(count, (i) => logarithms[i].multiply(scalars[i])).reduce(
        (a, b) => a.add(b),
        Scalar.ZERO,
      );
      expect(Point[method](points.slice(0, count), scalars.slice(0, count)).toHex()).toBe(
        Point.BASE.multiply(total).toHex(),
      );
    }
  });

  test.each(['msm', 'msmVartime'])('%s where terms repeat and cancel', (method) => {
    const [P, k] = [point(0), scalar(0)];
    for (const count of [2, 32, 200]) {
      const scalars = list(count, () => k);
      expect(
        Point[method](
          list(count, () => P),
          scalars,
        ).equals(P.multiply(k).multiply(BigInt(count))),
      ).toBe(true);
      expect(
        Point[method](
          list(count, (i) => (i % 2 ? P : P.negate())),
          scalars,
        ).is0(),
      ).toBe(true);
    }
  });

  test('limits', () => {
    const tooMany = new Array(2 ** 20 + 1);
    for (const run of [
      () => ecdh.keygenMany(2 ** 20 + 1),
      () => ecdh.keygenMany(tooMany),
      () => ecdh.getSharedSecrets(keys[0], tooMany),
      () => ecdh.deriveKeys(keys[0], new Array(2 ** 14 + 1), { length: 65536 }),
      () => schnorr.signMany(tooMany, signingKeys[0]),
      () => schnorr.verifyMany(tooMany),
      () => Point.multiplyMany(tooMany, 1n),
      () => Point.msm(tooMany, tooMany),
    ]) {
      expectCode(run, 'ERR_INVALID_ARGUMENT', 'split them');
    }
    expectCode(
      () => ecdh.getSharedSecrets(keys.slice(1), peers),
      'ERR_INVALID_ARGUMENT',
      'secretKeyOrKeys',
    );
    expectCode(() => Point.msmVartime([Point.BASE], []), 'ERR_INVALID_ARGUMENT', 'scalars');
    expectCode(
      () => ecdh.getSharedSecrets(keys[0], [peers[0], 'text']),
      'ERR_INVALID_ARGUMENT',
      'peerPublicKeys[1]',
    );
    expectCode(
      () => schnorr.verifyMany([{ signature: peers[0], publicKey: peers[0] }]),
      'ERR_INVALID_ARGUMENT',
      'items[0].message',
    );
    for (const count of [-1, 1.5, Number.NaN])
      expectCode(() => ecdh.keygenMany(count), 'ERR_INVALID_ARGUMENT', 'count');
  });
});
