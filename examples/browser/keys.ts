/** Parsing and formatting the page's keys and signatures, in the formats of the command. */
import { type KeyPair, schnorr } from 'curve9767';
import { type AgeKind, age } from 'curve9767/age';
import { mlkem768Curve9767, mlkem768X25519 } from 'curve9767/hybrid';
import {
  ALGORITHMS,
  type EncryptionKey,
  formatRecipient,
  MAX_KEY_LIST_BYTES,
  readEncryptionKeys,
} from '../../src/cli/encryption-keys.ts';
import { detectAgeFormat } from '../../src/cli/file-format.ts';
import {
  type Content,
  createReject,
  formatKeyFile,
  type Purpose,
  readKeyPair,
  readLines,
  readPublicKey,
  readSignature,
  SIGNATURE_DIGITS,
} from '../../src/cli/key-files.ts';

export const ageFiles = age(...Object.values(ALGORITHMS).map(({ scheme }) => scheme));

const SSH_PREFIX = /^(ssh|sk|ecdsa)-/;
/** Neither Bech32 nor hex digits can match, so a continuation line never does. */
const KEY_PREFIX = /^(age1|age-|curve9767-)/i;

/** Returns one key or signature on each line, without the line breaks and `>` that mail adds. */
function unwrapLines(content: Content, name: string): string {
  const reject = createReject(name);
  if (typeof content !== 'string' && detectAgeFormat(content))
    reject('is encrypted, but a key or a signature is expected: decrypt it in “Receive” first');
  const items: string[] = [];
  for (const line of readLines(content, reject, MAX_KEY_LIST_BYTES)) {
    const words = SSH_PREFIX.test(line) ? [line] : (line.match(/[^\s,>\p{Cf}]+/gu) ?? []);
    for (const word of words) {
      const isStart = KEY_PREFIX.test(word) || SSH_PREFIX.test(word);
      items.push(isStart ? word : (items.pop() ?? '') + word);
    }
  }
  return items.join('\n');
}

export const isPostQuantum = ({ algorithm }: EncryptionKey): boolean =>
  algorithm.scheme === mlkem768X25519 || algorithm.scheme === mlkem768Curve9767;

/** Returns the recipients of one file, without duplicates. */
export function parseRecipients(content: Content, name: string): EncryptionKey[] {
  const keys = readEncryptionKeys(unwrapLines(content, name), name, 'public');
  if (new Set(keys.map(isPostQuantum)).size > 1)
    createReject(name)(
      'has both post-quantum (age1pq1…) and classical keys: encrypt to each group separately',
    );
  return [...new Map(keys.map((key) => [formatRecipient(key), key])).values()];
}

export const parseVerificationKey = (content: Content, name: string): Uint8Array =>
  readPublicKey(unwrapLines(content, name), name, 'sign');

export function parseSignature(content: Content, name: string): Uint8Array {
  const isRaw = typeof content !== 'string' && content.length < SIGNATURE_DIGITS;
  return readSignature(isRaw ? content : unwrapLines(content, name), name);
}

/** The operations on a panel's own key pair. */
export interface KeyPairType<Pair extends KeyPair<string>> {
  readonly purpose: Purpose;
  generateKeys(): Pair;
  parseKeys(content: Content, name: string): Pair;
  formatPublicKey(pair: Pair): string;
  formatKeyFile(pair: Pair): string;
}

export const SIGNING_KEYS: KeyPairType<KeyPair<'schnorr'>> = {
  purpose: 'sign',
  generateKeys: () => schnorr.keygen(),
  parseKeys: (content, name) => readKeyPair(unwrapLines(content, name), name, 'sign'),
  formatPublicKey: ({ publicKey }) => schnorr.exportPublicKey(publicKey),
  formatKeyFile,
};

export type Identity = EncryptionKey & KeyPair<AgeKind>;

export const ENCRYPTION_KEYS: KeyPairType<Identity> = {
  purpose: 'encrypt',
  generateKeys: () => ({ algorithm: ALGORITHMS.mlkem768x25519, ...mlkem768X25519.keygen() }),
  parseKeys(content, name) {
    const keys = readEncryptionKeys(unwrapLines(content, name), name, 'secret');
    if (keys.length === 1) return keys[0] as Identity;
    for (const { secretKey } of keys) secretKey?.destroy();
    return createReject(name)(`has ${keys.length} secret keys, but 1 is expected`);
  },
  formatPublicKey: formatRecipient,
  formatKeyFile: ({ algorithm, secretKey }) =>
    `${secretKey.export({ format: algorithm.format as never })}\n`,
};
