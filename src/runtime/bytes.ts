/**
 * Inspecting, copying and wiping bytes. A subclass or a proxy can override its properties, so these call the
 * engine's own getters, which also know arrays from other realms.
 */
import { fail } from './errors.ts';

function getIntrinsicGetter<T>(key: PropertyKey): (this: unknown) => T {
  const typedArray: object = Object.getPrototypeOf(Uint8Array.prototype);
  return Object.getOwnPropertyDescriptor(typedArray, key)?.get as () => T;
}

const getKind = getIntrinsicGetter<string | undefined>(Symbol.toStringTag);
const getLength = getIntrinsicGetter<number>('length');
const getBuffer = getIntrinsicGetter<ArrayBuffer>('buffer');
const getOffset = getIntrinsicGetter<number>('byteOffset');

/** A fresh array that shares its memory with nothing. */
export type Bytes = Uint8Array<ArrayBuffer>;

export const EMPTY_BYTES: Uint8Array = new Uint8Array(0);

export const isBytes = (value: unknown): value is Uint8Array =>
  getKind.call(value) === 'Uint8Array';

export const getByteLength = (bytes: Uint8Array): number => getLength.call(bytes);

export const getArrayBuffer = (bytes: Uint8Array): ArrayBufferLike => getBuffer.call(bytes);

export const getByteOffset = (bytes: Uint8Array): number => getOffset.call(bytes);

export const createView = (bytes: Uint8Array, start: number, length: number): Uint8Array =>
  new Uint8Array(getBuffer.call(bytes), getOffset.call(bytes) + start, length);

export const CLEARED_BYTES = 320;
const ZEROS = /* @__PURE__ */ new Uint8Array(CLEARED_BYTES);
const SINK = /* @__PURE__ */ new Uint8Array(CLEARED_BYTES);

/**
 * Follows a copy of a secret. An engine copies through vector registers, which it may later save to
 * its stack, where nobody wipes them. This copy takes as many of them as any does. With
 * `target`, it also wipes the first `CLEARED_BYTES` of that array.
 */
export function clearRegisters(target: Uint8Array = SINK): void {
  target.set(ZEROS);
}

/** Returns the result of `allocate`, or throws a coded error if the engine is out of memory. */
export function withAllocationCheck<T>(length: number, allocate: () => T): T {
  try {
    return allocate();
  } catch (error) {
    // A regular expression would throw its own error if `error` is a stack overflow.
    const message = String(error).toLowerCase();
    if (!message.includes('allocation failed') && !message.includes('out of memory')) throw error;
    return fail('ERR_BACKEND', `out of memory: ${length} bytes could not be allocated`);
  }
}

export function copyBytes(bytes: Uint8Array): Bytes {
  const copy = withAllocationCheck(getByteLength(bytes), () => new Uint8Array(bytes));
  clearRegisters();
  return copy;
}

/** `set`, for a `target` that may be a caller's subclass. */
export function setBytes(target: Uint8Array, source: Uint8Array): void {
  Uint8Array.prototype.set.call(target, source);
}

/** `set`, for what may be secret. */
export function copySecret(target: Uint8Array, source: Uint8Array, offset = 0): void {
  target.set(source, offset);
  clearRegisters();
}

/** V8 keeps a short array in its heap, where the collector leaves old copies that nobody can wipe. */
export const allocateOffHeap = (length: number): Bytes =>
  new Uint8Array(withAllocationCheck(length, () => new ArrayBuffer(length)));

/** Throws if `bytes` is longer than `maxLength`: another thread can grow a shared buffer at any time. */
export function writeBounded(
  target: Uint8Array,
  offset: number,
  maxLength: number,
  bytes: Uint8Array,
): void {
  try {
    target.set(bytes, offset);
    if (getByteLength(bytes) <= maxLength) return;
  } catch (error) {
    if (getByteLength(bytes) <= maxLength) throw error;
  }
  target.fill(0, offset);
  rejectGrowth();
}

/** `writeBounded`, for bytes that may be secret. */
export function copyBounded(
  target: Uint8Array,
  offset: number,
  maxLength: number,
  bytes: Uint8Array,
): void {
  writeBounded(target, offset, maxLength, bytes);
  clearRegisters();
}

/** The library's own bytes, one after another. They may be secret. */
export function concatBytes(...parts: readonly Uint8Array[]): Bytes {
  const result = allocateOffHeap(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    result.set(part, offset);
    offset += part.length;
  }
  clearRegisters();
  return result;
}

/** Returns a view of each `size` bytes. */
export function splitBytes(bytes: Uint8Array, size: number): Uint8Array[] {
  const parts: Uint8Array[] = [];
  for (let end = size; end <= bytes.length; end += size)
    parts.push(bytes.subarray(end - size, end));
  return parts;
}

/** In a time that depends on their lengths alone. */
export const areEqual = (a: Uint8Array, b: Uint8Array): boolean =>
  !a.reduce((sum, byte, i) => sum | (byte ^ (b[i] as number)), a.length ^ b.length);

export const rejectGrowth = (): never =>
  fail('ERR_INVALID_ARGUMENT', 'an argument grew while the call was reading it');
