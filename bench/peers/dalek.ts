/** The dalek crates in WebAssembly: their single calls, and ed25519-dalek's `verify_batch`. */
import sodium from 'libsodium-wrappers-sumo';
import {
  BATCH_SIZES,
  ED25519_BATCH_SIZES,
  forSizes,
  list,
  longMessageJobs,
  over,
  POOL,
  random,
} from '../inputs.ts';
import type { Case, Contender } from '../measure.ts';

/** What wasm-pack makes of bench/dalek. */
export interface Dalek {
  initSync(options: { module: Uint8Array }): unknown;
  Keys: new (
    seed: Uint8Array,
  ) => {
    exchange(peer: Uint8Array, out: Uint8Array): void;
    sign(message: Uint8Array, out: Uint8Array): void;
  };
  keygen(seed: Uint8Array, out: Uint8Array): void;
  compute_x25519_key(secret: Uint8Array, out: Uint8Array): void;
  compute_x25519_secret(secret: Uint8Array, peer: Uint8Array, out: Uint8Array): void;
  verify(signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): boolean;
  verify_batch(signatures: Uint8Array, messages: Uint8Array, publicKeys: Uint8Array): boolean;
  ristretto_from_hash(hash: Uint8Array): void;
  ristretto_decode(bytes: Uint8Array): boolean;
}

const MAX_DISTINCT_ITEMS = 1000;

const createSeed = (): Uint8Array<ArrayBuffer> => random(32);

interface SignatureItem {
  readonly signature: Uint8Array;
  readonly message: Uint8Array;
  readonly publicKey: Uint8Array;
}

function createSignatureItem(library: Dalek, seed = createSeed()): SignatureItem {
  const item = {
    signature: new Uint8Array(64),
    message: random(32),
    publicKey: new Uint8Array(32),
  };
  new library.Keys(seed).sign(item.message, item.signature);
  library.keygen(seed, item.publicKey);
  return item;
}

export function dalek(library: Dalek, module: Uint8Array): Contender {
  library.initSync({ module });
  const [own, ownPublic] = [createSeed(), new Uint8Array(32)];
  const keys = new library.Keys(own);
  library.keygen(own, ownPublic);
  const [out, signature] = [new Uint8Array(32), new Uint8Array(64)];
  const signed = () => createSignatureItem(library);
  const sign = (message: Uint8Array): Uint8Array => {
    keys.sign(message, signature);
    return signature;
  };
  const encoded = () => sodium.crypto_core_ristretto255_from_hash(random(64));
  return {
    name: 'dalek',
    jobs: {
      getSharedSecret: over(createSeed, (peer) => keys.exchange(peer, out)),
      keygen: over(createSeed, (bytes) => library.keygen(bytes, out)),
      sign: over(createSeed, sign),
      verify: over(signed, (s) => library.verify(s.signature, s.message, s.publicKey)),
      ...forSizes('sign', sign, ['1 KiB']),
      ...longMessageJobs(sign, (made, message) => library.verify(made, message, ownPublic)),
      hashToCurve: over(
        () => random(64),
        (hash) => library.ristretto_from_hash(hash),
      ),
      'Point.fromBytes': over(encoded, (bytes) => library.ristretto_decode(bytes)),
    },
  };
}

function concatField(items: readonly SignatureItem[], field: keyof SignatureItem): Uint8Array {
  const length = items[0]?.[field].length ?? 0;
  const bytes = new Uint8Array(items.length * length);
  for (const [index, item] of items.entries()) bytes.set(item[field], index * length);
  return bytes;
}

/** `library` must be initialised. The inputs are concatenated before the timing starts. */
export function createDalekBatchBaseline(library: Dalek): Contender {
  function createCase(itemCount: number, seed?: Uint8Array<ArrayBuffer>): Case {
    const poolSize = Math.min(Math.max(itemCount, POOL), MAX_DISTINCT_ITEMS);
    const pool = list(poolSize, () => createSignatureItem(library, seed));
    const calls = list(Math.ceil(POOL / itemCount), (batchIndex) => {
      const items = list(
        itemCount,
        (index) => pool[(batchIndex * itemCount + index) % poolSize] as SignatureItem,
      );
      const signatures = concatField(items, 'signature');
      const messages = concatField(items, 'message');
      const publicKeys = concatField(items, 'publicKey');
      return (): void => {
        if (!library.verify_batch(signatures, messages, publicKeys))
          throw new Error(`verify_batch rejected ${itemCount} valid signatures`);
      };
    });
    return { run: (index) => calls[index % calls.length]?.(), items: itemCount };
  }
  const sizes = [...BATCH_SIZES, ...ED25519_BATCH_SIZES];
  return {
    name: 'dalek, batch',
    jobs: {
      ...Object.fromEntries(sizes.map((size) => [`verifyMany of ${size}`, () => createCase(size)])),
      'verifyMany, one signer': () => createCase(MAX_DISTINCT_ITEMS, random(32)),
    },
  };
}
