/** HMAC-SHA256 (RFC 2104) and HKDF-SHA256 (RFC 5869). */

import * as native from '../generated/sha256.ts';
import { withArityCheck } from '../runtime/api.ts';
import { readInteger, readOptions } from '../runtime/arguments.ts';
import { readMessage } from '../runtime/byte-arguments.ts';
import { areEqual, type Bytes, createView, getByteLength } from '../runtime/bytes.ts';
import { readOptionalLabel } from '../runtime/labels.ts';
import { withScope } from '../secret/scope.ts';

const DIGEST_BYTES = 32;
const HKDF_OPTIONS = ['salt', 'info', 'length'] as const;

export interface HkdfOptions {
  /** A value that need not be secret, and is best random. Text is encoded as UTF-8. */
  readonly salt?: Uint8Array | string | undefined;
  /** The purpose of the result. Each value yields an independent key. Text is encoded as UTF-8. */
  readonly info?: Uint8Array | string | undefined;
  /** The length of the result, from 1 to 8,160 bytes. The default is 32. */
  readonly length?: number | undefined;
}

const computeHmac = (key: Uint8Array, message: Uint8Array): Bytes =>
  native.hmac.call({ key: readMessage(key, 'key'), message: readMessage(message, 'message') });

function computeHkdf(inputKey: Uint8Array, options?: HkdfOptions): Bytes {
  const { salt, info, length = DIGEST_BYTES } = readOptions(options, HKDF_OPTIONS);
  const outputLength = readInteger(length, 1, native.MAX_HKDF_BYTES, 'options.length');
  const message = readMessage(inputKey, 'inputKey');
  return withScope((scope) => {
    const key = scope.adopt(readOptionalLabel(salt, 'options.salt'));
    const infoBytes = scope.adopt(readOptionalLabel(info, 'options.info'));
    const pseudorandomKey = native.hmac.call({ key, message }, scope.allocate(DIGEST_BYTES));
    return native.expand.call({ pseudorandomKey, info: infoBytes }, outputLength);
  });
}

function compareBytes(a: Uint8Array, b: Uint8Array): boolean {
  // A plain view runs none of a subclass's methods, and has a fixed length.
  const readView = (value: unknown, name: string): Uint8Array =>
    createView(readMessage(value, name), 0, getByteLength(value as Uint8Array));
  return areEqual(readView(a, 'a'), readView(b, 'b'));
}

/**
 * Computes HMAC-SHA256. Compare a received MAC in constant time, with `equalBytes`.
 *
 * @param key - The secret key, of any length up to 1 GiB.
 * @param message - The bytes to authenticate, at most 1 GiB.
 * @returns The 32-byte MAC.
 * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
 * @example
 * ```ts
 * import { bytesToHex, hmac } from 'curve9767/sha256';
 * const key = new Uint8Array(20).fill(0x0b);
 * console.log(bytesToHex(hmac(key, new TextEncoder().encode('Hi There'))).slice(0, 8)); // b0344c61
 * ```
 */
export const hmac: (key: Uint8Array, message: Uint8Array) => Bytes = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ withArityCheck('hmac', computeHmac),
);

/**
 * Derives key material from a secret with HKDF-SHA256. It is not a password hash.
 *
 * @param inputKey - The secret, of any length up to 1 GiB.
 * @param options - The `salt`, `info` and `length`.
 * @returns `length` bytes, which the caller should wipe.
 * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
 * @example
 * ```ts
 * import { hkdf } from 'curve9767/sha256';
 * const secret = crypto.getRandomValues(new Uint8Array(32));
 * console.log(hkdf(secret, { info: 'notes v1' }).length); // 32
 * ```
 */
export const hkdf: (inputKey: Uint8Array, options?: HkdfOptions) => Bytes =
  /* @__PURE__ */ Object.freeze(/* @__PURE__ */ withArityCheck('hkdf', computeHkdf));

/**
 * Compares two arrays in a time that depends only on their lengths. Use it to check a MAC.
 *
 * @param a - The first array, at most 1 GiB.
 * @param b - The second array, at most 1 GiB.
 * @returns True if they have the same length and the same bytes.
 * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
 * @example
 * ```ts
 * import { equalBytes, hmac } from 'curve9767/sha256';
 * const key = crypto.getRandomValues(new Uint8Array(32));
 * const received = hmac(key, Uint8Array.of(1));
 * console.log(equalBytes(received, hmac(key, Uint8Array.of(1)))); // true
 * ```
 */
export const equalBytes: (a: Uint8Array, b: Uint8Array) => boolean = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ withArityCheck('equalBytes', compareBytes),
);
