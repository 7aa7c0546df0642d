/** The peers that run wherever JavaScript does. */
import { pippenger } from '@noble/curves/abstract/curve.js';
import { ed25519, ristretto255, x25519 } from '@noble/curves/ed25519.js';
import sodium from 'libsodium-wrappers-sumo';
import {
  BATCH_SIZES,
  forSizes,
  inFlight,
  list,
  longMessageJobs,
  over,
  POOL,
  random,
} from '../inputs.ts';
import type { Case, Contender } from '../measure.ts';

const seed = (): Uint8Array<ArrayBuffer> => random(32);

export async function libsodium(): Promise<Contender> {
  await sodium.ready;
  const own = seed();
  const { privateKey, publicKey } = sodium.crypto_sign_keypair();
  const signed = (keys = sodium.crypto_sign_keypair(), message = seed()) => ({
    message,
    signature: sodium.crypto_sign_detached(message, keys.privateKey),
    publicKey: keys.publicKey,
  });
  const sign = (message: Uint8Array) => sodium.crypto_sign_detached(message, privateKey);
  const point = () => sodium.crypto_core_ristretto255_from_hash(random(64));
  const scalar = () => sodium.crypto_core_ristretto255_scalar_random();
  const [p, k] = [point(), scalar()];
  return {
    name: 'libsodium.js',
    jobs: {
      getSharedSecret: over(seed, (peer) => sodium.crypto_scalarmult(own, peer)),
      keygen: over(seed, (bytes) => sodium.crypto_sign_seed_keypair(bytes)),
      'keygen, random seed': () => ({ run: () => sodium.crypto_sign_keypair() }),
      sign: over(seed, sign),
      verify: over(signed, (s) =>
        sodium.crypto_sign_verify_detached(s.signature, s.message, s.publicKey),
      ),
      ...forSizes('sign', sign, ['1 KiB']),
      ...longMessageJobs(sign, (made, message) =>
        sodium.crypto_sign_verify_detached(made, message, publicKey),
      ),
      sha3_256: over(seed, (message) => sodium.crypto_hash_sha3256(message)),
      hashToCurve: over(
        () => random(64),
        (hash) => sodium.crypto_core_ristretto255_from_hash(hash),
      ),
      'Point.fromBytes': over(point, (q) => sodium.crypto_core_ristretto255_is_valid_point(q)),
      'point.add': over(point, (q) => sodium.crypto_core_ristretto255_add(q, p)),
      'point.subtract': over(point, (q) => sodium.crypto_core_ristretto255_sub(q, p)),
      'point.multiply': over(point, (q) => sodium.crypto_scalarmult_ristretto255(k, q)),
      'BASE.multiply': over(scalar, (s) => sodium.crypto_scalarmult_ristretto255_base(s)),
      'Scalar.random': () => ({ run: scalar }),
      'Scalar.reduce': over(
        () => random(64),
        (bytes) => sodium.crypto_core_ristretto255_scalar_reduce(bytes),
      ),
      'scalar.add': over(scalar, (s) => sodium.crypto_core_ristretto255_scalar_add(s, k)),
      'scalar.subtract': over(scalar, (s) => sodium.crypto_core_ristretto255_scalar_sub(s, k)),
      'scalar.multiply': over(scalar, (s) => sodium.crypto_core_ristretto255_scalar_mul(s, k)),
      'scalar.negate': over(scalar, (s) => sodium.crypto_core_ristretto255_scalar_negate(s)),
      'scalar.invert': over(scalar, (s) => sodium.crypto_core_ristretto255_scalar_invert(s)),
    },
  };
}

export function noble(): Contender {
  const own = seed();
  const signed = (secretKey = seed(), message = seed()) => ({
    message,
    signature: ed25519.sign(message, secretKey),
    publicKey: ed25519.getPublicKey(secretKey),
  });
  const { Point } = ristretto255;
  const scalar = (): bigint => Point.Fn.create(Point.Fn.fromBytes(seed(), true)) || 1n;
  const sum = (items: number) => (): Case => {
    const points = list(items, () => Point.BASE.multiply(scalar()));
    const scalars = list(items, scalar);
    return { run: () => pippenger(Point, points, scalars), items };
  };
  return {
    name: 'noble',
    jobs: {
      getSharedSecret: over(seed, (peer) => x25519.getSharedSecret(own, peer)),
      keygen: over(seed, (bytes) => ed25519.getPublicKey(bytes)),
      sign: over(seed, (message) => ed25519.sign(message, own)),
      verify: over(signed, (s) => ed25519.verify(s.signature, s.message, s.publicKey)),
      ...Object.fromEntries(
        [1, 7, 64, 1000].map((size) => [`Point.msmVartime of ${size}`, sum(size)]),
      ),
    },
  };
}

/** With `single`, it also competes with the synchronous call, as it does in a browser. */
export async function webCrypto(single: boolean): Promise<Contender> {
  const generate = () =>
    crypto.subtle.generateKey('X25519', false, ['deriveBits']) as Promise<CryptoKeyPair>;
  const own = (await generate()).privateKey;
  const peers = await Promise.all(list(POOL, generate));
  const derive = (i: number) =>
    crypto.subtle.deriveBits(
      { name: 'X25519', public: (peers[i % POOL] as CryptoKeyPair).publicKey },
      own,
      256,
    );
  const one = (): Case => ({ run: derive, awaited: true });
  return {
    name: 'WebCrypto',
    jobs: {
      ...(single && { getSharedSecret: one }),
      ...Object.fromEntries(
        BATCH_SIZES.map((n) => [`getSharedSecretAsync, ${n} in flight`, () => inFlight(n, derive)]),
      ),
    },
  };
}
