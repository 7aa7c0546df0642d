/** SHA-256, at once and in pieces. */

import * as native from '../generated/sha256.ts';
import { freezeApi, withArityCheck } from '../runtime/api.ts';
import { MAX_CALL_BYTES, readBytes } from '../runtime/byte-arguments.ts';
import { type Bytes, getByteLength } from '../runtime/bytes.ts';
import { HashState } from '../schemes/hash-state.ts';
import { INTERNAL, Opaque, OpaqueType } from '../secret/opaque.ts';

const HASHER = new OpaqueType<HashState>('Hasher', 2, 'sha256.create');

/** A hash in progress. */
export class Hasher extends Opaque {
  /** @internal */
  constructor() {
    super(INTERNAL, HASHER, new HashState(native.absorb));
  }

  /**
   * Adds the next piece, of any length.
   *
   * @param bytes - The bytes to hash.
   * @returns This object.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @throws `ERR_INVALID_STATE` if the object has finished.
   * @example
   * ```ts
   * import { bytesToHex } from 'curve9767';
   * import { sha256 } from 'curve9767/sha256';
   * const hasher = sha256.create().update(Uint8Array.of(97)).update(Uint8Array.of(98, 99));
   * console.log(bytesToHex(hasher.digest()).slice(0, 8)); // ba7816bf
   * ```
   */
  update(bytes: Uint8Array): this {
    HASHER.read(this).update(bytes);
    return this;
  }

  /**
   * The 32-byte digest. It ends the hasher.
   *
   * @returns The digest.
   * @throws `ERR_INVALID_STATE` if the object has finished.
   * @example
   * ```ts
   * import { bytesToHex } from 'curve9767';
   * import { sha256 } from 'curve9767/sha256';
   * const hasher = sha256.create().update(Uint8Array.of(97)).update(Uint8Array.of(98, 99));
   * console.log(bytesToHex(hasher.digest()).slice(0, 8)); // ba7816bf
   * ```
   */
  digest(): Bytes {
    return HASHER.read(this).finish((state) => native.finish.call({ state }));
  }
}
freezeApi(Hasher);

export interface Sha256 {
  /**
   * The 32-byte digest.
   *
   * @param bytes - The bytes to hash.
   * @returns The digest.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @example
   * ```ts
   * import { bytesToHex } from 'curve9767';
   * import { sha256 } from 'curve9767/sha256';
   * console.log(bytesToHex(sha256(new TextEncoder().encode('abc'))).slice(0, 8)); // ba7816bf
   * ```
   */
  (bytes: Uint8Array): Bytes;
  /**
   * For a file or a stream: call `update` with each piece, then `digest`.
   *
   * @returns A new hasher.
   * @example
   * ```ts
   * import { bytesToHex } from 'curve9767';
   * import { sha256 } from 'curve9767/sha256';
   * const hasher = sha256.create().update(Uint8Array.of(97)).update(Uint8Array.of(98, 99));
   * console.log(bytesToHex(hasher.digest()).slice(0, 8)); // ba7816bf
   * ```
   */
  create(): Hasher;
}

const hashMessage = (bytes: Uint8Array): Bytes =>
  getByteLength(readBytes(bytes, 'bytes')) > MAX_CALL_BYTES
    ? new Hasher().update(bytes).digest()
    : native.digest.call({ message: bytes });

export const sha256: Sha256 = Object.freeze(
  Object.assign(withArityCheck('sha256', hashMessage), {
    create: withArityCheck('create', () => new Hasher()),
  }),
);
