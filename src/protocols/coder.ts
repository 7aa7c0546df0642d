/** A transformation of a byte stream, which `createCoderStream` and the command both drive. */
import { OpaqueType } from '../secret/opaque.ts';

/** The plaintext length of each chunk but the last, in sealed streams and in age files. */
export const CHUNK_BYTES = 65536;

/** The driver consumes each array, and awaits each promise, before it requests the next item. */
export type CoderOutput = Iterable<Uint8Array | Promise<void>>;

/** Returns the array that receives an output of `length` bytes. */
export type Allocate = (length: number) => Uint8Array;

export interface Coder {
  /** The output that precedes any input. */
  readonly prefix?: Uint8Array;
  /** `chunk` must stay valid until the result is exhausted. */
  update(chunk: Uint8Array, allocate?: Allocate): CoderOutput;
  finish(allocate?: Allocate): CoderOutput;
  wipe(): void;
}

/** The command takes a stream's coder, so that it can reuse its own buffers. */
export const CODER: OpaqueType<Coder> = /* @__PURE__ */ new OpaqueType('TransformStream', 2);
