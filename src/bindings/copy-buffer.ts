/**
 * Memory for a synchronous call's copy of long data. New pages cost several times what the copy
 * does, so calls reuse one buffer, which the collector may free once it is idle.
 */
import { allocateOffHeap, type Bytes } from '../runtime/bytes.ts';

let cachedBuffer: WeakRef<Bytes> | undefined;

/** The caller wipes the result before any other call of this function. */
export function borrowCopyBuffer(length: number): Bytes {
  let buffer = cachedBuffer?.deref();
  if (!buffer || buffer.length < length) {
    buffer = allocateOffHeap(length);
    cachedBuffer = new WeakRef(buffer);
  }
  return buffer.subarray(0, length);
}
