/** Randomness from the system. */
import { getBlankPattern } from './blank.ts';
import type { Bytes } from './bytes.ts';
import { fail } from './errors.ts';

const ADVICE = 'pass a seed of random bytes, or your own bytes as extraEntropy or to Scalar.reduce';

/** Fills 16 to 65,536 bytes. */
export function fillRandom(bytes: Bytes, advice = ADVICE): Bytes {
  if (!globalThis.crypto?.getRandomValues?.(bytes)) {
    fail('ERR_BACKEND', `there is no crypto.getRandomValues here: ${advice}`);
  }
  const pattern = getBlankPattern(bytes);
  if (pattern) fail('ERR_BACKEND', `crypto.getRandomValues returned only ${pattern}: ${advice}`);
  return bytes;
}

/** The caller wipes them. */
export const randomBytes = (length: number): Bytes => fillRandom(new Uint8Array(length));

/** `getRandomValues` rejects a resizable buffer. This one holds 128 seeds of any curve. */
let randomBuffer: ArrayBuffer | undefined;

/** Wipes the bytes when `use` returns. `use` must not call this function. */
export function withRandomBytes<T>(length: number, use: (bytes: Bytes) => T, advice?: string): T {
  randomBuffer ??= new ArrayBuffer(128 * 66);
  const bytes = new Uint8Array(randomBuffer, 0, length);
  try {
    return use(fillRandom(bytes, advice));
  } finally {
    bytes.fill(0);
  }
}
