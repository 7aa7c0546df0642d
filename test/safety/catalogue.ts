/** A valid call of every function of the API that takes an argument or has a receiver. */

const bytesOf = (length, step) => Uint8Array.from({ length }, (_, i) => (i + 1) * step);

/**
 * Maps 'owner.function' to a maker of [receiver, ...arguments]. Each maker gives fresh bytes, keys
 * and streams, which the caller may spoil. Anything after a space only tells two rows apart.
 */
export function catalogue(api) {
  const { ecdh, schnorr, Point, Scalar } = api;
  const short = () => bytesOf(32, 3);
  const long = () => bytesOf(17_000, 7);
  const own = () => ecdh.keygen(bytesOf(32, 5)).secretKey;
  const signer = () => schnorr.keygen(bytesOf(32, 9)).secretKey;
  const copies = (bytes) => () => bytes.slice();
  const peer = copies(ecdh.keygen(short()).publicKey);
  const author = copies(schnorr.getPublicKey(signer()));
  const signed = copies(schnorr.sign(short(), signer()));
  const signedLong = copies(schnorr.sign(long(), signer()));
  const digest = copies(api.sha3_256(short()));
  const prepared = schnorr.prepare(author());
  const k = () => Scalar.reduce(short());
  const P = Point.fromBytes(peer());
  const hedged = () => ({ extraEntropy: bytesOf(8, 1) });
  const info = () => ({ info: bytesOf(5, 1), length: 40 });
  const implicit = () => ({ length: 40, implicitRejection: true });
  const tag = () => ({ DST: bytesOf(6, 1) });
  const claim = (publicKey) => ({ signature: signed(), message: short(), publicKey });
  const each = (owner, names, make) =>
    Object.fromEntries(names.split(' ').map((name) => [`${owner}.${name}`, make]));
  const keyFunctions = (name, key) => ({
    ...each(name, 'keygen', () => [api[name], short()]),
    ...each(name, 'keygenMany', () => [api[name], [short(), long()]]),
    ...each(name, 'importKey', () => [api[name], key().export()]),
    ...each(name, 'getPublicKey', () => [api[name], key()]),
    ...each(name, 'isValidPublicKey importPublicKey', () => [api[name], peer()]),
    ...each(name, 'exportPublicKey', () => [api[name], peer(), { format: 'text' }]),
  });

  return {
    ...keyFunctions('ecdh', own),
    ...each('ecdh', 'deriveKey deriveKeyAsync', () => [ecdh, own(), peer(), info()]),
    ...each('ecdh', 'getSharedSecret getSharedSecretAsync', () => [
      ecdh,
      own(),
      peer(),
      implicit(),
    ]),
    'ecdh.prepare': () => [ecdh, peer()],
    'ecdh.deriveKeyAsync prepared': () => [ecdh, own(), ecdh.prepare(peer()), info()],
    'ecdh.getSharedSecrets prepared': () => [ecdh, own(), [ecdh.prepare(peer()), author()]],
    'ecdh.deriveKeys': () => [ecdh, own(), [peer(), author()], info()],
    'ecdh.getSharedSecrets': () => [ecdh, [own(), own()], [peer(), author()], implicit()],

    ...keyFunctions('schnorr', signer),
    ...each('schnorr', 'sign signAsync', () => [schnorr, short(), signer(), hedged()]),
    'schnorr.signAsync long': () => [schnorr, long(), signer(), { extraEntropy: long() }],
    'schnorr.signDigest': () => [schnorr, digest(), signer(), { hash: 'sha256', ...hedged() }],
    'schnorr.signMany': () => [schnorr, [short(), long()], [signer(), signer()], hedged()],
    ...each('schnorr', 'verify verifyAsync', () => [schnorr, signed(), short(), author()]),
    'schnorr.verify prepared': () => [schnorr, signed(), short(), prepared],
    'schnorr.verifyAsync long': () => [schnorr, signedLong(), long(), author()],
    'schnorr.verifyDigest': () => [schnorr, signed(), digest(), author(), { hash: 'sha3-256' }],
    'schnorr.verifyMany': () => [schnorr, [claim(author()), claim(prepared)]],
    'schnorr.prepare': () => [schnorr, author()],
    'PreparedKey.toBytes': () => [prepared],
    'Signer.update': () => [schnorr.createSign(), long()],
    'Signer.sign': () => [schnorr.createSign().update(short()), signer(), hedged()],
    'Verifier.verify': () => [schnorr.createVerify().update(short()), signed(), author()],
    'SecretKey.export': () => [own(), { format: 'text' }],
    ...each('SecretKey', 'toBytes destroy toString', () => [own()]),

    'Point.fromBytes': () => [Point, peer(), { allowZero: true }],
    'Point.fromHex': () => [Point, P.toHex(), { allowZero: true }],
    ...each('Point', 'multiplyMany msm msmVartime', () => [Point, [P, Point.BASE], [k(), 5n]]),
    ...each('Point', 'add subtract equals', () => [P, Point.BASE]),
    ...each('Point', 'double negate precompute is0 toBytes toHex toString', () => [P]),
    'Point.multiply': () => [P, k()],

    'Scalar.fromBytes': () => [Scalar, k().toBytes()],
    'Scalar.reduce': () => [Scalar, long()],
    'Scalar.fromBigInt': () => [Scalar, 5n],
    ...each('Scalar', 'add subtract multiply equals', () => [k(), k().negate()]),
    ...each('Scalar', 'negate invert is0 toBytes toBigInt destroy', () => [k()]),

    ...each('api', 'hashToCurve hashToScalar', () => [api, short(), tag()]),
    ...each('api', 'hashToCurveRaw sha3_256 bytesToHex', () => [api, short()]),
    'api.shake256': () => [api, long(), 200],
    'api.hexToBytes': () => [api, 'c0ffee'],
  };
}

export const methodOf = (title) => title.split(/[. ]/)[1];

/** The calls that the catalogue leaves out, as there is nothing to give them. */
export const WITHOUT_ARGUMENTS = ['backend', 'createSign', 'createVerify', 'random'];
