/**
 * Detects an exported key in bytes that may be a real seed. Only their length decides a branch or
 * an address, until a key is found.
 */

import { getByteLength, isBytes } from '../runtime/bytes.ts';
import { fail, formatName } from '../runtime/errors.ts';
import { selectInRange, toLowerCase } from './ascii.ts';
import { MAX_KEY_FILE_BYTES } from './key-input.ts';

/** The usual 32-byte seed is shorter than an exported key, and is not checked. */
const MIN_EXPORTED_BYTES = 33;

/**
 * A marker matches if its first 8 and its last 8 characters both occur in the input. Case is
 * ignored, as are whitespace and control characters, so UTF-16 matches too.
 */
const MARKERS = [
  'curve9767-secret1-',
  'curve9767-public1-',
  'age-secret-key-',
  '----begin',
  '"kty":"ec"',
  '"kty":"okp"',
  '"kty":"rsa"',
  'ssh-ed25519aaaac3nzac1l',
  'ssh-rsaaaaab3nzac1y',
  'ssh-dssaaaab3nzac1k',
  'sha2-nistp256aaaae2vjzhnh',
  '@openssh.comaaaa',
];

/** Packs 4 characters into 28 bits, which every engine stores as a small integer. */
const appendCode = (word: number, code: number): number => ((word & 0x1fffff) << 7) | code;

/** Four words for each marker. */
const MARKER_WORDS = /* @__PURE__ */ MARKERS.flatMap((marker) =>
  [0, 4, -8, -4].map((offset) =>
    [...marker.slice(offset).slice(0, 4)].map((char) => char.charCodeAt(0)).reduce(appendCode),
  ),
);

/** Returns true if `bytes` contains this library's key text, an age identity, PEM, a JWK or an SSH key. */
export function containsKeyText(bytes: Uint8Array): boolean {
  const length = Math.min(getByteLength(bytes), MAX_KEY_FILE_BYTES);
  let [highWord, lowWord, matchBits] = [0, 0, 0];
  for (let i = 0; i < length; i++) {
    const byte = bytes[i] as number;
    const code = (toLowerCase(byte) | selectInRange(byte, 128, 255, 127)) & 127;
    const shiftMask = selectInRange(byte, 33, 255, -1);
    highWord ^= (highWord ^ appendCode(highWord, lowWord >> 21)) & shiftMask;
    lowWord ^= (lowWord ^ appendCode(lowWord, code)) & shiftMask;
    for (let j = 0; j < MARKER_WORDS.length; j += 2) {
      const difference =
        (highWord ^ (MARKER_WORDS[j] as number)) | (lowWord ^ (MARKER_WORDS[j + 1] as number));
      matchBits |= ((difference - 1) >>> 31) << (j >> 1);
    }
  }
  return (matchBits & (matchBits >> 1) & 0x15555555) !== 0;
}

/** Returns true if `bytes` is one SEQUENCE that starts with a version or an AlgorithmIdentifier. */
function isDerKey(bytes: Uint8Array): boolean {
  const length = getByteLength(bytes);
  const header =
    length < 130
      ? [0x30, length - 2]
      : length < 259
        ? [0x30, 0x81, length - 3]
        : [0x30, 0x82, (length - 4) >> 8, (length - 4) & 255];
  const matchByte = (offset: number, min: number, max = min): number =>
    selectInRange(bytes[header.length + offset] as number, min, max, 1);
  const hasHeader = header.reduce((all, byte, i) => all & matchByte(i - header.length, byte), 1);
  // After the version, PKCS #8 has a SEQUENCE, SEC 1 an OCTET STRING, and PKCS #1 an INTEGER.
  const hasKeyTag = matchByte(3, 0x30) | matchByte(3, 4) | matchByte(3, 2);
  const isSecretKey = matchByte(0, 2) & matchByte(1, 1) & matchByte(2, 0, 1) & hasKeyTag;
  const hasOid = matchByte(2, 6) & matchByte(3, 3, 9) & matchByte(4, 0x2a, 0x2b);
  const isPublicKey = matchByte(0, 0x30) & matchByte(1, 5, 31) & hasOid;
  return (hasHeader & (isSecretKey | isPublicKey)) !== 0;
}

/**
 * Throws if `seed` is a key file's content, which would derive an unrelated key. Text is longer than
 * a generated seed, so a seed of `generatedLength` is not scanned for it.
 */
export function checkNotExportedKey(
  seed: unknown,
  name: string,
  index?: number,
  generatedLength?: number,
): void {
  const length = isBytes(seed) ? getByteLength(seed) : 0;
  if (length < MIN_EXPORTED_BYTES) return;
  const bytes = seed as Uint8Array;
  if (isDerKey(bytes) || (length !== generatedLength && containsKeyText(bytes))) {
    fail(
      'ERR_INVALID_KEY',
      `${formatName(name, index)} must be random bytes, but is an exported key: use importKey or importPublicKey`,
    );
  }
}
