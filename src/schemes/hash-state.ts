/** Incremental hashing over a native operation that returns the next state. */
import type { Operation } from '../bindings/operation.ts';
import { MAX_CALL_BYTES, readBytes } from '../runtime/byte-arguments.ts';
import { createView, getByteLength } from '../runtime/bytes.ts';
import { fail } from '../runtime/errors.ts';
import { SecretScope } from '../secret/scope.ts';

type Absorb = Operation<{ state: Uint8Array; message: Uint8Array }>;

export class HashState {
  readonly #scope = new SecretScope();
  readonly #absorb: Absorb;
  readonly #state: Uint8Array;

  constructor(absorb: Absorb) {
    this.#absorb = absorb;
    this.#state = this.#scope.allocate(absorb.shape.outputLength);
  }

  #getLiveState(): Uint8Array {
    if (this.#scope.isWiped) fail('ERR_INVALID_STATE', 'this object has finished: create another');
    return this.#state;
  }

  /** Absorbs `bytes`, in pieces that fit in one native call. */
  update(bytes: Uint8Array): this {
    const state = this.#getLiveState();
    const length = getByteLength(readBytes(bytes, 'bytes'));
    for (let offset = 0; offset < length; offset += MAX_CALL_BYTES) {
      const pieceLength = Math.min(MAX_CALL_BYTES, length - offset);
      const message = pieceLength < length ? createView(bytes, offset, pieceLength) : bytes;
      this.#absorb.call({ state, message }, state);
    }
    return this;
  }

  /** Returns what `finalize` computes from the state, which is then wiped. */
  finish<T>(finalize: (state: Uint8Array) => T): T {
    const result = finalize(this.#getLiveState());
    this.#scope.wipe();
    return result;
  }
}
