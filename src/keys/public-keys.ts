/** Checking, exporting and importing public keys, on every curve. */
import type { AgeKeyFormat } from '../encoding/age-keys.ts';
import { hasPrefix, isWhitespace } from '../encoding/ascii.ts';
import { describeHexError, findNonHexIndex } from '../encoding/hex.ts';
import {
  decodeHexOrBase64,
  type KeyInput,
  MAX_KEY_FILE_BYTES,
  rejectKey,
  trimKeyText,
  withKeyInput,
} from '../encoding/key-input.ts';
import { describeKindByLength } from '../encoding/key-kind.ts';
import { encodeKeyText, isLibraryText, withDecodedKeyText } from '../encoding/key-text.ts';
import type { KeyPairFactory, StandardFormats } from '../encoding/standard-formats.ts';
import { readBytes } from '../runtime/byte-arguments.ts';
import { type Bytes, copyBytes, getByteLength } from '../runtime/bytes.ts';
import type { SecretScope } from '../secret/scope.ts';
import {
  isPublicKeyLength,
  type KeyScheme,
  readFormat,
  readPublicKey,
  rejectPublicKey,
} from './key-scheme.ts';
import { readPeer } from './prepared-key.ts';
import type { AgeFormat, PeerKey, PublicKey } from './public-key-types.ts';

export interface PublicKeyFunctions<Kind extends string> {
  /**
   * Whether these bytes are a public key. Every other call checks too; this is for enrolment.
   *
   * @param publicKey - The public key.
   * @returns `false` for an invalid key of any length.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * console.log(ecdh.isValidPublicKey(new Uint8Array(32))); // false
   * ```
   */
  isValidPublicKey(publicKey: Uint8Array): boolean;
  /**
   * One line of text with the key's kind and a checksum, for people to pass on.
   *
   * @param publicKey - The public key.
   * @param options - The `format`, which on `mlkem768X25519` may be `'age'`.
   * @returns The text.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * console.log(ecdh.exportPublicKey(ecdh.keygen().publicKey).slice(0, 23)); // curve9767-ecdh-public1-
   * ```
   */
  exportPublicKey(
    publicKey: PeerKey<Kind>,
    options?: { readonly format?: 'text' | AgeFormat<Kind> | undefined },
  ): string;
  /**
   * The checked bytes, from that text, or from the bare key as bytes, hex or base64.
   *
   * @param value - The key, in one of the formats above.
   * @returns The bytes of the key.
   * @throws `ERR_INVALID_KEY` if `value` is malformed, or is a key of another kind.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * const text = ecdh.exportPublicKey(ecdh.keygen().publicKey);
   * console.log(ecdh.importPublicKey(text).length); // 32
   * ```
   */
  importPublicKey(value: KeyInput): Bytes & PublicKey<Kind>;
}

const MIN_HEX_LENGTH = 40;

/** Returns true for hex with a 0x prefix, whitespace or an odd length, which is valid base64 too. */
function isMalformedHex(text: Uint8Array): boolean {
  const digits = text.subarray(hasPrefix(text, '0x', true) ? 2 : 0);
  return (
    digits.length >= MIN_HEX_LENGTH &&
    digits.every(
      (code, i) => isWhitespace(code) || findNonHexIndex(digits.subarray(i, i + 1)) < 0,
    ) &&
    (text.length % 2 > 0 || findNonHexIndex(text) >= 0)
  );
}

export function createPublicKeyFunctions<Kind extends string>(
  scheme: KeyScheme<Kind>,
  createKeyPair: KeyPairFactory,
): PublicKeyFunctions<Kind> {
  const { kind, standard, age, publicKeyLength, publicKeyLengths = [publicKeyLength] } = scheme;
  const hasKeyLength = (bytes: Uint8Array): boolean =>
    isPublicKeyLength(scheme, getByteLength(bytes));
  /** Returns an uncompressed copy of `bytes`, or undefined if it is not a valid key. */
  function copyIfValid(bytes: Uint8Array): Bytes | undefined {
    const copy = copyBytes(bytes);
    const publicKey = (scheme.decompress?.(copy) ?? copy) as Bytes;
    return scheme.isPublicKey(publicKey) ? publicKey : undefined;
  }
  const readValidKey = (value: unknown, name: string): Bytes =>
    copyIfValid(readPublicKey(scheme, value, name)) ?? rejectPublicKey(scheme, name);

  /** Returns the unvalidated key in `file`, which is a copy of the argument. */
  function parsePublicKey(file: Bytes, isString: boolean, scope: SecretScope): Uint8Array {
    if (!isString && hasKeyLength(file)) return copyBytes(file);
    const standardKey = standard?.parsePublicKey(file, createKeyPair, scope);
    if (standardKey) return standardKey;
    const text = trimKeyText(file);
    if (!isLibraryText(text)) {
      if (isMalformedHex(text)) {
        rejectKey(`must be pairs of hex digits, but is ${describeHexError(text)}`);
      }
      const rawKey = decodeHexOrBase64(text, scope);
      if (rawKey && hasKeyLength(rawKey)) return copyBytes(rawKey);
      const length = rawKey?.length ?? (isString ? 0 : file.length);
      if (length) {
        const expected = publicKeyLengths.join(' or ');
        const hint = describeKindByLength(kind, length);
        rejectKey(
          `is in no known format, and has ${length} bytes where a raw key has ${expected}${hint}`,
        );
      }
    }
    return withDecodedKeyText(scheme, 'public', publicKeyLength, text, copyBytes);
  }

  return {
    isValidPublicKey: (publicKey) =>
      hasKeyLength(readBytes(publicKey, 'publicKey')) && !!copyIfValid(publicKey),

    exportPublicKey(publicKey, options) {
      const format = readFormat(scheme, options, ['jwk', 'spki', 'pem', 'compressed']);
      const bytes = readValidKey(readPeer(kind, publicKey, 'publicKey').publicKey, 'publicKey');
      if (format === 'text') return encodeKeyText(scheme, 'public', bytes);
      if (format === 'age') return (age as AgeKeyFormat).encode('public', bytes);
      return (standard as StandardFormats).write(format, bytes) as string;
    },

    importPublicKey(value) {
      const parse = (file: Bytes, scope: SecretScope): Uint8Array =>
        parsePublicKey(file, typeof value === 'string', scope);
      const publicKey =
        age?.decode('public', value, copyBytes) ??
        standard?.readPublicJwk(value, createKeyPair) ??
        withKeyInput(value, MAX_KEY_FILE_BYTES, parse, !!standard);
      return readValidKey(publicKey, 'the key');
    },
  };
}
