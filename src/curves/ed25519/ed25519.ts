import * as native from '../../generated/ed25519.ts';
import { type PreparedKey, prepareKey } from '../../keys/prepared-key.ts';
import type { PublicKey, VerifyingKey } from '../../keys/public-key-types.ts';
import type { SecretKey } from '../../keys/secret-key.ts';
import type { Standard } from '../../keys/standard-formats.ts';
import { freezeApi } from '../../runtime/api.ts';
import type { Bytes } from '../../runtime/bytes.ts';
import { createBatchSignatureDriver, type SignedMessage } from '../../schemes/signature-batches.ts';
import { createPrimeKeyFunctions, type PrimeKeyFunctions } from '../prime.ts';
import { ed25519Scheme } from './signature-scheme.ts';

export type Ed25519SecretKey = SecretKey<'ed25519'>;

type Keys = Standard<PrimeKeyFunctions<'ed25519'>, 'ed25519'>;

export interface Ed25519 extends Keys {
  /** In bytes. */
  readonly lengths: { readonly secretKey: 32; readonly publicKey: 32; readonly signature: 64 };
  /**
   * RFC 8032's signature of a message of up to 1 GiB.
   *
   * @param message - The message.
   * @param secretKey - A secret key of this kind.
   * @returns The 64-byte signature.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/ed25519';
   * const { secretKey, publicKey } = ed25519.keygen();
   * const message = new TextEncoder().encode('hello');
   * console.log(ed25519.sign(message, secretKey).length); // 64
   * ```
   */
  sign(message: Uint8Array, secretKey: Ed25519SecretKey): Bytes;
  /**
   * `sign` for each message, with one key or one each. Faster than a loop.
   *
   * @param messages - The messages.
   * @param secretKeyOrKeys - One secret key for all items, or an array with one for each.
   * @returns The signatures, in order.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/ed25519';
   * const messages = [Uint8Array.of(1), Uint8Array.of(2)];
   * console.log(ed25519.signMany(messages, ed25519.keygen().secretKey).length); // 2
   * ```
   */
  signMany(
    messages: readonly Uint8Array[],
    secretKeyOrKeys: Ed25519SecretKey | readonly Ed25519SecretKey[],
  ): Bytes[];
  /**
   * `sign`, in one batch with other calls made close by; off the main thread on the addon.
   *
   * @param message - The message.
   * @param secretKey - A secret key of this kind.
   * @returns A promise of the signature. It rejects where `sign` throws.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/ed25519';
   * const message = new TextEncoder().encode('hello');
   * const signature = await ed25519.signAsync(message, ed25519.keygen().secretKey);
   * console.log(signature.length); // 64
   * ```
   */
  signAsync(message: Uint8Array, secretKey: Ed25519SecretKey): Promise<Bytes>;
  /**
   * `false` for wrong or malformed bytes of any length. Throws only for a wrong type, or for a key
   * in a form that `importPublicKey` must read first.
   *
   * @param signature - The 64-byte signature.
   * @param message - The message.
   * @param publicKey - The public key.
   * @returns Whether the signature is valid.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/ed25519';
   * const { secretKey, publicKey } = ed25519.keygen();
   * const message = new TextEncoder().encode('hello');
   * const signature = ed25519.sign(message, secretKey);
   * console.log(ed25519.verify(signature, message, publicKey)); // true
   * ```
   */
  verify(signature: Uint8Array, message: Uint8Array, publicKey: VerifyingKey<'ed25519'>): boolean;
  /**
   * What `verify` returns for each item, and `false` for a key in another form.
   *
   * @param items - The signature, the message and the public key of each item.
   * @returns Whether each signature is valid.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/ed25519';
   * const { secretKey, publicKey } = ed25519.keygen();
   * const message = new TextEncoder().encode('hello');
   * const signature = ed25519.sign(message, secretKey);
   * console.log(ed25519.verifyMany([{ signature, message, publicKey }])); // [ true ]
   * ```
   */
  verifyMany(items: readonly SignedMessage<'ed25519'>[]): boolean[];
  /**
   * `verify`, batched like `signAsync`.
   *
   * @param signature - The 64-byte signature.
   * @param message - The message.
   * @param publicKey - The public key.
   * @returns A promise of the result. It rejects where `verify` throws.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/ed25519';
   * const { secretKey, publicKey } = ed25519.keygen();
   * const message = new TextEncoder().encode('hello');
   * const signature = ed25519.sign(message, secretKey);
   * console.log(await ed25519.verifyAsync(signature, message, publicKey)); // true
   * ```
   */
  verifyAsync(
    signature: Uint8Array,
    message: Uint8Array,
    publicKey: VerifyingKey<'ed25519'>,
  ): Promise<boolean>;
  /**
   * A key with 26 KiB of tables, for every verifying call. An invalid key throws `ERR_INVALID_POINT`.
   *
   * @param publicKey - The public key.
   * @returns The prepared key.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/ed25519';
   * const { secretKey, publicKey } = ed25519.keygen();
   * const message = new TextEncoder().encode('hello');
   * const author = ed25519.prepare(publicKey);
   * console.log(ed25519.verify(ed25519.sign(message, secretKey), message, author)); // true
   * ```
   */
  prepare(publicKey: PublicKey<'ed25519'>): PreparedKey;
}

const { keys } = ed25519Scheme;
const driver = createBatchSignatureDriver(ed25519Scheme);

/** Ed25519 of RFC 8032. A standard. */
export const ed25519: Ed25519 = freezeApi<Ed25519>({
  ...(createPrimeKeyFunctions(keys) as Keys),
  lengths: Object.freeze({ secretKey: 32, publicKey: 32, signature: 64 }),
  // These three take no options.
  sign: (message, key) => driver.sign(message, key),
  signMany: (messages, keyOrKeys) => driver.signMany(messages, keyOrKeys),
  signAsync: (message, key) => driver.signAsync(message, key),
  verify: driver.verify,
  verifyMany: driver.verifyMany,
  verifyAsync: driver.verifyAsync,
  prepare: (key) => prepareKey(keys, key, (publicKey) => native.prepare.tryCall({ publicKey })),
});
