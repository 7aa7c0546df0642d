/** The hybrid KEMs, and the X-Wing baselines that run wherever JavaScript does. */
import { ml_kem768_x25519 as nobleXWing } from '@noble/post-quantum/hybrid.js';
import { createSHA3 } from 'hash-wasm';
import sodium from 'libsodium-wrappers-sumo';
import type { HybridKem } from '../../src/entries/hybrid.ts';
import type { Host } from '../host.ts';
import { inFlight, list, over, random } from '../inputs.ts';
import type { Case, Contender, Jobs } from '../measure.ts';
import type { Dalek } from '../peers/dalek.ts';
import { MANY } from './sizes.ts';

type HybridApi = typeof import('../../src/entries/hybrid.ts');

export const ENCAPSULATE = 'X-Wing encapsulate';
export const DECAPSULATE = 'X-Wing decapsulate';
const LABEL = new TextEncoder().encode('\\.//^\\');

/** The parts of a composed X-Wing. ML-KEM is bound to one key pair, in its fastest form. */
export interface XWingParts {
  encapsulateMlkem(): readonly [ciphertext: Uint8Array, secret: Uint8Array];
  decapsulateMlkem(ciphertext: Uint8Array): Uint8Array;
  generateRandom(): Uint8Array;
  getCurveKey(secret: Uint8Array): Uint8Array;
  exchange(secret: Uint8Array, peer: Uint8Array): Uint8Array;
  hash(message: Uint8Array): Uint8Array;
}

export function composeXWing(name: string, parts: XWingParts): Contender {
  const curveSecret = random(32);
  const curveKey = Uint8Array.from(parts.getCurveKey(curveSecret));
  const transcript = Uint8Array.of(...new Uint8Array(96), ...curveKey, ...LABEL);
  function combine(secret: Uint8Array, exchange: Uint8Array, ephemeralKey: Uint8Array): Uint8Array {
    transcript.set(secret);
    transcript.set(exchange, 32);
    transcript.set(ephemeralKey, 64);
    return parts.hash(transcript);
  }
  function encapsulate(): readonly [Uint8Array, Uint8Array, Uint8Array] {
    const [ciphertext, secret] = parts.encapsulateMlkem();
    const ephemeralSecret = parts.generateRandom();
    const ephemeralKey = parts.getCurveKey(ephemeralSecret);
    const exchange = parts.exchange(ephemeralSecret, curveKey);
    return [ciphertext, ephemeralKey, combine(secret, exchange, ephemeralKey)];
  }
  return {
    name,
    jobs: {
      [ENCAPSULATE]: () => ({ run: encapsulate }),
      [DECAPSULATE]: over(
        () => encapsulate().map((part) => Uint8Array.from(part)) as [Uint8Array, Uint8Array],
        ([ciphertext, ephemeralKey]) =>
          combine(
            parts.decapsulateMlkem(ciphertext),
            parts.exchange(curveSecret, ephemeralKey),
            ephemeralKey,
          ),
      ),
    },
  };
}

function createHybridJobs(name: string, kem: HybridKem<string>): Jobs {
  const { secretKey, publicKey } = kem.keygen();
  const prepared = kem.prepare(publicKey);
  const createCiphertext = (): Uint8Array => kem.encapsulate(prepared).ciphertext;
  const createBatch = (use: (ciphertexts: Uint8Array[]) => Partial<Case>) => (): Case =>
    ({ items: MANY, against: DECAPSULATE, ...use(list(MANY, createCiphertext)) }) as Case;
  const jobs: Jobs = {
    keygen: () => ({ run: () => kem.keygen() }),
    encapsulate: over(
      () => kem.keygen().publicKey,
      (key) => kem.encapsulate(key),
      { against: ENCAPSULATE },
    ),
    'encapsulate, prepared key': () => ({ run: createCiphertext, against: ENCAPSULATE }),
    decapsulate: over(createCiphertext, (ciphertext) => kem.decapsulate(secretKey, ciphertext), {
      against: DECAPSULATE,
    }),
    [`decapsulateMany of ${MANY}`]: createBatch((ciphertexts) => ({
      run: () => kem.decapsulateMany(secretKey, ciphertexts),
    })),
    [`decapsulateAsync, ${MANY} in flight`]: createBatch((ciphertexts) =>
      inFlight(MANY, (i) => kem.decapsulateAsync(secretKey, ciphertexts[i] as Uint8Array)),
    ),
  };
  return Object.fromEntries(Object.entries(jobs).map(([title, job]) => [`${name}: ${title}`, job]));
}

function createDalekParts(library: Dalek): Pick<XWingParts, 'getCurveKey' | 'exchange'> {
  const [publicKey, shared] = [new Uint8Array(32), new Uint8Array(32)];
  return {
    getCurveKey(secret) {
      library.compute_x25519_key(secret, publicKey);
      return publicKey;
    },
    exchange(secret, peer) {
      library.compute_x25519_secret(secret, peer, shared);
      return shared;
    },
  };
}

async function createWebBaselines({ dalek }: Host): Promise<Contender[]> {
  await sodium.ready;
  const sha3 = await createSHA3(256);
  const xWingKeys = sodium.crypto_kem_xwing_keypair();
  const mlkemKeys = sodium.crypto_kem_mlkem768_keypair();
  const nobleKeys = nobleXWing.keygen();
  const encapsulate = () => sodium.crypto_kem_xwing_enc(xWingKeys.publicKey);
  const parts: XWingParts = {
    encapsulateMlkem() {
      const { ciphertext, sharedSecret } = sodium.crypto_kem_mlkem768_enc(mlkemKeys.publicKey);
      return [ciphertext, sharedSecret];
    },
    decapsulateMlkem: (ciphertext) =>
      sodium.crypto_kem_mlkem768_dec(ciphertext, mlkemKeys.privateKey),
    generateRandom: () => random(32),
    getCurveKey: (secret) => sodium.crypto_scalarmult_base(secret),
    exchange: (secret, peer) => sodium.crypto_scalarmult(secret, peer),
    hash: (message) => sha3.init().update(message).digest('binary'),
  };
  return [
    {
      name: 'libsodium.js',
      jobs: {
        [ENCAPSULATE]: () => ({ run: encapsulate }),
        [DECAPSULATE]: over(
          () => encapsulate().ciphertext,
          (ciphertext) => sodium.crypto_kem_xwing_dec(ciphertext, xWingKeys.privateKey),
        ),
      },
    },
    composeXWing('libsodium.js parts', parts),
    ...(dalek
      ? [composeXWing('libsodium.js, dalek', { ...parts, ...createDalekParts(dalek.library) })]
      : []),
    {
      name: 'noble',
      jobs: { [ENCAPSULATE]: () => ({ run: () => nobleXWing.encapsulate(nobleKeys.publicKey) }) },
    },
  ];
}

export async function createHybridImplementations(host: Host): Promise<Contender[]> {
  const apis = await host.load<HybridApi>('hybrid', (api) => {
    for (const kem of [api.mlkem768Curve9767, api.mlkem768X25519]) kem.keygen();
  });
  return [
    ...apis.map(([name, api]) => ({
      name,
      ours: true,
      jobs: {
        ...createHybridJobs('mlkem768X25519', api.mlkem768X25519),
        ...createHybridJobs('mlkem768Curve9767', api.mlkem768Curve9767),
      },
    })),
    ...(await createWebBaselines(host)),
  ];
}
