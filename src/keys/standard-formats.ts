/** The public types of the key formats of a standard curve. src/encoding implements them. */
import type { Jwk } from '../encoding/jwk.ts';
import type { KeyInput } from '../encoding/key-input.ts';
import type { Bytes } from '../runtime/bytes.ts';
import type { KeyPair } from './key-functions.ts';
import type { AgeFormat, PeerKey, PublicKey } from './public-key-types.ts';

export type { Jwk };

/** A JWK from any source. Members other than those of `Jwk` are ignored. */
export type AnyJwk = { readonly [member in keyof Jwk]?: string | undefined };

/** The key functions of a standard curve, which support more formats than those of other curves. */
export interface StandardKeyFunctions<Kind extends string> {
  /**
   * Imports a secret key.
   *
   * @param value - This library's text, PKCS #8 or SEC 1 in DER or PEM, or a JWK as an object or as
   * text. Ed25519 also accepts NaCl's 64-byte secret key, and X25519 an age identity file.
   * @returns The secret key and its public key.
   * @throws `ERR_INVALID_KEY` if `value` is malformed, encrypted, public or for another curve, or
   * `ERR_INVALID_ARGUMENT` if it has another type.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/ed25519';
   * const pem = ed25519.keygen().secretKey.export({ format: 'pem' });
   * console.log(ed25519.importKey(pem).publicKey.length); // 32
   * ```
   */
  importKey(value: KeyInput | AnyJwk): KeyPair<Kind>;
  /**
   * Imports and validates a public key.
   *
   * @param value - This library's text, SPKI in DER or PEM, a JWK, an SSH key, or the raw key.
   * X25519 also accepts an age recipient.
   * @returns The raw key, which is uncompressed on a NIST curve.
   * @throws `ERR_INVALID_KEY` if `value` is malformed, secret or for another curve,
   * `ERR_INVALID_POINT` if its point is invalid, or `ERR_INVALID_ARGUMENT` if it has another type.
   * @example
   * ```ts
   * import { p256 } from 'curve9767/nist';
   * const jwk = p256.exportPublicKey(p256.keygen().publicKey, { format: 'jwk' });
   * console.log(p256.importPublicKey(jwk).length); // 65
   * ```
   */
  importPublicKey(value: KeyInput | AnyJwk): PublicKey<Kind> & Bytes;
  /**
   * Exports a public key as a string.
   *
   * @param publicKey - The raw or prepared key.
   * @param options - `format` is `'text'`, the default, `'pem'`, or on X25519 `'age'`.
   * @returns One line with the key's kind and a checksum, SPKI in PEM, or an age recipient.
   * @throws `ERR_INVALID_POINT` if `publicKey` is invalid, `ERR_INVALID_KEY` if it was prepared for
   * another curve, or `ERR_INVALID_ARGUMENT` for a wrong type, length or format.
   * @example
   * ```ts
   * import { p256 } from 'curve9767/nist';
   * const { publicKey } = p256.keygen();
   * console.log(p256.exportPublicKey(publicKey, { format: 'pem' }).slice(5, 21)); // BEGIN PUBLIC KEY
   * ```
   */
  exportPublicKey(
    publicKey: PeerKey<Kind>,
    options?: {
      readonly format?: 'text' | 'pem' | AgeFormat<Kind> | undefined;
    },
  ): string;
  /**
   * Exports a public key as bytes.
   *
   * @param publicKey - The raw or prepared key.
   * @param options - `format` is `'spki'` or `'compressed'`.
   * @returns SPKI in DER, or SEC 1's compressed point. On other than NIST curves, that is the raw key.
   * @throws `ERR_INVALID_POINT` if `publicKey` is invalid, `ERR_INVALID_KEY` if it was prepared for
   * another curve, or `ERR_INVALID_ARGUMENT` for a wrong type, length or format.
   * @example
   * ```ts
   * import { p256 } from 'curve9767/nist';
   * console.log(p256.exportPublicKey(p256.keygen().publicKey, { format: 'compressed' }).length); // 33
   * ```
   */
  exportPublicKey(
    publicKey: PeerKey<Kind>,
    options: { readonly format: 'spki' | 'compressed' },
  ): Bytes;
  /**
   * Exports a public key as a JSON Web Key.
   *
   * @param publicKey - The raw or prepared key.
   * @param options - `format` is `'jwk'`.
   * @returns A JWK without `d`.
   * @throws `ERR_INVALID_POINT` if `publicKey` is invalid, `ERR_INVALID_KEY` if it was prepared for
   * another curve, or `ERR_INVALID_ARGUMENT` for a wrong type, length or format.
   * @example
   * ```ts
   * import { p256 } from 'curve9767/nist';
   * console.log(p256.exportPublicKey(p256.keygen().publicKey, { format: 'jwk' }).crv); // P-256
   * ```
   */
  exportPublicKey(publicKey: PeerKey<Kind>, options: { readonly format: 'jwk' }): Jwk;
}

/** The API of a curve, with `StandardKeyFunctions` replacing the functions of the same names. */
export type Standard<Api, Kind extends string> = Omit<Api, keyof StandardKeyFunctions<Kind>> &
  StandardKeyFunctions<Kind>;
