/** PEM, by the lax grammar of RFC 7468. Only characters that base64 lacks decide a branch. */

import type { SecretScope } from '../secret/scope.ts';
import { decodeLatin1, hasPrefix, readLine, trimWhitespace } from './ascii.ts';
import { decodeBase64, encodeBase64 } from './base64.ts';
import { parseDer } from './der.ts';
import { containsKeyText } from './key-detection.ts';
import { MULTIPLE_KEYS, rejectKey } from './key-input.ts';
import type { KeyType } from './key-kind.ts';
import { CERTIFICATE, ENCRYPTED, type ParsedKey } from './parsed-key.ts';

const DASHES = '-----';
const BEGIN = '-----BEGIN ';
const MAX_LABEL_LENGTH = 48;
const [LF, CR, DASH, BACKSLASH] = [10, 13, 45, 92];
const LABELS: Record<KeyType, string> = { secret: 'PRIVATE KEY', public: 'PUBLIC KEY' };

interface PemBlock {
  readonly label: string;
  readonly body: Uint8Array;
}

/** Undoes, in place, the quotes and the `\n` escapes of PEM in an environment variable. */
function unescapePem(text: Uint8Array): Uint8Array {
  const isQuoted =
    [...'"\''].some((quote) => hasPrefix(text, quote + BEGIN)) &&
    text.indexOf(text[0] as number, 1) === text.length - 1;
  const pem = isQuoted ? text.subarray(1, -1) : text;
  if (!hasPrefix(pem, BEGIN) || pem.includes(LF)) return pem;
  for (let i = pem.indexOf(BACKSLASH); i >= 0; i = pem.indexOf(BACKSLASH, i + 1)) {
    if (['\\n', '\\r'].some((sequence) => hasPrefix(pem.subarray(i), sequence))) {
      pem.fill(LF, i, i + 2);
    }
  }
  return pem;
}

/** Appends the block at the start of `text` to `blocks`, and returns its length. */
function readBlock(text: Uint8Array, blocks: PemBlock[]): number {
  const labelEnd = text.indexOf(DASH, BEGIN.length);
  if (labelEnd > 0 && labelEnd < MAX_LABEL_LENGTH && hasPrefix(text.subarray(labelEnd), DASHES)) {
    const label = decodeLatin1(text.subarray(BEGIN.length, labelEnd));
    const bodyStart = labelEnd + DASHES.length;
    const bodyEnd = text.findIndex(
      (code, i) => i >= bodyStart && code === DASH && hasPrefix(text.subarray(i), DASHES),
    );
    const boundary = `${DASHES}END ${label}${DASHES}`;
    if (bodyEnd > 0 && hasPrefix(text.subarray(bodyEnd), boundary)) {
      blocks.push({ label, body: text.subarray(bodyStart, bodyEnd) });
      return bodyEnd + boundary.length;
    }
  }
  return rejectKey('is truncated: its PEM has no matching END line');
}

/** Returns the blocks, which start only at the start of a line, and the lines outside of them. */
function splitBlocks(text: Uint8Array): [blocks: PemBlock[], lines: Uint8Array[]] {
  const blocks: PemBlock[] = [];
  const lines: Uint8Array[] = [];
  for (let rest = unescapePem(text); rest.length;) {
    const line = hasPrefix(rest, BEGIN) ? undefined : readLine(rest, LF, CR);
    if (line) lines.push(line);
    rest = trimWhitespace(rest.subarray(line?.length ?? readBlock(rest, blocks)));
  }
  return [blocks, lines];
}

function parseBlock({ label, body }: PemBlock, scope: SecretScope): ParsedKey {
  if (label.startsWith('OPENSSH')) {
    rejectKey("is a secret key in OpenSSH's own format, of which only the .pub file can be read");
  }
  if (hasPrefix(trimWhitespace(body), 'Proc-Type:')) rejectKey(ENCRYPTED);
  return parseDer(decodeBase64(body, scope) ?? rejectKey('was changed: its PEM is not base64'));
}

/**
 * Returns undefined if `text` has no block. A secret key and a public key are merged, and the caller
 * checks that they are one pair.
 */
export function parsePem(text: Uint8Array, scope: SecretScope): ParsedKey | undefined {
  const [blocks, lines] = splitBlocks(text);
  if (!blocks.length) return undefined;
  const keyBlocks = blocks.filter(({ label }) => label.endsWith(' KEY'));
  if (!keyBlocks.length) {
    const isCertificate = blocks.some(({ label }) => label.includes('CERTIFICATE'));
    rejectKey(isCertificate ? CERTIFICATE : 'is PEM, but contains no key');
  }
  // Another program might read a key from the text that PEM ignores.
  const hasOtherKey = [...lines, ...blocks.map(({ body }) => body)].some(containsKeyText);
  if (keyBlocks.length > 2 || hasOtherKey) rejectKey(MULTIPLE_KEYS);
  const [first, second] = keyBlocks.map((block) => parseBlock(block, scope));
  if (!first || !second) return first;
  if (first.curve !== second.curve || !first.secret === !second.secret) rejectKey(MULTIPLE_KEYS);
  return {
    curve: first.curve,
    secret: first.secret ?? second.secret,
    publicKeys: [...first.publicKeys, ...second.publicKeys],
    hasPublicBlock: true,
  };
}

export function encodePem(der: Uint8Array, type: KeyType): string {
  const digits = encodeBase64(der);
  let text = `${BEGIN}${LABELS[type]}${DASHES}\n`;
  for (let i = 0; i < digits.length; i += 64) text += `${digits.slice(i, i + 64)}\n`;
  return `${text}${DASHES}END ${LABELS[type]}${DASHES}\n`;
}
