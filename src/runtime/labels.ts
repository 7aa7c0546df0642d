/** Labels, which may be given as text. */

import { MAX_CALL_BYTES, readMessage } from './byte-arguments.ts';
import { type Bytes, copyBytes, EMPTY_BYTES, isBytes } from './bytes.ts';
import { describeType, rejectArgument } from './errors.ts';

const getUtf8Length = (codePoint: number): number =>
  codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;

/** A worklet has no TextEncoder, which would also give texts with lone surrogates the same bytes. */
export function encodeUtf8(text: string, name: string): Bytes {
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const codePoint = text.codePointAt(i) as number;
    if (codePoint >= 0xd800 && codePoint < 0xe000) {
      return rejectArgument(name, 'well-formed text', 'text with a lone surrogate');
    }
    length += getUtf8Length(codePoint);
    if (codePoint > 0xffff) i++;
  }
  if (length > MAX_CALL_BYTES) {
    return rejectArgument(name, 'at most 1 GiB', `${length} bytes as UTF-8`);
  }
  const bytes = new Uint8Array(length);
  for (let i = 0, offset = 0; offset < length; i++) {
    const codePoint = text.codePointAt(i) as number;
    let trailingCount = getUtf8Length(codePoint) - 1;
    const leadBits = trailingCount && 0xff80 >> trailingCount;
    bytes[offset++] = leadBits | (codePoint >> (6 * trailingCount));
    while (trailingCount--) bytes[offset++] = 0x80 | ((codePoint >> (6 * trailingCount)) & 0x3f);
    if (codePoint > 0xffff) i++;
  }
  return bytes;
}

/** Returns the library's own copy. */
export function readLabel(value: unknown, name: string): Bytes {
  if (typeof value === 'string') return encodeUtf8(value, name);
  if (isBytes(value)) return copyBytes(readMessage(value, name));
  return rejectArgument(name, 'a string or a Uint8Array', describeType(value));
}

export const readOptionalLabel = (value: unknown, name: string): Uint8Array =>
  value === undefined ? EMPTY_BYTES : readLabel(value, name);
