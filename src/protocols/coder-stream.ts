/** A `Coder` as a `TransformStream`. */
import type { Bytes } from '../runtime/bytes.ts';
import { CODER, type Coder } from './coder.ts';
import type { BytesTransformStream } from './stream-types.ts';

/**
 * A transformer cannot wait for its reader within one chunk, and would queue all of a long one. So
 * this one is the identity, and the coder runs in a writable in front of it, which can wait.
 */
export function createCoderStream(coder: Coder): BytesTransformStream {
  let output: TransformStreamDefaultController;
  const stream = new TransformStream<Uint8Array, Bytes>({
    start(controller) {
      output = controller;
      if (coder.prefix) output.enqueue(coder.prefix);
    },
  });
  const writer = stream.writable.getWriter();
  let input: WritableStreamDefaultController;
  function abort(error: unknown): never {
    coder.wipe();
    output.error(error);
    throw error;
  }
  const writable = new WritableStream<Uint8Array>({
    start(controller) {
      input = controller;
      // At once, where `abort` would wait for a write that may never be read.
      input.signal.addEventListener('abort', () => output.error(input.signal.reason));
      writer.closed.catch((reason) => {
        coder.wipe();
        input.error(reason);
      });
    },
    async write(chunk) {
      try {
        for (const item of coder.update(chunk)) {
          if (item instanceof Promise) await item;
          else if (item.length) await writer.write(item);
        }
      } catch (error) {
        abort(error);
      }
    },
    async close() {
      const results: Uint8Array[] = [];
      try {
        for (const item of coder.finish()) {
          if (item instanceof Promise) await item;
          else if (item.length) results.push(item);
        }
      } catch (error) {
        abort(error);
      }
      coder.wipe();
      // Throws if `readable` was cancelled. That rejects this close, and must not fail the cancel.
      for (const result of results) output.enqueue(result);
      return writer.close();
    },
  });
  Object.defineProperty(stream, 'writable', { value: writable });
  return CODER.attach(stream, coder) as BytesTransformStream;
}
