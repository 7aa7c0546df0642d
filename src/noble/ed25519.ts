/** Ed25519 with the API of @noble/curves 2. */

import * as native from '../generated/ed25519.ts';
import { readFlag, readOptions } from '../runtime/arguments.ts';
import { readBytes, readCopy, readExactly, readMessage } from '../runtime/byte-arguments.ts';
import { type Bytes, getByteLength, isBytes } from '../runtime/bytes.ts';
import { fail } from '../runtime/errors.ts';
import { convertPublicKey, derivePublicKey } from './ed25519-keys.ts';
import { createNobleKeyFunctions, type NobleKeyFunctions, type NobleUtils } from './keys.ts';

export interface NobleEd25519 extends NobleKeyFunctions {
  /**
   * Signs a message with pure Ed25519.
   *
   * @param message - At most 1 GiB.
   * @param secretKey - The 32-byte seed.
   * @param options - `context` must be empty if it is present.
   * @returns The 64-byte signature.
   * @throws `ERR_INVALID_ARGUMENT` for a wrong type or length, or a context that is not empty.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/noble';
   * const message = new TextEncoder().encode('hello');
   * console.log(ed25519.sign(message, ed25519.utils.randomSecretKey()).length); // 64
   * ```
   */
  sign(message: Uint8Array, secretKey: Uint8Array, options?: { context?: Uint8Array }): Bytes;
  /**
   * Verifies a signature as noble does with `zip215: false`.
   *
   * @param signature - 64 bytes.
   * @param message - At most 1 GiB.
   * @param publicKey - 32 bytes.
   * @param options - `context` must be empty, and `zip215` must not be true.
   * @returns True if the signature is valid.
   * @throws `ERR_INVALID_ARGUMENT` for a wrong type or length, or an unsupported option.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/noble';
   * const { secretKey, publicKey } = ed25519.keygen();
   * const message = new TextEncoder().encode('hello');
   * console.log(ed25519.verify(ed25519.sign(message, secretKey), message, publicKey)); // true
   * ```
   */
  verify(
    signature: Uint8Array,
    message: Uint8Array,
    publicKey: Uint8Array,
    options?: { context?: Uint8Array; zip215?: boolean },
  ): boolean;
  readonly lengths: { secretKey: 32; publicKey: 32; signature: 64; seed: 32 };
  readonly utils: NobleUtils & {
    /**
     * @param secretKey - The value to check.
     * @returns True if it is 32 bytes.
     */
    isValidSecretKey(secretKey: Uint8Array): boolean;
    /**
     * @param publicKey - The value to check.
     * @param zip215 - Must not be true.
     * @returns True if `verify` can accept a signature under `publicKey`.
     * @throws `ERR_INVALID_ARGUMENT` if `zip215` is true.
     */
    isValidPublicKey(publicKey: Uint8Array, zip215?: boolean): boolean;
    /**
     * Converts an Ed25519 public key to the X25519 public key of the same point.
     *
     * @param publicKey - 32 bytes.
     * @returns The 32-byte u-coordinate.
     * @throws `ERR_INVALID_POINT` if `isValidPublicKey(publicKey)` is false, or `ERR_INVALID_ARGUMENT`
     * for a wrong type or length.
     * @example
     * ```ts
     * import { ed25519 } from 'curve9767/noble';
     * console.log(ed25519.utils.toMontgomery(ed25519.keygen().publicKey).length); // 32
     * ```
     */
    toMontgomery(publicKey: Uint8Array): Bytes;
    /**
     * Converts an Ed25519 secret key to the X25519 secret key that matches `toMontgomery`.
     *
     * @param secretKey - The 32-byte seed.
     * @returns The 32-byte clamped scalar, which the caller wipes.
     * @throws `ERR_INVALID_ARGUMENT` for a wrong type or length.
     * @example
     * ```ts
     * import { ed25519, x25519 } from 'curve9767/noble';
     * const secretKey = ed25519.utils.toMontgomerySecret(ed25519.keygen().secretKey);
     * console.log(x25519.getPublicKey(secretKey).length); // 32
     * ```
     */
    toMontgomerySecret(secretKey: Uint8Array): Bytes;
  };
}

const { bytes } = native;

function checkNotZip215(value: unknown, name: string): void {
  if (!readFlag(value, name)) return;
  fail(
    'ERR_INVALID_ARGUMENT',
    `${name} must not be true: this library implements only strict verification`,
  );
}

function checkOptions(options: unknown): void {
  const { context, zip215 } = readOptions(options, ['context', 'zip215']);
  checkNotZip215(zip215, 'options.zip215');
  if (context === undefined || !getByteLength(readBytes(context, 'options.context'))) return;
  fail('ERR_INVALID_ARGUMENT', 'options.context must be empty: pure Ed25519 has none');
}

/** Reused by every verification, which saves an allocation. */
const digest = /* @__PURE__ */ new Uint8Array(native.challenge.shape.outputLength);

const keys = createNobleKeyFunctions(bytes, derivePublicKey);

const hasKeyLength = (value: unknown): value is Uint8Array =>
  isBytes(value) && getByteLength(value) === bytes;

export const ed25519: NobleEd25519 = Object.freeze<NobleEd25519>({
  ...keys,

  sign(message, secretKey, options) {
    checkOptions(options);
    readMessage(message, 'message');
    return native.signWithSeed.call({ seed: readExactly(secretKey, bytes, 'secretKey'), message });
  },

  verify(signature, message, publicKey, options) {
    checkOptions(options);
    readExactly(signature, 2 * bytes, 'signature');
    readMessage(message, 'message');
    readExactly(publicKey, bytes, 'publicKey');
    native.challenge.call({ signature, publicKey, message }, digest);
    return native.verify.tryCall({ digest }) !== null;
  },

  lengths: Object.freeze({ secretKey: 32, publicKey: 32, signature: 64, seed: 32 }),

  utils: Object.freeze({
    ...keys.utils,
    isValidSecretKey: hasKeyLength,
    isValidPublicKey(publicKey: Uint8Array, zip215?: boolean) {
      checkNotZip215(zip215, 'zip215');
      return hasKeyLength(publicKey) && native.check.tryCall({ publicKey }) !== null;
    },
    toMontgomery(value: Uint8Array) {
      const publicKey = readCopy(value, bytes, 'publicKey');
      if (native.check.tryCall({ publicKey })) return convertPublicKey(publicKey);
      return fail(
        'ERR_INVALID_POINT',
        'publicKey must be the canonical encoding of an Ed25519 point that is not of small order',
      );
    },
    toMontgomerySecret: (secretKey: Uint8Array) =>
      native.toMontgomerySecret.call({ seed: readExactly(secretKey, bytes, 'secretKey') }),
  }),
});
