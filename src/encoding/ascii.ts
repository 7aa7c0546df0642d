/**
 * ASCII text in byte arrays, which can be wiped, unlike strings. No function here branches on the
 * value of a hex or base64 digit.
 */

/** A string, or one byte for each character. */
export type Characters = string | Uint8Array;

export const getCharCode = (text: Characters, index: number): number =>
  typeof text === 'string' ? text.charCodeAt(index) : (text[index] as number);

/** Returns `value` if `min <= code <= max`, and otherwise 0. */
export const selectInRange = (code: number, min: number, max: number, value: number): number =>
  (((min - 1 - code) & (code - max - 1)) >> 31) & value;

export const toLowerCase = (code: number): number => code | selectInRange(code, 65, 90, 32);

/** Tab to carriage return, space, or Latin-1's no-break space. */
export const isWhitespace = (code: number): boolean =>
  (selectInRange(code, 9, 13, 1) | +(code === 32) | +(code === 160)) > 0;

/** With `ignoreCase`, `prefix` must be lower-case. */
export function hasPrefix(text: Uint8Array, prefix: string, ignoreCase = false): boolean {
  let difference = 0;
  for (let i = 0; i < prefix.length; i++) {
    const code = text[i] ?? 0;
    difference |= (ignoreCase ? toLowerCase(code) : code) ^ prefix.charCodeAt(i);
  }
  return !difference;
}

/** Returns a view of `text` without leading and trailing whitespace. */
export function trimWhitespace(text: Uint8Array): Uint8Array {
  let [start, end] = [0, text.length];
  while (start < end && isWhitespace(text[start] as number)) start++;
  while (start < end && isWhitespace(text[end - 1] as number)) end--;
  return text.subarray(start, end);
}

/** Returns a view of `text` up to the first of `terminators`, or all of it. */
export function readLine(text: Uint8Array, ...terminators: number[]): Uint8Array {
  const length = text.findIndex((code) => terminators.includes(code));
  return length < 0 ? text : text.subarray(0, length);
}

/** For public text only. Worklets have no TextDecoder. */
export const decodeLatin1 = (text: Uint8Array): string =>
  text.reduce((decoded, code) => decoded + String.fromCharCode(code), '');
