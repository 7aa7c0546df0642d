/** The one-line text forms of keys. docs/formats.md defines them. */
import type { Operation, VariableOutput } from '../bindings/operation.ts';
import { areEqual, type Bytes } from '../runtime/bytes.ts';
import { decodeLatin1, hasPrefix } from './ascii.ts';
import { bytesToHex, describeHexError, findNonHexIndex, parseHex } from './hex.ts';
import { containsKeyText } from './key-detection.ts';
import { MULTIPLE_KEYS, rejectKey, trimKeyText, withKeyInput } from './key-input.ts';
import { formatKind, getImporterName, type KeyType } from './key-kind.ts';

export interface TextFormat<Kind extends string = string> {
  /** The name of the object whose `keygen` generates the key. */
  readonly kind: Kind;
  /** Computes the checksum, in the native module that the key belongs to. */
  readonly shake: Operation<{ prefix: Uint8Array; message: Uint8Array }, VariableOutput>;
}

export const MIN_SEED_BYTES = 16;
/** Keeps the exported text within the length limit of a string. */
export const MAX_SEED_BYTES = 2 ** 24;
/** The limit for a key of variable length: twice the text of FROST's largest share. */
const MAX_VARIABLE_TEXT_LENGTH = 2 ** 17;
const CHECKSUM_BYTES = 4;

const getPrefix = ({ kind }: TextFormat, type: KeyType): string => `curve9767-${kind}-${type}1-`;

function computeChecksum(format: TextFormat, type: KeyType, key: Uint8Array): Bytes {
  const prefix = Uint8Array.from(getPrefix(format, type), (char) => char.charCodeAt(0));
  return format.shake.call({ prefix, message: key }, CHECKSUM_BYTES);
}

export const encodeKeyText = (format: TextFormat, type: KeyType, key: Uint8Array): string =>
  getPrefix(format, type) + bytesToHex(key) + bytesToHex(computeChecksum(format, type, key));

/** Returns true if `text` starts as this library's key text does. */
export const isLibraryText = (text: Uint8Array): boolean => hasPrefix(text, 'curve9767', true);

const ANY_PREFIX =
  /^curve9767-((?:hamburg\.|curve13318\.)?(?:ecdh|schnorr)|[vp]?oprf|frost|aead|mlkem768\w+|(?:ed|[mpx])\d+)-(secret|public)1-/;
const MAX_PREFIX_LENGTH = 48;
const DASH = 45;

/** Returns the digits that follow the prefix, or throws an error that names what `text` is. */
function stripPrefix(format: TextFormat, type: KeyType, text: Uint8Array): Uint8Array {
  const prefix = getPrefix(format, type);
  if (hasPrefix(text, prefix, true)) return text.subarray(prefix.length);
  // No digit of the key precedes the last dash.
  const prefixLength = isLibraryText(text) ? text.lastIndexOf(DASH, MAX_PREFIX_LENGTH) + 1 : 0;
  const actualPrefix = decodeLatin1(text.subarray(0, prefixLength)).toLowerCase();
  const [, kind, actualType = type] = ANY_PREFIX.exec(actualPrefix) ?? [];
  if (kind) {
    const description =
      actualType === type
        ? `key for ${formatKind(kind)}, not ${formatKind(format.kind)}`
        : `${actualType} key, but a ${type} key is expected`;
    rejectKey(`is a ${description}: use ${getImporterName(kind, actualType)}`);
  }
  if (hasPrefix(text, prefix.slice(0, text.length), true)) {
    rejectKey(text.length ? 'is truncated before its digits' : 'is empty');
  }
  return rejectKey(`is not an exported key, or its prefix was changed: it must begin ${prefix}`);
}

function rejectDigits(digits: Uint8Array, type: KeyType, generatedLength: number): never {
  if (containsKeyText(digits)) rejectKey(MULTIPLE_KEYS);
  if (findNonHexIndex(digits) >= 0) {
    rejectKey(`was changed: after its prefix comes ${describeHexError(digits)}`);
  }
  if (!generatedLength) rejectKey('was truncated or changed: its checksum does not match');
  const expectedCount = 2 * (generatedLength + CHECKSUM_BYTES);
  const counts = `it has ${digits.length} digits, and a generated key has ${expectedCount}`;
  if (digits.length < expectedCount) {
    const caveat = type === 'secret' ? ', unless it had a short seed and was changed' : '';
    rejectKey(`is truncated${caveat}: ${counts}`);
  }
  return rejectKey(
    `was changed: its checksum does not match${digits.length > expectedCount ? `; ${counts}` : ''}`,
  );
}

/**
 * Calls `use` with the key bytes that `value` encodes, and then wipes them. `generatedLength` is the
 * byte length of a generated key, or 0 if that varies.
 */
export const withDecodedKeyText = <T>(
  format: TextFormat,
  type: KeyType,
  generatedLength: number,
  value: unknown,
  use: (key: Bytes) => T,
): T =>
  withKeyInput(
    value,
    generatedLength ? 3 * MAX_SEED_BYTES : MAX_VARIABLE_TEXT_LENGTH,
    (file, scope) => {
      const digits = stripPrefix(format, type, trimKeyText(file));
      const bytes = scope.allocate(digits.length >> 1);
      if (parseHex(digits, bytes) && bytes.length >= MIN_SEED_BYTES + CHECKSUM_BYTES) {
        const key = bytes.subarray(0, -CHECKSUM_BYTES);
        if (areEqual(computeChecksum(format, type, key), bytes.subarray(key.length)))
          return use(key);
      }
      return rejectDigits(digits, type, generatedLength);
    },
  );
