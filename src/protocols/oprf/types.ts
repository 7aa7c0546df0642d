/** The public types of the three modes. */
import type { KeyFunctions, KeyPair } from '../../keys/key-functions.ts';
import type { SecretKey } from '../../keys/secret-key.ts';
import type { Bytes } from '../../runtime/bytes.ts';
import type { OpaqueSecret } from '../../secret/opaque.ts';
import type { Mode } from './suite.ts';

export interface InfoOptions {
  /** Public text or bytes that the output also depends on. Client and server must pass the same value. */
  readonly info?: string | Uint8Array | undefined;
}

export interface ProofOptions {
  /** The server's public key, from a source that every client shares. */
  readonly publicKey: Uint8Array;
}

type BlindOptions<M> = M extends 'oprf'
  ? []
  : [options: M extends 'poprf' ? ProofOptions & InfoOptions : ProofOptions];
type ServerOptions<M> = M extends 'poprf' ? [options?: InfoOptions] : [];

/** `evaluated` is 32 bytes for each input. `proof` is 64 bytes in total, and absent in `oprf`. */
export type OprfResponse<M extends Mode, Evaluated, Proof = Bytes> = M extends 'oprf'
  ? { readonly evaluated: Evaluated }
  : { readonly evaluated: Evaluated; readonly proof: Proof };

/** Holds the inputs and their blinds. It is opaque, like a secret key. */
export interface OprfRequest<M extends Mode, Output = Bytes, Evaluated = Uint8Array>
  extends OpaqueSecret {
  /** The message for the server: 32 bytes for each input, which reveal nothing about it. */
  readonly blinded: Output;
  /**
   * Verifies the response, in the modes that have a proof, and removes the blinds.
   *
   * @param response - The server's response to `blinded`.
   * @returns 64 bytes for each input.
   * @throws `ERR_INVALID_POINT` or `ERR_INVALID_PROOF` if the response is invalid, or
   * `ERR_INVALID_STATE` if this request was destroyed.
   * @example
   * ```ts
   * import { voprf } from 'curve9767/oprf';
   * const { secretKey, publicKey } = voprf.keygen();
   * const message = new TextEncoder().encode('hello');
   * using request = voprf.blind(message, { publicKey });
   * console.log(request.finalize(voprf.blindEvaluate(secretKey, request.blinded)).length); // 64
   * ```
   */
  finalize(response: OprfResponse<M, Evaluated, Uint8Array>): Output;
}

export interface Oprf<M extends Mode> extends KeyFunctions<M> {
  /**
   * Derives a key pair, as `DeriveKeyPair` in RFC 9497 does.
   *
   * @param seed - 32 random bytes.
   * @param info - A public name for the key, of up to 65,534 bytes.
   * @returns The key pair for `seed`, `info` and this mode.
   * @throws `ERR_INVALID_KEY` if `seed` is all zeros, all 0xff or an exported key, or
   * `ERR_INVALID_ARGUMENT` if a length is invalid.
   * @example
   * ```ts
   * import { voprf } from 'curve9767/oprf';
   * const seed = crypto.getRandomValues(new Uint8Array(32));
   * console.log(voprf.deriveKeyPair(seed, 'tokens').secretKey.kind); // voprf
   * ```
   */
  deriveKeyPair(seed: Uint8Array, info?: string | Uint8Array): KeyPair<M>;
  /**
   * Blinds an input, on the client.
   *
   * @param input - Up to 65,534 bytes.
   * @param options - The server's `publicKey` in `voprf` and `poprf`, and `info` in `poprf`.
   * @returns A request, whose `blinded` is the argument of `blindEvaluate`.
   * @throws `ERR_INVALID_ARGUMENT` if a limit is exceeded, `ERR_INVALID_POINT` if `publicKey` is
   * invalid, or `ERR_INVALID_KEY` if `info` cancels it.
   * @example
   * ```ts
   * import { voprf } from 'curve9767/oprf';
   * const { secretKey, publicKey } = voprf.keygen();
   * const message = new TextEncoder().encode('hello');
   * using request = voprf.blind(message, { publicKey });
   * console.log(request.blinded.length); // 32
   * ```
   */
  blind(input: Uint8Array, ...options: BlindOptions<M>): OprfRequest<M>;
  /**
   * Blinds a batch of inputs, on the client.
   *
   * @param inputs - 1 to 65,535 inputs, each of up to 65,534 bytes.
   * @param options - The server's `publicKey` in `voprf` and `poprf`, and `info` in `poprf`.
   * @returns A request, whose `blinded` is the argument of `blindEvaluateMany`.
   * @throws `ERR_INVALID_ARGUMENT` if a limit is exceeded, `ERR_INVALID_POINT` if `publicKey` is
   * invalid, or `ERR_INVALID_KEY` if `info` cancels it.
   * @example
   * ```ts
   * import { voprf } from 'curve9767/oprf';
   * const { secretKey, publicKey } = voprf.keygen();
   * const message = new TextEncoder().encode('hello');
   * using request = voprf.blindMany([message, message], { publicKey });
   * console.log(request.blinded.length); // 2
   * ```
   */
  blindMany(
    inputs: readonly Uint8Array[],
    ...options: BlindOptions<M>
  ): OprfRequest<M, Bytes[], readonly Uint8Array[]>;
  /**
   * Evaluates a blinded element, on the server.
   *
   * @param secretKey - The server's key.
   * @param blinded - The `blinded` of a request from `blind`.
   * @param options - `info`, in `poprf` only.
   * @returns The response for `finalize`.
   * @throws `ERR_INVALID_POINT` if `blinded` is not a non-identity point, `ERR_INVALID_KEY` if
   * `secretKey` is of another mode or `info` cancels it, or `ERR_KEY_DESTROYED` if it was destroyed.
   * @example
   * ```ts
   * import { voprf } from 'curve9767/oprf';
   * const { secretKey, publicKey } = voprf.keygen();
   * const message = new TextEncoder().encode('hello');
   * using request = voprf.blind(message, { publicKey });
   * const { evaluated, proof } = voprf.blindEvaluate(secretKey, request.blinded);
   * console.log(evaluated.length, proof.length); // 32 64
   * ```
   */
  blindEvaluate(
    secretKey: SecretKey<M>,
    blinded: Uint8Array,
    ...options: ServerOptions<M>
  ): OprfResponse<M, Bytes>;
  /**
   * Evaluates a batch of blinded elements with one proof, on the server.
   *
   * @param secretKey - The server's key.
   * @param blinded - The `blinded` of a request from `blindMany`.
   * @param options - `info`, in `poprf` only.
   * @returns The response for `finalize`.
   * @throws The errors of `blindEvaluate`. One invalid element fails the whole batch.
   * @example
   * ```ts
   * import { voprf } from 'curve9767/oprf';
   * const { secretKey, publicKey } = voprf.keygen();
   * const message = new TextEncoder().encode('hello');
   * using request = voprf.blindMany([message, message], { publicKey });
   * console.log(request.finalize(voprf.blindEvaluateMany(secretKey, request.blinded)).length); // 2
   * ```
   */
  blindEvaluateMany(
    secretKey: SecretKey<M>,
    blinded: readonly Uint8Array[],
    ...options: ServerOptions<M>
  ): OprfResponse<M, Bytes[]>;
  /**
   * Asynchronous `blindEvaluate`. Concurrent calls share a batch, and each has its own proof.
   *
   * @param secretKey - The server's key.
   * @param blinded - The `blinded` of a request from `blind`.
   * @param options - `info`, in `poprf` only.
   * @returns The response for `finalize`.
   * @throws The errors of `blindEvaluate`, as rejections.
   * @example
   * ```ts
   * import { voprf } from 'curve9767/oprf';
   * const { secretKey, publicKey } = voprf.keygen();
   * const message = new TextEncoder().encode('hello');
   * using request = voprf.blind(message, { publicKey });
   * const response = await voprf.blindEvaluateAsync(secretKey, request.blinded);
   * console.log(request.finalize(response).length); // 64
   * ```
   */
  blindEvaluateAsync(
    secretKey: SecretKey<M>,
    blinded: Uint8Array,
    ...options: ServerOptions<M>
  ): Promise<OprfResponse<M, Bytes>>;
  /**
   * Evaluates the function directly, on a server that knows the input.
   *
   * @param secretKey - The server's key.
   * @param input - Up to 65,534 bytes.
   * @param options - `info`, in `poprf` only.
   * @returns The 64 bytes that `finalize` returns for `input`.
   * @throws `ERR_INVALID_ARGUMENT` if `input` or `info` is too long, `ERR_INVALID_KEY` if
   * `secretKey` is of another mode or `info` cancels it, or `ERR_KEY_DESTROYED` if it was destroyed.
   * @example
   * ```ts
   * import { poprf } from 'curve9767/oprf';
   * const message = new TextEncoder().encode('hello');
   * console.log(poprf.evaluate(poprf.keygen().secretKey, message, { info: 'monday' }).length); // 64
   * ```
   */
  evaluate(secretKey: SecretKey<M>, input: Uint8Array, ...options: ServerOptions<M>): Bytes;
}
