/** Passing an input through a coder to an output. */
import type { Coder, CoderOutput } from '../protocols/coder.ts';
import { withScopeAsync } from '../secret/scope.ts';
import type { Input } from './input.ts';
import { MAX_CHUNK_BYTES, type WriteChunks } from './io.ts';

/** A chunk can complete a record that the previous chunk began, and each record gains a tag. */
const OUTPUT_BUFFER_BYTES = 2 * MAX_CHUNK_BYTES;

export async function collectOutput(output: CoderOutput): Promise<Uint8Array[]> {
  const chunks: Uint8Array[] = [];
  for (const item of output) {
    if (item instanceof Promise) await item;
    else chunks.push(item);
  }
  return chunks;
}

/**
 * Reading, the cipher and writing run concurrently, each on its own chunk. The final record is
 * written only after the input has ended without an error, so a partial ciphertext never opens.
 */
export const transformInput = (input: Input, coder: Coder, write: WriteChunks): Promise<void> =>
  withScopeAsync(async (scope) => {
    const buffers = [0, 1].map(() => scope.adopt(new Uint8Array(OUTPUT_BUFFER_BYTES)));
    let offset = 0;
    function allocate(length: number): Uint8Array {
      offset += length;
      return (buffers[0] as Uint8Array).subarray(offset - length, offset);
    }
    let pendingWrite = Promise.resolve();
    async function writeOutput(output: CoderOutput): Promise<void> {
      const chunks = await collectOutput(output);
      await pendingWrite;
      pendingWrite = write(chunks);
      pendingWrite.catch((error) => input.cancelRead(error));
      buffers.reverse();
      offset = 0;
    }
    try {
      if (coder.prefix) await write([coder.prefix]);
      for await (const chunk of input.readChunks())
        await writeOutput(coder.update(chunk, allocate));
      await writeOutput(coder.finish(allocate));
      await pendingWrite;
    } finally {
      await pendingWrite.catch(() => {});
      coder.wipe();
    }
  });
