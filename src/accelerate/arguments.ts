/** Which arguments a fast path accepts. Every other value goes to the original function. */
import { MAX_CALL_BYTES } from '../runtime/byte-arguments.ts';
import { getByteLength, isBytes } from '../runtime/bytes.ts';

/** The members that the libraries read, and an instance could shadow. */
const MEMBERS = ['length', 'constructor', 'slice', 'subarray', Symbol.iterator];

/** Node's Buffer, or the polyfill that bundles use. */
const isBufferPrototype = (prototype: object): boolean =>
  Object.getPrototypeOf(prototype) === Uint8Array.prototype &&
  Object.hasOwn(prototype.constructor, 'isBuffer');

/**
 * Returns true for a Uint8Array of this realm or a Buffer, of `length` bytes if that is given.
 * The libraries differ in how they treat any other subclass or realm.
 */
export function isPlainBytes(value: unknown, length?: number): value is Uint8Array {
  if (!isBytes(value)) return false;
  const actual = getByteLength(value);
  if (length === undefined ? actual > MAX_CALL_BYTES : actual !== length) return false;
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== Uint8Array.prototype && !(prototype && isBufferPrototype(prototype)))
    return false;
  for (const member of MEMBERS) if (Object.hasOwn(value, member)) return false;
  return actual > 0 || isAttached(value);
}

function isAttached(emptyBytes: Uint8Array): boolean {
  try {
    Uint8Array.prototype.at.call(emptyBytes, 0);
    return true;
  } catch {
    return false;
  }
}

/** Returns true if `options` is absent. noble then reads `context` from an object literal. */
export const hasNoOptions = (options: unknown): boolean =>
  options === undefined && !('context' in Object.prototype);

/** Returns true if `options` is absent, or an object literal with only a boolean `zip215`. */
export function hasOnlyZip215(options: unknown): boolean {
  if (typeof options !== 'object' || !options) return hasNoOptions(options);
  return (
    Object.getPrototypeOf(options) === Object.prototype &&
    Reflect.ownKeys(options).length === 1 &&
    typeof Object.getOwnPropertyDescriptor(options, 'zip215')?.value === 'boolean' &&
    !('context' in options)
  );
}
