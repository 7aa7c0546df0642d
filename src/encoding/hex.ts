/** Constant-time hex: no digit decides a branch or indexes a table. */

import { withArityCheck } from '../runtime/api.ts';
import { readBytes } from '../runtime/byte-arguments.ts';
import { type Bytes, getByteLength } from '../runtime/bytes.ts';
import { describeType, rejectArgument } from '../runtime/errors.ts';
import { type Characters, getCharCode, isWhitespace, selectInRange } from './ascii.ts';

/** V8 limits a string to slightly fewer than 2^29 characters. */
const MAX_BYTES = 2 ** 27;
const CHUNK_BYTES = 4096;

const encodeDigit = (value: number): number => value + 48 + (((9 - value) >> 31) & 39);

/** Returns 0 to 15, or -1 for any other character. */
const decodeDigit = (code: number): number =>
  (selectInRange(code, 48, 57, code - 47) | selectInRange(code | 32, 97, 102, (code | 32) - 86)) -
  1;

/**
 * Encodes bytes as hex, in constant time.
 *
 * @param bytes - At most 128 MiB.
 * @returns Two lower-case digits for each byte.
 * @throws `ERR_INVALID_ARGUMENT` if `bytes` is not a Uint8Array, or is too long.
 * @example
 * ```ts
 * import { bytesToHex } from 'curve9767';
 * console.log(bytesToHex(Uint8Array.of(1, 171))); // 01ab
 * ```
 */
export const bytesToHex = /* @__PURE__ */ withArityCheck(
  'bytesToHex',
  (bytes: Uint8Array): string => {
    const length = getByteLength(readBytes(bytes, 'bytes'));
    if (length > MAX_BYTES) return rejectArgument('bytes', 'at most 128 MiB', `${length} bytes`);
    let hex = '';
    for (let start = 0; start < length; start += CHUNK_BYTES) {
      const codes: number[] = [];
      for (let i = start; i < Math.min(start + CHUNK_BYTES, length); i++) {
        const byte = bytes[i] as number;
        codes.push(encodeDigit(byte >> 4), encodeDigit(byte & 15));
      }
      hex += String.fromCharCode(...codes);
    }
    return hex;
  },
);

/** Returns the index of the first character that is not a hex digit, or -1. */
export function findNonHexIndex(text: Characters): number {
  for (let i = 0; i < text.length; i++) if (decodeDigit(getCharCode(text, i)) < 0) return i;
  return -1;
}

/** Describes why `text` is not hex, without quoting it. */
export function describeHexError(text: Characters): string {
  const index = findNonHexIndex(text);
  if (index < 0) return `an odd number of digits (${text.length})`;
  const code = getCharCode(text, index);
  if (index === 1 && (code | 32) === 120 && getCharCode(text, 0) === 48) {
    return 'text that starts with 0x';
  }
  const character = isWhitespace(code) ? 'white space' : 'another character';
  return `text with ${character} at position ${index + 1}`;
}

/** Decodes into `bytes`, whose length is half that of `hex`. Returns false if `hex` is invalid. */
export function parseHex(hex: Characters, bytes: Bytes): boolean {
  let errorBits = -(hex.length & 1);
  for (let i = 0; i < bytes.length; i++) {
    const byte =
      (decodeDigit(getCharCode(hex, 2 * i)) << 4) | decodeDigit(getCharCode(hex, 2 * i + 1));
    errorBits |= byte;
    bytes[i] = byte;
  }
  return errorBits >= 0;
}

/**
 * Decodes hex, in constant time.
 *
 * @param hex - Pairs of digits in either case, without a prefix or whitespace.
 * @returns One byte for each pair.
 * @throws `ERR_INVALID_ARGUMENT` if `hex` is not such a string.
 * @example
 * ```ts
 * import { hexToBytes } from 'curve9767';
 * console.log(hexToBytes('01AB')[1]); // 171
 * ```
 */
export const hexToBytes = /* @__PURE__ */ withArityCheck('hexToBytes', (hex: string): Bytes => {
  if (typeof hex !== 'string') return rejectArgument('hex', 'a string', describeType(hex));
  const bytes = new Uint8Array(hex.length >> 1);
  if (parseHex(hex, bytes)) return bytes;
  bytes.fill(0);
  return rejectArgument('hex', 'pairs of hex digits', describeHexError(hex));
});
