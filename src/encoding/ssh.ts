/** SSH public keys: a line of a .pub, authorized_keys, known_hosts or allowed_signers file, and RFC 4716. */

import type { SecretScope } from '../secret/scope.ts';
import { type Characters, decodeLatin1, hasPrefix, readLine } from './ascii.ts';
import { decodeBase64 } from './base64.ts';
import { containsKeyText } from './key-detection.ts';
import { MULTIPLE_KEYS, rejectKey } from './key-input.ts';
import type { ParsedKey } from './parsed-key.ts';

/** The key type and the key's length, in the wire format of RFC 8709. */
const ED25519_PREFIX = '\0\0\0\x0bssh-ed25519\0\0\0\x20';
const OTHER_TYPE = 'is an SSH key of another type than ssh-ed25519';
const CORRUPTED = 'is an SSH key that was truncated or changed';
const RFC4716_BEGIN = '---- BEGIN SSH2 PUBLIC KEY ----';
const [TAB, LF, CR, SPACE, QUOTE, BACKSLASH] = [9, 10, 13, 32, 34, 92];

function parseBlob(base64: Characters, scope: SecretScope): ParsedKey {
  const blob = decodeBase64(base64, scope) ?? rejectKey(CORRUPTED);
  if (!hasPrefix(blob, ED25519_PREFIX)) rejectKey(OTHER_TYPE);
  if (blob.length !== ED25519_PREFIX.length + 32) rejectKey(CORRUPTED);
  return { curve: 'Ed25519', publicKeys: [blob.subarray(ED25519_PREFIX.length)] };
}

/** Splits at spaces and tabs outside of double quotes. `\"` does not start or end a quotation. */
function splitFields(line: Uint8Array): Uint8Array[] {
  const fields: Uint8Array[] = [];
  for (let i = 0, start = 0, isQuoted = false; i <= line.length; i++) {
    if (line[i] === QUOTE && line[i - 1] !== BACKSLASH) isQuoted = !isQuoted;
    if (i < line.length && (isQuoted || (line[i] !== SPACE && line[i] !== TAB))) continue;
    if (i > start) fields.push(line.subarray(start, i));
    start = i + 1;
  }
  return fields;
}

/** Parses `[marker] [options or hosts] type base64 [comment]`. Returns undefined for other text. */
function parseFields(fields: readonly Uint8Array[], scope: SecretScope): ParsedKey | undefined {
  const startsWith = (index: number, ...prefixes: string[]): boolean =>
    prefixes.some((prefix) => fields[index] && hasPrefix(fields[index], prefix));
  const hasTwoLeadingFields =
    startsWith(0, '@cert-authority', '@revoked') ||
    startsWith(1, 'cert-authority', 'namespaces=', 'valid-');
  const typeIndex = (hasTwoLeadingFields ? [0, 2] : [0, 1]).find(
    (index) => startsWith(index, 'ssh-', 'ecdsa-', 'sk-') && startsWith(index + 1, 'AAAA'),
  );
  if (typeIndex === undefined) return undefined;
  if (startsWith(0, '@revoked')) rejectKey('is an SSH key that is marked as revoked');
  const type = decodeLatin1(fields[typeIndex] as Uint8Array);
  if (type.includes('-cert-')) rejectKey('is an SSH certificate, not a key');
  if (type !== 'ssh-ed25519') rejectKey(OTHER_TYPE);
  return parseBlob(fields[typeIndex + 1] as Uint8Array, scope);
}

function parseRfc4716(text: string, scope: SecretScope): ParsedKey {
  const lines = text
    .replace(/\\(\r\n?|\n)/g, '')
    .split(/[\r\n]+/)
    .map((line) => line.trim());
  const endIndex = lines.indexOf('---- END SSH2 PUBLIC KEY ----');
  if (endIndex < 0) rejectKey('is truncated: its SSH key has no END line');
  if (endIndex < lines.length - 1) rejectKey('has text after its END line: pass one key');
  const bodyIndex = lines.findIndex((line, i) => i > 0 && !line.includes(':'));
  return parseBlob(lines.slice(bodyIndex, endIndex).join(''), scope);
}

/** Returns undefined if no line of `text` is an SSH key. As in OpenSSH, only LF ends a line. */
export function parseSsh(text: Uint8Array, scope: SecretScope): ParsedKey | undefined {
  if (hasPrefix(text, RFC4716_BEGIN)) return parseRfc4716(decodeLatin1(text), scope);
  let key: ParsedKey | undefined;
  let keyCount = 0;
  for (let offset = 0; offset < text.length;) {
    const line = readLine(text.subarray(offset), LF);
    offset += line.length + 1;
    const beforeCr = readLine(line, CR);
    const fields = splitFields(beforeCr);
    if (!fields[0] || hasPrefix(fields[0], '#')) continue;
    const lineKey = parseFields(fields, scope);
    key ??= lineKey;
    if (lineKey || containsKeyText(line)) keyCount++;
    // In a file whose lines end with CR, a second key must not be skipped.
    if (containsKeyText(line.subarray(beforeCr.length))) keyCount++;
  }
  return key && keyCount > 1 ? rejectKey(MULTIPLE_KEYS) : key;
}
