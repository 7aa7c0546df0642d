/** The key functions that all of noble's curves have, on raw bytes. */

import { readExactly } from '../runtime/byte-arguments.ts';
import type { Bytes } from '../runtime/bytes.ts';
import { randomBytes } from '../runtime/random.ts';

export interface NobleKeyFunctions {
  /**
   * Generates a key pair.
   *
   * @param seed - Becomes the secret key, without a copy. The default is random bytes.
   * @returns The raw secret key and its public key.
   * @throws `ERR_INVALID_ARGUMENT` if `seed` is not `lengths.seed` bytes.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/noble';
   * console.log(x25519.keygen().secretKey.length); // 32
   * ```
   */
  keygen(seed?: Uint8Array): { secretKey: Bytes; publicKey: Bytes };
  /**
   * Derives a public key.
   *
   * @param secretKey - The raw secret key.
   * @returns The raw public key.
   * @throws `ERR_INVALID_ARGUMENT` if `secretKey` is not `lengths.secretKey` bytes.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/noble';
   * console.log(x25519.getPublicKey(x25519.utils.randomSecretKey()).length); // 32
   * ```
   */
  getPublicKey(secretKey: Uint8Array): Bytes;
}

export interface NobleUtils {
  /**
   * Generates a secret key.
   *
   * @param seed - Optional bytes to use instead of random ones.
   * @returns `seed` itself, or random bytes.
   * @throws `ERR_INVALID_ARGUMENT` if `seed` is not `lengths.seed` bytes.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/noble';
   * console.log(x25519.utils.randomSecretKey().length); // 32
   * ```
   */
  randomSecretKey(seed?: Uint8Array): Bytes;
}

export function createNobleKeyFunctions(
  length: number,
  derivePublicKey: (secretKey: Uint8Array) => Bytes,
): NobleKeyFunctions & { utils: NobleUtils } {
  const randomSecretKey = (seed?: Uint8Array): Bytes =>
    seed === undefined ? randomBytes(length) : (readExactly(seed, length, 'seed') as Bytes);
  return {
    keygen(seed) {
      const secretKey = randomSecretKey(seed);
      return { secretKey, publicKey: derivePublicKey(secretKey) };
    },
    getPublicKey: (secretKey) => derivePublicKey(readExactly(secretKey, length, 'secretKey')),
    utils: Object.freeze({ randomSecretKey }),
  };
}
