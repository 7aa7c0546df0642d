/** Signing and verifying a message that arrives in pieces. */

import { runCall } from '../../bindings/run.ts';
import * as native from '../../generated/curve9767.ts';
import type { VerifyingKey } from '../../keys/public-key-types.ts';
import { readLiveKey, type SecretKey } from '../../keys/secret-key.ts';
import { freezeApi } from '../../runtime/api.ts';
import { type Bytes, EMPTY_BYTES } from '../../runtime/bytes.ts';
import { readEntropyOption, type SignOptions } from '../../schemes/entropy.ts';
import { HashState } from '../../schemes/hash-state.ts';
import { runSignCall } from '../../schemes/signature-scheme.ts';
import { INTERNAL, Opaque, OpaqueType } from '../../secret/opaque.ts';
import { finishDigest } from './hash.ts';
import { createSignDigestCall, createVerifyCall, schnorrDriver } from './signature-scheme.ts';

const STREAM = new OpaqueType<HashState>('MessageStream', 1, 'createSign or createVerify');

class MessageStream extends Opaque {
  /** @internal */
  constructor() {
    super(INTERNAL, STREAM, new HashState(native.absorb));
  }

  /**
   * Adds the next piece of the message.
   *
   * @param bytes - The bytes to hash.
   * @returns This object.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @throws `ERR_INVALID_STATE` if the object has finished.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const signer = schnorr.createSign().update(Uint8Array.of(1)).update(Uint8Array.of(2));
   * console.log(signer.sign(schnorr.keygen().secretKey).length); // 64
   * ```
   */
  update(bytes: Uint8Array): this {
    STREAM.read(this).update(bytes);
    return this;
  }
}

export class Signer extends MessageStream {
  /**
   * What `schnorr.sign` returns for the whole message. Ends the stream, unless it throws.
   *
   * @param secretKey - A secret key of this kind.
   * @param options - `extraEntropy`.
   * @returns The 64-byte signature.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @throws `ERR_INVALID_STATE` if the object has finished.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const signer = schnorr.createSign().update(Uint8Array.of(1)).update(Uint8Array.of(2));
   * console.log(signer.sign(schnorr.keygen().secretKey).length); // 64
   * ```
   */
  sign(secretKey: SecretKey<'schnorr'>, options?: SignOptions): Bytes {
    const extraEntropy = readEntropyOption(options);
    const stream = STREAM.read(this);
    const key = readLiveKey('schnorr', secretKey);
    return runSignCall(extraEntropy, (entropy) =>
      createSignDigestCall(key, stream.finish(finishDigest), entropy),
    );
  }
}

export class Verifier extends MessageStream {
  /**
   * What `schnorr.verify` returns for the whole message. Ends the stream, unless it throws.
   *
   * @param signature - The 64-byte signature.
   * @param publicKey - The public key.
   * @returns Whether the signature is valid.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @throws `ERR_INVALID_STATE` if the object has finished.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const message = new TextEncoder().encode('hello');
   * const verifier = schnorr.createVerify().update(message);
   * console.log(verifier.verify(schnorr.sign(message, secretKey), publicKey)); // true
   * ```
   */
  verify(signature: Uint8Array, publicKey: VerifyingKey<'schnorr'>): boolean {
    const stream = STREAM.read(this);
    const claim = schnorrDriver.readClaim(signature, EMPTY_BYTES, publicKey);
    const digest = stream.finish(finishDigest);
    return !!claim && !!runCall(createVerifyCall(claim, digest));
  }
}

for (const type of [MessageStream, Signer, Verifier]) freezeApi(type);
