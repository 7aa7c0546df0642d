/** The API of `mlkem768X25519` and `mlkem768Curve9767`. */
import type { KeyFunctions } from '../../keys/key-functions.ts';
import type { PreparedKey } from '../../keys/prepared-key.ts';
import type { PeerKey, PublicKey } from '../../keys/public-key-types.ts';
import type { SecretKey } from '../../keys/secret-key.ts';
import type { Bytes } from '../../runtime/bytes.ts';

export interface Encapsulation {
  /** 1,120 bytes, to send to the key's owner. */
  readonly ciphertext: Bytes;
  /** 32 bytes, which the caller should wipe. */
  readonly sharedSecret: Bytes;
}

/** A key encapsulation mechanism of ML-KEM-768 and a curve. To encrypt, pass it to `hpke`. */
export interface HybridKem<Kind extends string> extends KeyFunctions<Kind> {
  /**
   * Generates a shared secret, and the ciphertext from which the key's owner recovers it.
   *
   * @param publicKey - The recipient's public key of 1,216 bytes, or its prepared form.
   * @returns The ciphertext and the shared secret.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { mlkem768X25519 } from 'curve9767/hybrid';
   * const { publicKey } = mlkem768X25519.keygen();
   * console.log(mlkem768X25519.encapsulate(publicKey).ciphertext.length); // 1120
   * ```
   */
  encapsulate(publicKey: PeerKey<Kind>): Encapsulation;
  /**
   * Recovers the shared secret. A changed ciphertext gives an unrelated secret and no error, unless
   * its last 32 bytes are not a valid curve key.
   *
   * @param secretKey - The recipient's secret key.
   * @param ciphertext - The 1,120 bytes from `encapsulate`.
   * @returns The 32-byte shared secret.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @throws `ERR_INVALID_POINT` if the ciphertext ends with an invalid curve key.
   * @example
   * ```ts
   * import { mlkem768X25519 } from 'curve9767/hybrid';
   * const { secretKey, publicKey } = mlkem768X25519.keygen();
   * const { ciphertext } = mlkem768X25519.encapsulate(publicKey);
   * console.log(mlkem768X25519.decapsulate(secretKey, ciphertext).length); // 32
   * ```
   */
  decapsulate(secretKey: SecretKey<Kind>, ciphertext: Uint8Array): Bytes;
  /**
   * `encapsulate` for each key, as one batch.
   *
   * @param publicKeys - The public keys. A key may occur several times.
   * @returns The results in order, with `null` for a key that is invalid or has the wrong length.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @example
   * ```ts
   * import { mlkem768X25519 } from 'curve9767/hybrid';
   * const publicKeys = mlkem768X25519.keygenMany(3).map((pair) => pair.publicKey);
   * console.log(mlkem768X25519.encapsulateMany(publicKeys).length); // 3
   * ```
   */
  encapsulateMany(publicKeys: readonly PeerKey<Kind>[]): (Encapsulation | null)[];
  /**
   * `decapsulate` for each ciphertext, as one batch.
   *
   * @param secretKeyOrKeys - One secret key for all ciphertexts, or one for each.
   * @param ciphertexts - The ciphertexts.
   * @returns The secrets in order, with `null` for a ciphertext that `decapsulate` rejects.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { mlkem768X25519 } from 'curve9767/hybrid';
   * const { secretKey } = mlkem768X25519.keygen();
   * console.log(mlkem768X25519.decapsulateMany(secretKey, [new Uint8Array(5)])); // [ null ]
   * ```
   */
  decapsulateMany(
    secretKeyOrKeys: SecretKey<Kind> | readonly SecretKey<Kind>[],
    ciphertexts: readonly Uint8Array[],
  ): (Bytes | null)[];
  /**
   * `encapsulate`, in one batch with other pending calls. The addon runs it on another thread.
   *
   * @param publicKey - The recipient's public key, or its prepared form.
   * @returns The ciphertext and the shared secret.
   * @throws Rejects as `encapsulate` throws.
   * @example
   * ```ts
   * import { mlkem768X25519 } from 'curve9767/hybrid';
   * const { publicKey } = mlkem768X25519.keygen();
   * console.log((await mlkem768X25519.encapsulateAsync(publicKey)).sharedSecret.length); // 32
   * ```
   */
  encapsulateAsync(publicKey: PeerKey<Kind>): Promise<Encapsulation>;
  /**
   * `decapsulate`, in one batch with other pending calls. The addon runs it on another thread.
   *
   * @param secretKey - The recipient's secret key.
   * @param ciphertext - The 1,120 bytes from `encapsulate`.
   * @returns The 32-byte shared secret.
   * @throws Rejects as `decapsulate` throws.
   * @example
   * ```ts
   * import { mlkem768X25519 } from 'curve9767/hybrid';
   * const { secretKey, publicKey } = mlkem768X25519.keygen();
   * const { ciphertext } = mlkem768X25519.encapsulate(publicKey);
   * console.log((await mlkem768X25519.decapsulateAsync(secretKey, ciphertext)).length); // 32
   * ```
   */
  decapsulateAsync(secretKey: SecretKey<Kind>, ciphertext: Uint8Array): Promise<Bytes>;
  /**
   * Expands a public key into tables, which make each encapsulation to it faster.
   *
   * @param publicKey - The public key.
   * @returns The prepared key, which every call accepts instead of the bytes.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { mlkem768X25519 } from 'curve9767/hybrid';
   * const prepared = mlkem768X25519.prepare(mlkem768X25519.keygen().publicKey);
   * console.log(mlkem768X25519.encapsulate(prepared).ciphertext.length); // 1120
   * ```
   */
  prepare(publicKey: PublicKey<Kind>): PreparedKey;
}
