import { runCall } from '../../bindings/run.ts';
import { createKeyFunctions, type KeyFunctions } from '../../keys/key-functions.ts';
import { type PreparedKey, prepareKey } from '../../keys/prepared-key.ts';
import type { PublicKey, VerifyingKey } from '../../keys/public-key-types.ts';
import { readLiveKey, type SecretKey } from '../../keys/secret-key.ts';
import { freezeApi } from '../../runtime/api.ts';
import { readOptions } from '../../runtime/arguments.ts';
import { readExactly } from '../../runtime/byte-arguments.ts';
import { type Bytes, EMPTY_BYTES } from '../../runtime/bytes.ts';
import type { SignOptions } from '../../schemes/entropy.ts';
import type { SignedMessage } from '../../schemes/signature-batches.ts';
import { runSignCall } from '../../schemes/signature-scheme.ts';
import { type HashName, readHash } from './hash-names.ts';
import { createTable } from './keys.ts';
import {
  createSignDigestCall,
  createVerifyCall,
  schnorrDriver,
  schnorrKeys,
} from './signature-scheme.ts';
import { Signer, Verifier } from './streams.ts';

export type SchnorrSecretKey = SecretKey<'schnorr'>;
type SchnorrPublicKey = VerifyingKey<'schnorr'>;

export interface SignDigestOptions extends SignOptions {
  /** The function that computed the digest. */
  readonly hash: HashName;
}

type Sign<Result> = (
  message: Uint8Array,
  secretKey: SchnorrSecretKey,
  options?: SignOptions,
) => Result;
type Verify<Result> = (
  signature: Uint8Array,
  message: Uint8Array,
  publicKey: SchnorrPublicKey,
) => Result;

export interface Schnorr extends KeyFunctions<'schnorr'> {
  /**
   * A 64-byte signature over the message's SHA3-256 digest.
   *
   * @param message - The message.
   * @param secretKey - A secret key of this kind.
   * @param options - `extraEntropy`.
   * @returns The 64-byte signature.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const message = new TextEncoder().encode('hello');
   * console.log(schnorr.sign(message, secretKey).length); // 64
   * ```
   */
  readonly sign: Sign<Bytes>;
  /**
   * `sign` for a digest made elsewhere. A digest of another length than the hash's throws.
   *
   * @param digest - The digest of the message.
   * @param secretKey - A secret key of this kind.
   * @param options - `hash` and `extraEntropy`.
   * @returns The 64-byte signature.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * import { sha256 } from 'curve9767/sha256';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const digest = sha256(new TextEncoder().encode('hello'));
   * const signature = schnorr.signDigest(digest, secretKey, { hash: 'sha256' });
   * console.log(signature.length); // 64
   * ```
   */
  signDigest(digest: Uint8Array, secretKey: SchnorrSecretKey, options: SignDigestOptions): Bytes;
  /**
   * `sign` for each message, with one key or one each. Faster than a loop.
   *
   * @param messages - The messages.
   * @param secretKeyOrKeys - One secret key for all items, or an array with one for each.
   * @param options - `extraEntropy`.
   * @returns The signatures, in order.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const messages = [Uint8Array.of(1), Uint8Array.of(2)];
   * console.log(schnorr.signMany(messages, schnorr.keygen().secretKey).length); // 2
   * ```
   */
  signMany(
    messages: readonly Uint8Array[],
    secretKeyOrKeys: SchnorrSecretKey | readonly SchnorrSecretKey[],
    options?: SignOptions,
  ): Bytes[];
  /**
   * `sign`, in one batch with other calls made close by, which the addon runs off the main thread.
   *
   * @param message - The message.
   * @param secretKey - A secret key of this kind.
   * @param options - `extraEntropy`.
   * @returns A promise of the signature. It rejects where `sign` throws.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const message = new TextEncoder().encode('hello');
   * const signature = await schnorr.signAsync(message, schnorr.keygen().secretKey);
   * console.log(signature.length); // 64
   * ```
   */
  readonly signAsync: Sign<Promise<Bytes>>;
  /**
   * `sign` for a file or a stream: call `update` with each piece, then `sign`.
   *
   * @returns A new signer.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const signer = schnorr.createSign().update(Uint8Array.of(1)).update(Uint8Array.of(2));
   * console.log(signer.sign(schnorr.keygen().secretKey).length); // 64
   * ```
   */
  createSign(): Signer;
  /**
   * `false` for wrong or malformed bytes of any length. Throws only for a wrong type.
   *
   * @param signature - The 64-byte signature.
   * @param message - The message.
   * @param publicKey - The public key.
   * @returns Whether the signature is valid.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const message = new TextEncoder().encode('hello');
   * const signature = schnorr.sign(message, secretKey);
   * console.log(schnorr.verify(signature, message, publicKey)); // true
   * ```
   */
  readonly verify: Verify<boolean>;
  /**
   * `verify` for a digest made elsewhere.
   *
   * @param signature - The 64-byte signature.
   * @param digest - The digest of the message.
   * @param publicKey - The public key.
   * @param options - The `hash` that computed `digest`.
   * @returns Whether the signature is valid.
   * @throws `ERR_INVALID_ARGUMENT` for a wrong type, or a digest of the wrong length.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * import { sha256 } from 'curve9767/sha256';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const digest = sha256(new TextEncoder().encode('hello'));
   * const signature = schnorr.signDigest(digest, secretKey, { hash: 'sha256' });
   * console.log(schnorr.verifyDigest(signature, digest, publicKey, { hash: 'sha256' })); // true
   * ```
   */
  verifyDigest(
    signature: Uint8Array,
    digest: Uint8Array,
    publicKey: SchnorrPublicKey,
    options: { readonly hash: HashName },
  ): boolean;
  /**
   * Exactly what `verify` returns for each item.
   *
   * @param items - The signature, the message and the public key of each item.
   * @returns Whether each signature is valid.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const message = new TextEncoder().encode('hello');
   * const signature = schnorr.sign(message, secretKey);
   * console.log(schnorr.verifyMany([{ signature, message, publicKey }])); // [ true ]
   * ```
   */
  verifyMany(items: readonly SignedMessage<'schnorr'>[]): boolean[];
  /**
   * `verify`, batched like `signAsync`.
   *
   * @param signature - The 64-byte signature.
   * @param message - The message.
   * @param publicKey - The public key.
   * @returns A promise of the result. It rejects where `verify` throws.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const message = new TextEncoder().encode('hello');
   * const signature = schnorr.sign(message, secretKey);
   * console.log(await schnorr.verifyAsync(signature, message, publicKey)); // true
   * ```
   */
  readonly verifyAsync: Verify<Promise<boolean>>;
  /**
   * `verify` for a file or a stream: call `update` with each piece, then `verify`.
   *
   * @returns A new verifier.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const message = new TextEncoder().encode('hello');
   * const verifier = schnorr.createVerify().update(message);
   * console.log(verifier.verify(schnorr.sign(message, secretKey), publicKey)); // true
   * ```
   */
  createVerify(): Verifier;
  /**
   * A key with 17.5 KiB of tables, for every verifying call. An invalid key throws `ERR_INVALID_POINT`.
   *
   * @param publicKey - The public key.
   * @returns The prepared key.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const message = new TextEncoder().encode('hello');
   * const author = schnorr.prepare(publicKey);
   * console.log(schnorr.verify(schnorr.sign(message, secretKey), message, author)); // true
   * ```
   */
  prepare(publicKey: PublicKey<'schnorr'>): PreparedKey;
}

const { readClaim, ...functions } = schnorrDriver;

/** Schnorr signatures. */
export const schnorr: Schnorr = freezeApi<Schnorr>({
  ...createKeyFunctions(schnorrKeys),
  ...functions,
  signDigest(digest, secretKey, options) {
    const { hash, extraEntropy } = readOptions(options, ['hash', 'extraEntropy']);
    const { id, length } = readHash(hash);
    const key = readLiveKey('schnorr', secretKey);
    readExactly(digest, length, 'digest');
    return runSignCall(extraEntropy, (entropy) => createSignDigestCall(key, digest, entropy, id));
  },
  verifyDigest(signature, digest, publicKey, options) {
    const { id, length } = readHash(readOptions(options, ['hash']).hash);
    const claim = readClaim(signature, EMPTY_BYTES, publicKey);
    readExactly(digest, length, 'digest');
    return !!claim && !!runCall(createVerifyCall(claim, digest, id));
  },
  createSign: () => new Signer(),
  createVerify: () => new Verifier(),
  prepare: (publicKey) => prepareKey(schnorrKeys, publicKey, createTable),
});
