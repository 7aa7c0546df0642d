/** JSON Web Keys: RFC 7518's section 6.2, and RFC 8037. */
import { concatBytes, copySecret, isBytes } from '../runtime/bytes.ts';
import type { SecretScope } from '../secret/scope.ts';
import { decodeLatin1 } from './ascii.ts';
import { decodeBase64, encodeBase64 } from './base64.ts';
import { isNist, KNOWN_CURVES } from './der.ts';
import { MULTIPLE_KEYS, rejectKey } from './key-input.ts';
import type { ParsedKey } from './parsed-key.ts';

/** A JSON Web Key, whose `x`, `y` and `d` are in base64url. */
export interface Jwk {
  kty: string;
  crv: string;
  x: string;
  /** Present on a NIST curve. */
  y?: string;
  /** The secret key. */
  d?: string;
}

/** Some encoders omit leading zeros. A value that lacks more is truncated, or for a smaller curve. */
const MAX_OMITTED_ZEROS = 3;
const [QUOTE, BACKSLASH] = [34, 92];

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return rejectKey('starts as a JWK does, but is not JSON');
  }
}

/**
 * Parses a JWK's text. The result's `d` is a view of `text`, and is never passed to `JSON.parse`,
 * which would copy it to a string and index a table with each character.
 */
export function parseJwk(text: Uint8Array): object {
  const memberNames = new Set<unknown>();
  let [json, depth, isValue] = ['', 0, false];
  let name: unknown;
  let secret: Uint8Array | undefined;
  for (let end = 0; end < text.length;) {
    const start = end++;
    const isString = text[start] === QUOTE;
    if (isString) {
      while (end < text.length && text[end] !== QUOTE) end += text[end] === BACKSLASH ? 2 : 1;
      end++;
    }
    const isSecret = isString && isValue && name === 'd';
    if (isSecret && depth === 1) secret = text.subarray(start + 1, end - 1);
    const token = isSecret ? '""' : decodeLatin1(text.subarray(start, end));
    json += token;
    if (isString && !isValue) {
      name = parseJson(token);
      if (depth === 1 && /^[dxy]$/.test(name as string)) {
        if (memberNames.has(name)) rejectKey(MULTIPLE_KEYS);
        memberNames.add(name);
      }
    }
    if ('{['.includes(token)) depth++;
    if ('}]'.includes(token) && !--depth && end < text.length) {
      rejectKey('has text after its JWK: pass one key');
    }
    if (token.trim()) isValue = token === ':';
  }
  return { ...(parseJson(json) as object), ...(secret && { d: secret }) };
}

/** Restores the leading zeros of a big-endian integer. Returns undefined if its length is invalid. */
export function padInteger(
  integer: Uint8Array,
  length: number,
  scope: SecretScope,
): Uint8Array | undefined {
  if (integer.length > length || integer.length < length - MAX_OMITTED_ZEROS) return undefined;
  const padded = scope.allocate(length);
  copySecret(padded, integer, length - integer.length);
  return padded;
}

/** Ignores unknown members. Set `isParsed` for a result of `parseJwk`. */
export function readJwk(jwk: object, scope: SecretScope, isParsed = false): ParsedKey {
  const { kty, crv, x, y, d, keys } = jwk as Record<string, unknown>;
  if (keys && !kty) rejectKey('is a set of JWKs: pass one of its keys');
  if (typeof kty !== 'string') {
    rejectKey('has no kty, so is not a JWK: export a CryptoKey, a KeyObject or a key pair first');
  }
  const curve = KNOWN_CURVES.find((name) => name === (kty === 'RSA' ? kty : crv)) ?? '';
  if (!/^[XEP]/.test(curve)) return { curve, publicKeys: [] };
  const expected = isNist(curve) ? 'EC' : 'OKP';
  if (kty !== expected) rejectKey(`is a JWK for ${curve}, whose kty must be ${expected}`);
  const decodeMember = (name: string, value: unknown): Uint8Array =>
    ((typeof value === 'string' || (isParsed && isBytes(value))) &&
      value.length < 256 &&
      decodeBase64(value, scope)) ||
    rejectKey(`is a JWK whose ${name} is missing, or is not a key's base64url`);
  const secret = d === undefined || d === null ? undefined : decodeMember('d', d);
  if (secret && x === undefined && y === undefined) return { curve, secret, publicKeys: [] };
  if (!isNist(curve)) return { curve, secret, publicKeys: [decodeMember('x', x)] };
  const size = Math.ceil(Number(curve.slice(2)) / 8);
  const coordinates = Object.entries({ x, y }).map(([name, value]) => {
    const bytes = decodeMember(name, value);
    const actual = `is a JWK whose ${name} has ${bytes.length} bytes`;
    return padInteger(bytes, size, scope) ?? rejectKey(`${actual}, where ${curve} has ${size}`);
  });
  return { curve, secret, publicKeys: [concatBytes(Uint8Array.of(4), ...coordinates)] };
}

export function encodeJwk(crv: string, publicKey: Uint8Array, secret?: Uint8Array): Jwk {
  const encode = (bytes: Uint8Array): string => encodeBase64(bytes, true);
  const secretMember = secret && { d: encode(secret) };
  if (!isNist(crv)) return { kty: 'OKP', crv, x: encode(publicKey), ...secretMember };
  const yOffset = (publicKey.length + 1) / 2;
  const [x, y] = [encode(publicKey.subarray(1, yOffset)), encode(publicKey.subarray(yOffset))];
  return { kty: 'EC', crv, x, y, ...secretMember };
}
