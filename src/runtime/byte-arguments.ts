/** Validating arguments that are bytes. */
import { type Bytes, copyBounded, EMPTY_BYTES, getByteLength, isBytes } from './bytes.ts';
import { describeType, formatName, rejectArgument } from './errors.ts';

/** For an argument that is not bare bytes, if its name says that it is a public key. */
export const getKeyAdvice = (name: string): string =>
  /publicKey/i.test(name) ? ': if it is in another form, importPublicKey returns its bytes' : '';

export function readBytes(value: unknown, name: string, index?: number): Uint8Array {
  if (!isBytes(value)) {
    const advice = ': encode text with new TextEncoder().encode(), or hex with hexToBytes()';
    const actual =
      describeType(value) + (getKeyAdvice(name) || (typeof value === 'string' ? advice : ''));
    return rejectArgument(formatName(name, index), 'a Uint8Array', actual);
  }
  if (getByteLength(value) === 0) {
    try {
      EMPTY_BYTES.set(value);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      return rejectArgument(formatName(name, index), 'a Uint8Array', 'detached from its buffer');
    }
  }
  return value;
}

/** WebAssembly counts the bytes of one call in 31 bits. */
export const MAX_CALL_BYTES = 2 ** 30;

/** Bytes that the core takes in one call. */
export function readMessage(value: unknown, name: string, index?: number): Uint8Array {
  const length = getByteLength(readBytes(value, name, index));
  if (length <= MAX_CALL_BYTES) return value as Uint8Array;
  return rejectArgument(formatName(name, index), 'at most 1 GiB', `${length} bytes`);
}

/** Returns the length of a text that is `overhead` bytes longer than its plaintext. */
export function readTextLength(
  value: unknown,
  overhead: number,
  name: string,
  index?: number,
): number {
  const length = getByteLength(readBytes(value, name, index));
  if (length <= MAX_CALL_BYTES + overhead) return length;
  const limit = `at most 1 GiB${overhead ? ` and ${overhead} bytes` : ''}`;
  return rejectArgument(formatName(name, index), limit, `${length} bytes: use a stream`);
}

export function readExactly(value: unknown, length: number, name: string): Uint8Array {
  const bytes = readBytes(value, name);
  const actual = getByteLength(bytes);
  if (actual === length) return bytes;
  return rejectArgument(name, `${length} bytes`, `${actual} bytes${getKeyAdvice(name)}`);
}

/** The library's own copy of `length` bytes. */
export function readCopy(value: unknown, length: number, name: string): Bytes {
  const copy = new Uint8Array(length);
  copyBounded(copy, 0, length, readExactly(value, length, name));
  return copy;
}
