/** Reading from and writing to a file descriptor, which may be non-blocking. */
import * as fs from 'node:fs';
import { Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { SecretScope } from '../secret/scope.ts';

export const MAX_CHUNK_BYTES = 2 ** 20;
const RETRY_MILLISECONDS = 1;

/** Writes all of `chunks`. Calls must not overlap. */
export type WriteChunks = (chunks: readonly Uint8Array[]) => Promise<void>;

const read = promisify(fs.read);
const writev = promisify(fs.writev);

/** Returns a rejection handler that converts a system error with one of `codes` to undefined. */
export const ignoreCodes =
  (...codes: string[]) =>
  (error: NodeJS.ErrnoException): undefined => {
    if (!codes.includes(error.code ?? '')) throw error;
  };

const ignoreWouldBlock = ignoreCodes('EAGAIN');

async function readChunk(descriptor: number, buffer: Buffer): Promise<Uint8Array> {
  for (;;) {
    const result = await read(descriptor, buffer, 0, buffer.length, null).catch(ignoreWouldBlock);
    if (result) return buffer.subarray(0, result.bytesRead);
    await setTimeout(RETRY_MILLISECONDS);
  }
}

/**
 * Yields chunks from the current offset, each valid until the next is requested. A pending read
 * cannot be cancelled and delays exit, so set `readAhead` only if reads cannot block indefinitely.
 */
export async function* readDescriptor(
  descriptor: number,
  readAhead: boolean,
): AsyncGenerator<Uint8Array> {
  const scope = new SecretScope();
  const buffers = [0, 1].map(() => scope.adopt(Buffer.allocUnsafeSlow(MAX_CHUNK_BYTES)));
  const readNextChunk = () => readChunk(descriptor, buffers.reverse()[0] as Buffer);
  let pendingRead: Promise<Uint8Array> | undefined;
  try {
    for (;;) {
      const chunk = await (pendingRead ?? readNextChunk());
      if (!chunk.length) return;
      pendingRead = readAhead ? readNextChunk() : undefined;
      pendingRead?.catch(() => {}); // awaited in the next iteration
      yield chunk;
    }
  } finally {
    await pendingRead?.catch(() => {});
    scope.wipe();
  }
}

export function createStreamWriter(stream: Socket): WriteChunks {
  stream.on('error', () => {}); // the write callback reports the error
  const write = promisify<Uint8Array, void>(stream.write.bind(stream));
  return async (chunks) => {
    for (const chunk of chunks) await write(chunk);
  };
}

/**
 * Writes on the thread pool, so that a pipe drains while the cipher runs. A stream would also set
 * O_NONBLOCK for other processes on the pipe, so one is used only if EAGAIN shows that it is set.
 */
export function createWriter(descriptor: number): WriteChunks {
  const stats = fs.fstatSync(descriptor);
  const isPipe = stats.isFIFO() || stats.isSocket();
  const createPipeWriter = () =>
    createStreamWriter(new Socket({ fd: descriptor, readable: false }));
  // A stream rejects a datagram socket, which would split the output into messages.
  let writeToStream = stats.isSocket() && descriptor === 1 ? createPipeWriter() : undefined;
  return async (chunks) => {
    const remaining = chunks.filter(({ length }) => length);
    while (remaining.length) {
      if (writeToStream) return writeToStream(remaining);
      const result = await writev(descriptor, remaining).catch(ignoreWouldBlock);
      if (result) removePrefix(remaining, result.bytesWritten);
      else if (isPipe) writeToStream = createPipeWriter();
      else await setTimeout(RETRY_MILLISECONDS);
    }
  };
}

function removePrefix(chunks: Uint8Array[], byteCount: number): void {
  while (chunks[0] && byteCount >= chunks[0].length) byteCount -= chunks.shift()?.length ?? 0;
  if (chunks[0]) chunks[0] = chunks[0].subarray(byteCount);
}
