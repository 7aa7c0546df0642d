/** Constant-time Bech32 (BIP 173) without its length limit, as age uses it. */
import { selectInRange, toLowerCase } from './ascii.ts';

const ALPHABET = 'qpzry9x8gf2tvdw0s3jn54khce6mua7l';
const CHECKSUM_DIGITS = 6;

/** Appends a 5-bit value to the checksum. */
const updateChecksum = (checksum: number, value: number): number =>
  ((checksum & 0x1ffffff) << 5) ^
  value ^
  (((checksum << 6) >> 31) & 0x3b6a57b2) ^
  (((checksum << 5) >> 31) & 0x26508e6d) ^
  (((checksum << 4) >> 31) & 0x1ea119fa) ^
  (((checksum << 3) >> 31) & 0x3d4233dd) ^
  (((checksum << 2) >> 31) & 0x2a1462b3);

/** `prefix` is the lower-case human-readable part, followed by the separator `1`. */
function startChecksum(prefix: string): number {
  const codes = [...prefix.slice(0, -1)].map((char) => char.charCodeAt(0));
  const values = [...codes.map((code) => code >> 5), 0, ...codes.map((code) => code & 31)];
  return values.reduce(updateChecksum, 1);
}

export function encodeBech32(prefix: string, bytes: Uint8Array, isUpperCase: boolean): string {
  const alphabet = isUpperCase ? ALPHABET.toUpperCase() : ALPHABET;
  const codes: number[] = [];
  for (let bit = 0; bit < 8 * bytes.length; bit += 5) {
    const pair = ((bytes[bit >> 3] as number) << 8) | (bytes[(bit >> 3) + 1] ?? 0);
    codes.push((pair >> (11 - (bit & 7))) & 31);
  }
  let checksum = codes.reduce(updateChecksum, startChecksum(prefix));
  for (let i = CHECKSUM_DIGITS; i--;) checksum = updateChecksum(checksum, +!i);
  for (let i = CHECKSUM_DIGITS; i--;) codes.push((checksum >> (5 * i)) & 31);
  for (const [i, value] of codes.entries()) {
    codes[i] = 0;
    for (let j = 0; j < 32; j++) codes[i] |= selectInRange(value, j, j, alphabet.charCodeAt(j));
  }
  const text = (isUpperCase ? prefix.toUpperCase() : prefix) + String.fromCharCode(...codes);
  codes.fill(0);
  return text;
}

/**
 * Decodes `text`, which starts with `prefix` in either case, into `bytes`. Returns false unless it
 * is the encoding of exactly that many bytes, all in one case.
 */
export function decodeBech32(prefix: string, text: Uint8Array, bytes: Uint8Array): boolean {
  const dataEnd = prefix.length + Math.ceil((8 * bytes.length) / 5);
  if (text.length !== dataEnd + CHECKSUM_DIGITS) return false;
  let [checksum, bits, bitCount, length, errorBits, cases] = [startChecksum(prefix), 0, 0, 0, 0, 0];
  for (let i = 0; i < text.length; i++) {
    const code = text[i] as number;
    cases |= selectInRange(code, 65, 90, 1) | selectInRange(code, 97, 122, 2);
    if (i < prefix.length) continue;
    const lowerCode = toLowerCase(code);
    let value = -1;
    for (let j = 0; j < 32; j++)
      value += (((lowerCode ^ ALPHABET.charCodeAt(j)) - 1) >> 31) & (j + 1);
    errorBits |= value >> 5;
    checksum = updateChecksum(checksum, value & 31);
    if (i >= dataEnd) continue;
    bits = ((bits & 255) << 5) | value;
    bitCount += 5;
    if (bitCount >= 8) {
      bitCount -= 8;
      bytes[length++] = bits >> bitCount;
    }
  }
  return !(errorBits | (checksum ^ 1) | (bits & ((1 << bitCount) - 1)) | (cases & (cases >> 1)));
}
