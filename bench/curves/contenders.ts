/** The Montgomery and Weierstrass subpaths, and the peers that run wherever JavaScript does. */
import { x448 } from '@noble/curves/ed448.js';
import { x25519 } from '@noble/curves/ed25519.js';
import { p256, p384, p521 } from '@noble/curves/nist.js';
import sodium from 'libsodium-wrappers-sumo';
import type { NistCurve } from '../../src/curves/nist.ts';
import type { PrimeExchange } from '../../src/curves/prime.ts';
import type { KeyFunctions } from '../../src/keys/key-functions.ts';
import type { SecretKey } from '../../src/keys/secret-key.ts';
import type { Host } from '../host.ts';
import { inFlight, over, random } from '../inputs.ts';
import type { Case, Contender, Jobs } from '../measure.ts';

export interface Exchange extends KeyFunctions<string> {
  getSharedSecret(secretKey: SecretKey<string>, peer: Uint8Array): Uint8Array;
}

const BATCH = 1000;

export const curvesOf = <T extends Exchange>(api: object): [name: string, curve: T][] =>
  Object.entries(api).filter(([, value]) => value.getSharedSecret);

export const withPeers = (
  curve: Exchange,
  use: (key: SecretKey<string>, peer: Uint8Array) => unknown,
) =>
  over(
    () => ({ own: curve.keygen().secretKey, peer: curve.keygen().publicKey }),
    ({ own, peer }) => use(own, peer),
  );

const exchangeJobs = (name: string, curve: Exchange): Jobs => ({
  [`${name} getSharedSecret`]: withPeers(curve, curve.getSharedSecret),
  [`${name} keygen`]: over(
    () => curve.keygen().secretKey.toBytes(),
    (secret) => curve.keygen(secret),
  ),
});

function batchJobs(name: string, curve: PrimeExchange<string>): Jobs {
  const { secretKey } = curve.keygen();
  const against = `${name} getSharedSecret`;
  const peers = (): Uint8Array[] => curve.keygenMany(BATCH).map(({ publicKey }) => publicKey);
  const batch = (all = peers()): Case => ({
    run: () => curve.getSharedSecrets(secretKey, all),
    items: BATCH,
    against,
  });
  const later = (all = peers()): Case => ({
    ...inFlight(BATCH, (i) => curve.getSharedSecretAsync(secretKey, all[i] as Uint8Array)),
    against,
  });
  const hasLanes = curve.backend().name.startsWith('avx');
  return {
    ...exchangeJobs(name, curve),
    ...(hasLanes && {
      [`${name} getSharedSecrets, ${BATCH}`]: () => batch(),
      [`${name} getSharedSecretAsync, ${BATCH} in flight`]: () => later(),
    }),
  };
}

const nistJobs = (name: string, curve: NistCurve<string>): Jobs => ({
  ...batchJobs(name, curve),
  [`${name} scalarMult, Edwards route`]: withPeers(curve, (own, peer) =>
    curve.scalarMult(own.toBytes(), peer, { route: 'edwards' }),
  ),
});

async function ours(host: Host): Promise<Contender[]> {
  const jobs = new Map<string, Jobs>();
  async function add<T extends Exchange>(
    entry: string,
    jobsOf: (name: string, curve: T) => Jobs,
  ): Promise<void> {
    const use = (api: object): unknown =>
      curvesOf<Exchange & Pick<NistCurve<string>, 'backend'>>(api).map(([, curve]) =>
        curve.backend(),
      );
    for (const [backend, api] of await host.load(entry, use)) {
      for (const [name, curve] of curvesOf<T>(api)) {
        jobs.set(backend, { ...jobs.get(backend), ...jobsOf(name, curve) });
      }
    }
  }
  await add('montgomery', batchJobs);
  await add('curve13318', (_, curve) => exchangeJobs('curve13318', curve));
  await add('nist', nistJobs);
  // On all but X25519, both WebAssembly back ends run the same module.
  jobs.delete('wasm-scalar');
  return [...jobs].map(([name, all]) => ({ name, ours: true, jobs: all }));
}

async function libsodium(): Promise<Contender> {
  await sodium.ready;
  const own = random(32);
  return {
    name: 'libsodium.js',
    jobs: {
      'x25519 getSharedSecret': over(
        () => random(32),
        (peer) => sodium.crypto_scalarmult(own, peer),
      ),
      'x25519 keygen': () => ({ run: () => sodium.crypto_scalarmult_base(own) }),
    },
  };
}

function noble(): Contender {
  const jobs: Record<string, Jobs[string]> = {};
  for (const [name, curve] of Object.entries({ x25519, x448, p256, p384, p521 })) {
    jobs[`${name} getSharedSecret`] = () => {
      const { secretKey } = curve.keygen();
      // Uncompressed, which spares it a square root.
      const peer = curve.getPublicKey(curve.keygen().secretKey, false);
      return { run: () => curve.getSharedSecret(secretKey, peer) };
    };
    jobs[`${name} keygen`] = () => ({ run: () => curve.keygen() });
  }
  return { name: 'noble', jobs };
}

/** Native code, which a page must await. */
function webCrypto(): Contender {
  const { subtle } = crypto;
  const jobFor = (bits: number) => async (): Promise<Case> => {
    const generate = () =>
      subtle.generateKey({ name: 'ECDH', namedCurve: `P-${bits}` }, false, ['deriveBits']);
    const [own, peer] = [await generate(), await generate()];
    return {
      run: () => subtle.deriveBits({ name: 'ECDH', public: peer.publicKey }, own.privateKey),
      awaited: true,
    };
  };
  const jobs = [256, 384, 521].map((bits) => [`p${bits} getSharedSecret`, jobFor(bits)]);
  return { name: 'WebCrypto', jobs: Object.fromEntries(jobs) };
}

export const curveContenders = async (host: Host): Promise<Contender[]> => [
  ...(await ours(host)),
  await libsodium(),
  noble(),
  ...(host.browser ? [webCrypto()] : []),
];
