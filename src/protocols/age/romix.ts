/** scrypt's memory-hard step in WebAssembly, in time slices. wasm/scrypt/romix.c implements it. */
import type { WasmFile } from '../../bindings/backend.ts';
import { unpackModule } from '../../bindings/embedding.ts';
import { runInTimeSlice } from '../../bindings/slices.ts';
import { wipeEngineStack } from '../../bindings/stack-wipe.ts';
import embeddedFile from '../../generated/wasm-scrypt.ts';
import { copySecret } from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';

interface Exports {
  readonly memory: WebAssembly.Memory;
  runSteps(address: number, cost: number, start: number, end: number): void;
}

export const BLOCK_BYTES = 1024;
const PAGE_BYTES = 65536;
/** Each takes about a millisecond. */
const STEPS_PER_JOB = 1024;
const WIPED_BYTES_PER_JOB = 2 ** 22;
/** The first word of ROMix's output at a cost of 4, for the block whose byte i is i mod 251. */
const SELF_TEST_COST = 4;
const SELF_TEST_WORD = 0x7e13bf;

let compiledModule: WebAssembly.Module | undefined;

function instantiate(blockCount: number): [exports: Exports, address: number] {
  try {
    const file = embeddedFile as WasmFile;
    compiledModule ??=
      typeof file === 'string' ? new WebAssembly.Module(unpackModule(file)) : file();
    const exports = new WebAssembly.Instance(compiledModule).exports as unknown as Exports;
    const pageCount = Math.ceil((blockCount * BLOCK_BYTES) / PAGE_BYTES);
    return [exports, PAGE_BYTES * exports.memory.grow(pageCount)];
  } catch (error) {
    return fail('ERR_BACKEND', `scrypt cannot run with ${blockCount} KiB of memory: ${error}`);
  }
}

/**
 * Replaces `block` with its ROMix. Memory never shrinks, so each call has its own instance, which
 * is wiped and left to the garbage collector.
 */
export async function runRomix(block: Uint8Array, cost: number): Promise<void> {
  const [{ memory, runSteps }, address] = instantiate(Math.max(cost, SELF_TEST_COST) + 2);
  const bytes = new Uint8Array(memory.buffer);
  // A file that was encrypted by a miscompiled module could not be decrypted elsewhere.
  for (let i = 0; i < BLOCK_BYTES; i++) bytes[address + i] = i % 251;
  runSteps(address, SELF_TEST_COST, 0, 2 * SELF_TEST_COST);
  const word = new DataView(memory.buffer).getUint32(address + SELF_TEST_COST * BLOCK_BYTES, true);
  if (word !== SELF_TEST_WORD) fail('ERR_BACKEND', 'this engine fails the self-test of scrypt');
  try {
    copySecret(bytes, block, address);
    for (let start = 0; start < 2 * cost; start += STEPS_PER_JOB) {
      await runInTimeSlice(() => {
        runSteps(address, cost, start, Math.min(start + STEPS_PER_JOB, 2 * cost));
        wipeEngineStack();
      });
    }
    copySecret(block, bytes.subarray(address + cost * BLOCK_BYTES).subarray(0, BLOCK_BYTES));
  } finally {
    for (let start = 0; start < bytes.length; start += WIPED_BYTES_PER_JOB)
      await runInTimeSlice(() => bytes.fill(0, start, start + WIPED_BYTES_PER_JOB));
  }
}
