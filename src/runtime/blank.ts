/** Blank memory, which is never a secret: zeros when unfilled or wiped, and 0xff in erased flash. */
import { fail } from './errors.ts';

/** Returns the name of the fill pattern if `bytes` is blank. Constant-time otherwise. */
export function getBlankPattern(bytes: Uint8Array): string | undefined {
  let anyBits = 0;
  let allBits = 255;
  for (let i = 0, { length } = bytes; i < length; i++) {
    const byte = bytes[i] as number;
    anyBits |= byte;
    allBits &= byte;
  }
  return anyBits === 0 ? 'zeros' : allBits === 255 ? '0xff' : undefined;
}

export function rejectBlank(secret: Uint8Array, name: string, expected: string): never {
  const cause = 'it is uninitialised, wiped or erased, or its generator failed';
  return fail(
    'ERR_INVALID_KEY',
    `${name} must be ${expected}, but is all ${getBlankPattern(secret)}: ${cause}`,
  );
}

/** `getName` is called only on failure, so that a batch does not format a name for each item. */
export function checkNotBlank(
  secret: Uint8Array,
  getName: () => string,
  expected = 'random',
): void {
  if (getBlankPattern(secret)) rejectBlank(secret, getName(), expected);
}
