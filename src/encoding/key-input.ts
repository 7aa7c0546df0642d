/** The argument of the import functions: a key file's content, as a string or as bytes. */

import { readBytes } from '../runtime/byte-arguments.ts';
import { type Bytes, EMPTY_BYTES, getByteLength, isBytes } from '../runtime/bytes.ts';
import { describeType, fail, rejectArgument } from '../runtime/errors.ts';
import { type SecretScope, withScope } from '../secret/scope.ts';
import { hasPrefix, trimWhitespace } from './ascii.ts';
import { decodeBase64 } from './base64.ts';
import { parseHex } from './hex.ts';

/** The content of a key file. A byte-order mark and surrounding whitespace are ignored. */
export type KeyInput = string | Uint8Array | ArrayBuffer;

/** Allows for a certificate chain next to a key. */
export const MAX_KEY_FILE_BYTES = 2 ** 16;

export const MULTIPLE_KEYS = 'contains several keys: pass one';

export const rejectKey = (reason: string): never => fail('ERR_INVALID_KEY', `value ${reason}`);

/** Returns a view if `value` is an ArrayBuffer of any realm. A detached one is empty. */
export function viewArrayBuffer(value: unknown): Uint8Array | undefined {
  try {
    const length = Reflect.get(ArrayBuffer.prototype, 'byteLength', value);
    return length ? new Uint8Array(value as ArrayBuffer) : EMPTY_BYTES;
  } catch {
    return undefined;
  }
}

/** One byte for each character. Characters above U+00FF, which no key contains, become 0xff. */
function encodeLatin1(text: string, scope: SecretScope): Bytes {
  const bytes = scope.allocate(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = Math.min(text.charCodeAt(i), 255);
  return bytes;
}

/** Calls `use` with a copy of `value` as bytes, and with the scope that owns the copy. */
export function withKeyInput<T>(
  value: unknown,
  maxLength: number,
  use: (bytes: Bytes, scope: SecretScope) => T,
  acceptsJwk = false,
): T {
  const isString = typeof value === 'string';
  const input = isString || isBytes(value) ? value : viewArrayBuffer(value);
  if (input === undefined) {
    const expected = `a string, a Uint8Array or an ArrayBuffer${acceptsJwk ? ', or a JWK' : ''}`;
    return rejectArgument('value', expected, describeType(value));
  }
  if ((isString ? value.length : getByteLength(readBytes(input, 'value'))) > maxLength) {
    rejectKey(`is too long to be a key: the limit is ${maxLength / 1024} KiB`);
  }
  return withScope((scope) =>
    use(isString ? encodeLatin1(value.trim(), scope) : scope.copy(input as Uint8Array), scope),
  );
}

/** Returns a view of a text file without its byte-order mark and surrounding whitespace. */
export function trimKeyText(file: Uint8Array): Uint8Array {
  const sample = file.subarray(4, 20);
  if (sample.length === 16 && sample.every((code, i) => !i || !code !== !sample[i - 1])) {
    rejectKey('has NUL characters: it was saved as UTF-16, but must be UTF-8');
  }
  return trimWhitespace(file.subarray(hasPrefix(file, '\xef\xbb\xbf') ? 3 : 0));
}

/** Decodes hex, or else base64. Returns undefined for other text. */
export function decodeHexOrBase64(text: Uint8Array, scope: SecretScope): Bytes | undefined {
  const bytes = scope.allocate(text.length >> 1);
  return parseHex(text, bytes) ? bytes : decodeBase64(text, scope);
}
