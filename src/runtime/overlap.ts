/** Determines whether arrays share memory, with another thread or with each other. */
import { getArrayBuffer, getByteOffset } from './bytes.ts';

/** This getter throws for a `SharedArrayBuffer` of any realm, whatever its prototype is. */
const getUnsharedLength = /* @__PURE__ */ (() =>
  Object.getOwnPropertyDescriptor(ArrayBuffer.prototype, 'byteLength')?.get as () => number)();

export function isShared(bytes: Uint8Array): boolean {
  const buffer = getArrayBuffer(bytes);
  try {
    getUnsharedLength.call(buffer);
    return false;
  } catch (error) {
    if (error instanceof TypeError) return true;
    throw error;
  }
}

/**
 * Returns the offset of `bytes` from the start of `base`, or undefined if they are in different
 * memory. Any two `SharedArrayBuffer` objects may be the same memory.
 */
export function getAliasOffset(bytes: Uint8Array, base: Uint8Array): number | undefined {
  const mayAlias =
    getArrayBuffer(bytes) === getArrayBuffer(base) || (isShared(base) && isShared(bytes));
  return mayAlias ? getByteOffset(bytes) - getByteOffset(base) : undefined;
}
