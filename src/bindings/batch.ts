/** Runs lists of calls synchronously, as the records of few native calls. */

import { CALL_BUFFER_BYTES, HEADER_BYTES } from '../generated/constants.ts';
import { type Bytes, clearRegisters, isBytes } from '../runtime/bytes.ts';
import type { Call } from './call.ts';
import { getLayout } from './layout.ts';
import { runCall, wipeRecords } from './run.ts';

/** A multiple of every back end's lane count, whose records fit in the cache. */
export const CHUNK_SIZE = 128;
/** No back end runs fewer items in lanes, so single calls are faster for a shorter list. */
export const MIN_LANE_ITEMS = 4;

/** Maps `items` one chunk at a time, which bounds temporary memory. Wipes the results on an error. */
export function mapChunks<T, R>(
  items: readonly T[],
  mapChunk: (chunk: T[], firstIndex: number) => R[],
  chunkSize = CHUNK_SIZE,
): R[] {
  const results: R[] = [];
  try {
    for (let first = 0; first < items.length; first += chunkSize) {
      for (const result of mapChunk(items.slice(first, first + chunkSize), first))
        results.push(result);
    }
    return results;
  } catch (error) {
    for (const result of results) if (isBytes(result)) result.fill(0);
    throw error;
  }
}

/**
 * `runCall` for each call, with null for a missing one. Successive calls of one operation share a
 * native call while their layouts match. The caller bounds the count, usually with `mapChunks`.
 */
export function runBatch(calls: readonly (Call | undefined)[]): (Bytes | null)[] {
  if (calls.length === 1) return [calls[0] ? runCall(calls[0]) : null];
  const results: (Bytes | null)[] = calls.map(() => null);
  const pending = [...calls];
  try {
    for (let first = 0; first < calls.length; first++) {
      const call = pending[first];
      if (!call) continue;
      const { backend } = call.nativeModule.load();
      const layout = getLayout(call);
      const capacity = Math.floor((CALL_BUFFER_BYTES - HEADER_BYTES) / layout.stride);
      const indices: number[] = [];
      try {
        for (let i = first; i < calls.length && indices.length < capacity; i++) {
          const next = pending[i];
          if (next?.shape !== call.shape) continue;
          if (i > first && !layout.matches(next)) break;
          pending[i] = undefined;
          layout.write(backend.buffer, indices.push(i) - 1, next);
        }
        layout.writeHeader(backend.words, indices.length, backend.index);
        backend.run(layout.external);
        for (let record = 0; record < indices.length; record++) {
          const i = indices[record] as number;
          results[i] = layout.read(backend.buffer, record, calls[i] as Call);
          clearRegisters();
        }
      } finally {
        wipeRecords(backend, layout, indices.length);
      }
    }
    return results;
  } catch (error) {
    for (const result of results) result?.fill(0);
    throw error;
  }
}

/** Scratch space for the buckets of a sum: a constant part, and a part for each term. */
const SUM_SCRATCH_BYTES = 2 ** 18;
const TERM_SCRATCH_BYTES = 16;

/** Runs `count` > 0 terms of a summing operation as one native call, which has one output. */
export function runSum(count: number, createTerm: (index: number) => Call): Bytes | null {
  const firstTerm = createTerm(0);
  const layout = getLayout(firstTerm);
  const size = layout.getOffset(count) + SUM_SCRATCH_BYTES + TERM_SCRATCH_BYTES * count;
  let { backend } = firstTerm.nativeModule.load();
  if (size > CALL_BUFFER_BYTES) backend = backend.createLarger(size);
  try {
    layout.writeHeader(backend.words, count, backend.index);
    for (let i = 0; i < count; i++) layout.write(backend.buffer, i, createTerm(i));
    backend.run(layout.external);
    return layout.read(backend.buffer, 0, firstTerm);
  } finally {
    wipeRecords(backend, layout, count);
  }
}
