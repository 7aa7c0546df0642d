/** Constant-time base64. The platform's codec indexes a table with each digit. */
import type { Bytes } from '../runtime/bytes.ts';
import type { SecretScope } from '../secret/scope.ts';
import { type Characters, getCharCode, selectInRange } from './ascii.ts';

const PADDING = 61;

/** Returns 0 to 63 for a digit of either alphabet, or -1 for any other character. */
const decodeDigit = (code: number): number =>
  (selectInRange(code, 65, 90, code - 64) |
    selectInRange(code, 97, 122, code - 70) |
    selectInRange(code, 48, 57, code + 5) |
    selectInRange(code, 43, 43, 63) |
    selectInRange(code, 45, 45, 63) |
    selectInRange(code, 47, 47, 64) |
    selectInRange(code, 95, 95, 64)) -
  1;

/** Accepts either alphabet, whitespace and optional padding. Returns undefined for other text. */
export function decodeBase64(text: Characters, scope: SecretScope): Bytes | undefined {
  const bytes = scope.allocate(text.length);
  let [bits, bitCount, length, errorBits, paddingMask] = [0, 0, 0, 0, 0];
  for (let i = 0; i < text.length; i++) {
    // These conditions are false for every digit.
    const code = getCharCode(text, i);
    if (code === PADDING) paddingMask = -1;
    if (code === PADDING || (code <= 32 && code > 8)) continue;
    const digit = decodeDigit(code);
    errorBits |= digit | paddingMask;
    bits = ((bits & 255) << 6) | digit;
    bitCount += 6;
    if (bitCount >= 8) {
      bitCount -= 8;
      bytes[length++] = bits >> bitCount;
    }
  }
  return errorBits >= 0 && bitCount < 6 ? bytes.subarray(0, length) : undefined;
}

/** With `isUrlSafe`, uses the alphabet of RFC 4648 section 5 and omits the padding. */
export function encodeBase64(bytes: Uint8Array, isUrlSafe = false): string {
  const codes: number[] = [];
  for (let bit = 0; bit < 8 * bytes.length; bit += 6) {
    const pair = ((bytes[bit >> 3] as number) << 8) | (bytes[(bit >> 3) + 1] ?? 0);
    const value = (pair >> (10 - (bit & 7))) & 63;
    codes.push(
      selectInRange(value, 0, 25, value + 65) |
        selectInRange(value, 26, 51, value + 71) |
        selectInRange(value, 52, 61, value - 4) |
        selectInRange(value, 62, 62, isUrlSafe ? 45 : 43) |
        selectInRange(value, 63, 63, isUrlSafe ? 95 : 47),
    );
  }
  while (!isUrlSafe && codes.length % 4) codes.push(PADDING);
  const text = String.fromCharCode(...codes);
  codes.fill(0);
  return text;
}
