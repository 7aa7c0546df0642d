/**
 * Stream types for programs that load both the DOM library and Node's types. The two declare BYOB
 * readers differently, so neither `ReadableStream` is assignable to the other.
 */
import type { Bytes } from '../runtime/bytes.ts';

/** A pair of byte streams, as declared by either the DOM library or `node:stream/web`. */
export interface DuplexLike {
  readonly readable: Pick<ReadableStream, 'locked' | 'cancel'> & {
    getReader(): ReadableStreamDefaultReader<Uint8Array>;
  };
  readonly writable: WritableStream<Uint8Array>;
}

/** Has no `undefined` result, which TypeScript would add to the inferred chunk type. */
type InferenceReader = Omit<ReadableStreamDefaultReader<Bytes>, 'read'> & {
  read(): Promise<{ done: false; value: Bytes }>;
};

/**
 * A `ReadableStream` that is also assignable to that of `node:stream/web`. It repeats all three
 * overloads of `getReader` without a BYOB reader, because TypeScript infers the chunk type from them.
 * Calls still resolve to the standard overloads, which come first.
 */
export type BytesReadableStream = ReadableStream<Bytes> & {
  getReader(options: { mode: 'byob' }): never;
  getReader(): InferenceReader;
  getReader(options?: object): InferenceReader;
  pipeThrough<Output>(transform: { readable: Output; writable: WritableStream<Bytes> }): Output;
  tee(): [BytesReadableStream, BytesReadableStream];
};

/** A `TransformStream` that the DOM's and Node's `pipeThrough` both accept. */
export interface BytesTransformStream extends TransformStream<Uint8Array, Bytes> {
  readonly readable: BytesReadableStream;
}
