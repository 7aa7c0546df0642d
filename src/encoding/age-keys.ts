/** age's identities and recipients: one line of Bech32, among blank lines and `#` comments. */
import { type Bytes, isBytes } from '../runtime/bytes.ts';
import { hasPrefix, readLine, toLowerCase, trimWhitespace } from './ascii.ts';
import { decodeBech32, encodeBech32 } from './bech32.ts';
import {
  MAX_KEY_FILE_BYTES,
  MULTIPLE_KEYS,
  rejectKey,
  trimKeyText,
  viewArrayBuffer,
  withKeyInput,
} from './key-input.ts';
import type { KeyType } from './key-kind.ts';

export interface AgeKeyFormat {
  /** The lower-case start of each type of key. */
  readonly prefixes: Readonly<Record<KeyType, string>>;
  encode(type: KeyType, key: Uint8Array): string;
  /** Calls `use` with the key, and then wipes it. Returns undefined if `value` is not age's. */
  decode<T>(type: KeyType, value: unknown, use: (key: Bytes) => T): T | undefined;
}

const SEED_BYTES = 32;
const DER_SEQUENCE = 0x30;

const hasAgePrefix = (text: Uint8Array): boolean =>
  hasPrefix(text, 'age1', true) || hasPrefix(text, 'age-', true);

/** Returns `text` from its first line that is neither blank nor a comment. */
function skipComments(text: Uint8Array): Uint8Array {
  while (hasPrefix(text, '#')) text = trimWhitespace(text.subarray(readLine(text, 10, 13).length));
  return text;
}

/** `variant` is `'pq'` for the hybrid recipient type, and empty for X25519. */
export function createAgeKeyFormat(variant: '' | 'pq', publicKeyLength: number): AgeKeyFormat {
  const prefixes = {
    secret: `age-secret-key-${variant && 'pq-'}1`,
    public: `age1${variant && 'pq1'}`,
  };
  return {
    prefixes,
    encode: (type, key) => encodeBech32(prefixes[type], key, type === 'secret'),
    decode(type, value, use) {
      if (typeof value !== 'string' && !isBytes(value) && !viewArrayBuffer(value)) return undefined;
      return withKeyInput(value, MAX_KEY_FILE_BYTES, (file, scope) => {
        // Binary keys are not scanned as text.
        const keyLength = type === 'secret' ? SEED_BYTES : publicKeyLength;
        const isRaw = typeof value !== 'string' && file.length === keyLength;
        if (isRaw || file[0] === DER_SEQUENCE) return undefined;
        const text = skipComments(trimKeyText(file));
        // A raw key in base64 can start with the same letters. It is short, and has upper case.
        const isBase64 = text.length <= 44 && text.some((code) => code !== toLowerCase(code));
        if (isBase64 || !hasAgePrefix(text)) return undefined;
        const [prefix, line] = [prefixes[type], readLine(text, 9, 10, 13, 32)];
        // Only a recipient of another type has a second separator.
        if (!hasPrefix(line, prefix, true) || line.includes(49, prefix.length)) {
          const kinds =
            'x25519 has age1 and age-secret-key-1, and mlkem768x25519 has age1pq1 and age-secret-key-pq-1';
          rejectKey(
            `is an age key of another type: expected ${prefix} and Bech32 digits (${kinds})`,
          );
        }
        const key = scope.allocate(keyLength);
        if (!decodeBech32(prefix, line, key))
          rejectKey('was truncated or changed: its checksum does not match');
        const rest = skipComments(trimWhitespace(text.subarray(line.length)));
        if (hasAgePrefix(rest)) rejectKey(MULTIPLE_KEYS);
        if (rest.length) rejectKey('has other text after its key: a comment must begin with #');
        return use(key);
      });
    },
  };
}
