/** Every public call of the main entry. */
import type { Api } from '../scripts/load-api.ts';
import { BATCH_SIZES, forSizes, inFlight, list, over, POOL, random } from './inputs.ts';
import type { Case, Contender, Jobs } from './measure.ts';

const seed = (): Uint8Array => random(32);
const DST = 'curve9767 benchmark';

/** The back ends without vectors would take minutes over the longest batches. */
const sizesFor = (api: Api): number[] =>
  BATCH_SIZES.filter((size) => size <= 1000 || !/portable|scalar/.test(api.backend().name));

function protocolJobs(api: Api): Jobs {
  const { ecdh, schnorr } = api;
  const own = ecdh.keygen().secretKey;
  const signer = schnorr.keygen();
  const prepared = schnorr.prepare(signer.publicKey);
  const peer = (): Uint8Array => ecdh.keygen().publicKey;
  const signed = (keys = schnorr.keygen(), message = seed()) => ({
    message,
    signature: schnorr.sign(message, keys.secretKey),
    publicKey: keys.publicKey,
  });
  const hash = { hash: 'sha256' };
  const signedDigest = (digest = seed()) => ({
    digest,
    signature: schnorr.signDigest(digest, signer.secretKey, hash),
  });
  const asynchronous = <T>(
    title: string,
    make: () => T,
    start: (input: T) => Promise<unknown>,
  ): Jobs => {
    const job = (items: number) => (): Case => {
      const pool = list(POOL, () => make());
      return inFlight(items, (i) => start(pool[i % POOL] as T));
    };
    return Object.fromEntries(sizesFor(api).map((n) => [`${title}, ${n} in flight`, job(n)]));
  };
  return {
    getSharedSecret: over(peer, (key) => ecdh.getSharedSecret(own, key)),
    keygen: over(seed, (bytes) => schnorr.keygen(bytes)),
    sign: over(seed, (message) => schnorr.sign(message, signer.secretKey)),
    verify: over(signed, (s) => schnorr.verify(s.signature, s.message, s.publicKey)),
    'verify, prepared key': over(
      () => signed(signer),
      (s) => schnorr.verify(s.signature, s.message, prepared),
      { against: 'verify' },
    ),
    prepare: over(peer, (key) => schnorr.prepare(key)),
    deriveKey: over(peer, (key) => ecdh.deriveKey(own, key, { info: DST }), {
      against: 'getSharedSecret',
    }),
    'keygen, random seed': () => ({ run: () => ecdh.keygen() }),
    'sign, hedged': over(seed, (m) => schnorr.sign(m, signer.secretKey, { extraEntropy: true }), {
      against: 'sign',
    }),
    signDigest: over(seed, (digest) => schnorr.signDigest(digest, signer.secretKey, hash), {
      against: 'sign',
    }),
    verifyDigest: over(
      signedDigest,
      (s) => schnorr.verifyDigest(s.signature, s.digest, signer.publicKey, hash),
      { against: 'verify' },
    ),
    createSign: over(seed, (m) => schnorr.createSign().update(m).sign(signer.secretKey), {
      against: 'sign',
    }),
    createVerify: over(
      signed,
      (s) => schnorr.createVerify().update(s.message).verify(s.signature, s.publicKey),
      { against: 'verify' },
    ),
    ...forSizes('sign', (message) => schnorr.sign(message, signer.secretKey)),
    isValidPublicKey: over(peer, (key) => ecdh.isValidPublicKey(key)),
    getPublicKey: () => ({ run: () => ecdh.getPublicKey(own) }),
    'secretKey.export': () => ({ run: () => own.export() }),
    importKey: over(
      () => ecdh.keygen().secretKey.export(),
      (text) => ecdh.importKey(text),
    ),
    ...asynchronous('getSharedSecretAsync', peer, (key) => ecdh.getSharedSecretAsync(own, key)),
    ...asynchronous('deriveKeyAsync', peer, (key) => ecdh.deriveKeyAsync(own, key)),
    ...asynchronous('signAsync', seed, (message) => schnorr.signAsync(message, signer.secretKey)),
    ...asynchronous('verifyAsync', signed, (s) =>
      schnorr.verifyAsync(s.signature, s.message, s.publicKey),
    ),
    ...batches(api, 'getSharedSecrets', 'getSharedSecret', peer, (keys) =>
      ecdh.getSharedSecrets(own, keys),
    ),
    ...batches(api, 'deriveKeys', 'getSharedSecret', peer, (keys) => ecdh.deriveKeys(own, keys)),
    ...batches(api, 'keygenMany', 'keygen', seed, (seeds) => schnorr.keygenMany(seeds)),
    ...batches(api, 'signMany', 'sign', seed, (messages) =>
      schnorr.signMany(messages, signer.secretKey),
    ),
    ...batches(api, 'verifyMany', 'verify', signed, (items) => schnorr.verifyMany(items)),
    ...Object.fromEntries(
      Object.entries({
        'one signer': () => signed(signer),
        'one in 1000 bad': (i: number) => ({ ...signed(), ...(i === 777 && { message: seed() }) }),
        'all bad': () => ({ ...signed(), message: seed() }),
      }).map(([title, make]) => [
        `verifyMany, ${title}`,
        (): Case => {
          const items = list(1000, make);
          return {
            run: () => schnorr.verifyMany(items),
            items: 1000,
            against: [`verifyMany, ${title}`, 'verify'],
          };
        },
      ]),
    ),
  };
}

/** One job for each size. A short batch takes other items at each call; a long one repeats 1,000. */
function batches<T>(
  api: Api,
  title: string,
  against: string | undefined,
  make: () => T,
  use: (items: T[]) => unknown,
): Jobs {
  const job = (items: number) => (): Case => {
    const pool = list(Math.min(Math.max(items, POOL), 1000), () => make());
    const lists = list(Math.ceil(POOL / items), (n) =>
      list(items, (i) => pool[(n * items + i) % pool.length] as T),
    );
    // A baseline that has this batch call runs it, and the others run their single call.
    const titles = [`${title} of ${items}`, ...(against ? [against] : [])];
    return { run: (i) => use(lists[i % lists.length] as T[]), items, against: titles };
  };
  return Object.fromEntries(sizesFor(api).map((size) => [`${title} of ${size}`, job(size)]));
}

function groupJobs(api: Api): Jobs {
  const { Point, Scalar } = api;
  const scalar = () => Scalar.random();
  const point = () => Point.BASE.multiply(scalar());
  const [p, k] = [point(), scalar()];
  const fixed = p.precompute();
  const term = () => ({ point: point(), scalar: scalar() });
  const sum = (method: 'msm' | 'msmVartime'): Jobs =>
    batches(api, `Point.${method}`, undefined, term, (terms) =>
      Point[method](
        terms.map((t) => t.point),
        terms.map((t) => t.scalar),
      ),
    );
  return {
    hashToCurve: over(seed, (message) => api.hashToCurve(message, { DST })),
    hashToCurveRaw: over(seed, (message) => api.hashToCurveRaw(message), {
      against: 'hashToCurve',
    }),
    hashToScalar: over(seed, (message) => api.hashToScalar(message, { DST })),
    'Point.fromBytes': over(
      () => point().toBytes(),
      (bytes) => Point.fromBytes(bytes),
    ),
    'Point.fromHex': over(
      () => point().toHex(),
      (hex) => Point.fromHex(hex),
      { against: 'Point.fromBytes' },
    ),
    'point.toBytes': over(point, (q) => q.toBytes()),
    'point.add': over(point, (q) => q.add(p)),
    'point.subtract': over(point, (q) => q.subtract(p)),
    'point.double': over(point, (q) => q.double(), { against: 'point.add' }),
    'point.negate': over(point, (q) => q.negate(), { against: 'point.subtract' }),
    'point.equals': over(point, (q) => q.equals(p)),
    'point.is0': over(point, (q) => q.is0()),
    'point.multiply': over(point, (q) => q.multiply(k)),
    'BASE.multiply': over(scalar, (s) => Point.BASE.multiply(s)),
    'point.precompute': over(point, (q) => q.precompute()),
    'point.multiply, precomputed': over(scalar, (s) => fixed.multiply(s), {
      against: 'point.multiply',
    }),
    'Scalar.random': () => ({ run: scalar }),
    'Scalar.reduce': over(
      () => random(64),
      (bytes) => Scalar.reduce(bytes),
    ),
    'Scalar.fromBytes': over(
      () => scalar().toBytes(),
      (bytes) => Scalar.fromBytes(bytes),
    ),
    'Scalar.fromBigInt': over(
      () => scalar().toBigInt(),
      (value) => Scalar.fromBigInt(value),
    ),
    'scalar.toBigInt': over(scalar, (s) => s.toBigInt()),
    'scalar.add': over(scalar, (s) => s.add(k)),
    'scalar.subtract': over(scalar, (s) => s.subtract(k)),
    'scalar.multiply': over(scalar, (s) => s.multiply(k)),
    'scalar.negate': over(scalar, (s) => s.negate()),
    'scalar.invert': over(scalar, (s) => s.invert()),
    'scalar.equals': over(scalar, (s) => s.equals(k)),
    'scalar.is0': over(scalar, (s) => s.is0()),
    ...batches(api, 'Point.multiplyMany', 'point.multiply', point, (points) =>
      Point.multiplyMany(points, k),
    ),
    ...sum('msm'),
    ...sum('msmVartime'),
  };
}

const byteJobs = (api: Api): Jobs => ({
  sha3_256: over(seed, (bytes) => api.sha3_256(bytes)),
  shake256: over(seed, (bytes) => api.shake256(bytes, 64)),
  bytesToHex: over(seed, (bytes) => api.bytesToHex(bytes)),
  hexToBytes: over(
    () => api.bytesToHex(seed()),
    (hex) => api.hexToBytes(hex),
  ),
});

export const ours = (api: Api): Contender => ({
  name: api.backend().name,
  ours: true,
  jobs: { ...protocolJobs(api), ...groupJobs(api), ...byteJobs(api) },
});
