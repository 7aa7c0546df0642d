/**
 * Access to the Node stream behind `Duplex.toWeb`. That adapter has no flush: `write()` resolves with
 * up to 64 KiB still in the process, and `close()` sends a FIN, which also ends the peer's write
 * direction unless the peer set `allowHalfOpen`. Only the stream itself can flush and stay open.
 */
import type { Duplex } from 'node:stream';
import { EMPTY_BYTES } from '../../runtime/bytes.ts';

export type NodeStream = Duplex;

/**
 * Calls `writer.write(chunk)`, and passes `onFound` the Node stream that receives `chunk`, if any.
 * The adapter does not expose its stream, so `Duplex.prototype.write` is wrapped for the duration of
 * this synchronous call. `writer` must have no pending write.
 */
export function writeAndFindNodeStream(
  writer: WritableStreamDefaultWriter<Uint8Array>,
  chunk: Uint8Array,
  onFound: (stream: NodeStream) => void,
): Promise<void> {
  const prototype = globalThis.process?.getBuiltinModule?.('node:stream')?.Duplex.prototype;
  if (!prototype) return writer.write(chunk);
  const { write } = prototype;
  Reflect.set(prototype, 'write', function (this: NodeStream, ...args: unknown[]): unknown {
    if (args[0] === chunk) onFound(this);
    return Reflect.apply(write, this, args);
  });
  try {
    return writer.write(chunk);
  } finally {
    Reflect.set(prototype, 'write', write);
  }
}

/** Resolves once `stream` has passed all buffered bytes to the operating system. */
export function flushNodeStream(stream: NodeStream): Promise<void> {
  return new Promise((resolve, reject) => {
    if (stream.writableLength === 0) resolve();
    else stream.write(EMPTY_BYTES, (error) => (error ? reject(error) : resolve()));
  });
}

/**
 * Resolves after the event loop has polled for input. A process that exits with unread input in
 * the kernel resets its connection, and the reset discards output that is not yet transmitted.
 */
export function waitForInputPoll(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
}
