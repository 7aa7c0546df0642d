/** X25519 and X448 with the API of @noble/curves 2. */
import type { Operation } from '../bindings/operation.ts';
import { readExactly } from '../runtime/byte-arguments.ts';
import type { Bytes } from '../runtime/bytes.ts';
import { fail } from '../runtime/errors.ts';
import { createNobleKeyFunctions, type NobleKeyFunctions, type NobleUtils } from './keys.ts';

export interface NobleMontgomery extends NobleKeyFunctions {
  /**
   * Computes a Diffie-Hellman shared secret.
   *
   * @param secretKey - The raw secret key.
   * @param publicKey - The peer's public key.
   * @returns The u-coordinate of the product.
   * @throws `ERR_INVALID_POINT` if `publicKey` has low order, which would make the result all zeros, or
   * `ERR_INVALID_ARGUMENT` if an argument has the wrong length.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/noble';
   * const [alice, bob] = [x25519.keygen(), x25519.keygen()];
   * console.log(x25519.getSharedSecret(alice.secretKey, bob.publicKey).length); // 32
   * ```
   */
  getSharedSecret(secretKey: Uint8Array, publicKey: Uint8Array): Bytes;
  /**
   * An alias of `getSharedSecret`.
   *
   * @param scalar - The scalar, which is clamped.
   * @param u - The u-coordinate of a point.
   * @returns The u-coordinate of the product.
   * @throws `ERR_INVALID_POINT` if `u` has low order, which would make the result all zeros, or
   * `ERR_INVALID_ARGUMENT` if an argument has the wrong length.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/noble';
   * const { secretKey, publicKey } = x25519.keygen();
   * console.log(x25519.scalarMult(secretKey, publicKey).length); // 32
   * ```
   */
  scalarMult(scalar: Uint8Array, u: Uint8Array): Bytes;
  /**
   * An alias of `getPublicKey`.
   *
   * @param scalar - The scalar, which is clamped.
   * @returns The u-coordinate of its product with the base point.
   * @throws `ERR_INVALID_ARGUMENT` if `scalar` is not `lengths.secretKey` bytes.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/noble';
   * console.log(x25519.scalarMultBase(x25519.utils.randomSecretKey()).length); // 32
   * ```
   */
  scalarMultBase(scalar: Uint8Array): Bytes;
  /** The base point. */
  readonly GuBytes: Bytes;
  readonly lengths: Readonly<Record<'secretKey' | 'publicKey' | 'seed', number>>;
  readonly utils: NobleUtils;
}

export interface MontgomeryModule {
  readonly bytes: number;
  readonly publicKey: Operation<{ secret: Uint8Array }>;
  readonly multiply: Operation<{ secretKey: Uint8Array; peer: Uint8Array }>;
}

/** `baseU` is the u-coordinate of the base point. */
export function createNobleMontgomery(native: MontgomeryModule, baseU: number): NobleMontgomery {
  const { bytes } = native;
  const keys = createNobleKeyFunctions(
    bytes,
    (secret) =>
      native.publicKey.tryCall({ secret }) ??
      fail('ERR_INVALID_KEY', 'secretKey must not be a multiple of the order once clamped, but is'),
  );
  const getSharedSecret = (secretKey: Uint8Array, publicKey: Uint8Array): Bytes =>
    native.multiply.tryCall({
      secretKey: readExactly(secretKey, bytes, 'secretKey'),
      peer: readExactly(publicKey, bytes, 'publicKey'),
    }) ?? fail('ERR_INVALID_POINT', 'publicKey has low order: the result would be all zeros');
  return Object.freeze({
    ...keys,
    getSharedSecret,
    scalarMult: getSharedSecret,
    scalarMultBase: keys.getPublicKey,
    GuBytes: new Uint8Array(bytes).fill(baseU, 0, 1),
    lengths: Object.freeze({ secretKey: bytes, publicKey: bytes, seed: bytes }),
  });
}
