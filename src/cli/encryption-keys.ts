/** Keys for encryption, in any algorithm, and files with several of them. */
import { ecdh, type KeyPair } from 'curve9767';
import type { AgeKind } from 'curve9767/age';
import { mlkem768Curve9767, mlkem768X25519 } from 'curve9767/hybrid';
import { x25519 } from 'curve9767/montgomery';
import { Failure } from './failure.ts';
import { type Content, createReject, importKeyLine, readKey, readLines } from './key-files.ts';

interface Scheme {
  keygen(): KeyPair<AgeKind>;
  importKey(text: string): KeyPair<AgeKind>;
  importPublicKey(text: string): Uint8Array;
  exportPublicKey(publicKey: never, options: { format: never }): unknown;
}

interface Algorithm {
  readonly scheme: Scheme;
  /** The format in which the command writes its keys. */
  readonly format: 'text' | 'age';
  /** Matches the start of its keys, in either format. */
  readonly pattern: RegExp;
}

/** By the value of `--algorithm`. Bech32 has no digit `1`, so a plugin's recipient matches none. */
// biome-ignore format: one row for each algorithm
export const ALGORITHMS = {
  curve9767: { scheme: ecdh, format: 'text', pattern: /^curve9767-ecdh-/i },
  x25519: { scheme: x25519, format: 'age', pattern: /^(curve9767-x25519-|age-secret-key-1|age1[^1]*$)/i },
  mlkem768x25519: { scheme: mlkem768X25519, format: 'age', pattern: /^(curve9767-mlkem768x25519-|age-secret-key-pq-1|age1pq1)/i },
  mlkem768curve9767: { scheme: mlkem768Curve9767, format: 'text', pattern: /^curve9767-mlkem768curve9767-/i },
} as const satisfies Record<string, Algorithm>;

export interface EncryptionKey {
  readonly algorithm: Algorithm;
  readonly publicKey: Uint8Array;
  readonly secretKey?: KeyPair<AgeKind>['secretKey'];
}

export const MAX_KEY_COUNT = 1024;
/** Allows for that many hybrid public keys, with comments. */
export const MAX_KEY_LIST_BYTES = 2 ** 22;
const UNSUPPORTED_KEY = /^(age1|age-plugin-|(ssh|sk|ecdsa)-\S+\s)/i;

const findAlgorithm = (line: string): Algorithm | undefined =>
  Object.values(ALGORITHMS).find(({ pattern }) => pattern.test(line));

function parseKey(line: string, name: string): EncryptionKey {
  const algorithm = findAlgorithm(line);
  if (algorithm) return { algorithm, ...importKeyLine(algorithm.scheme, line, name) };
  if (UNSUPPORTED_KEY.test(line)) {
    const type = /^age/i.test(line)
      ? 'for an age plugin or a hardware key, or was changed'
      : 'an SSH key';
    throw new Failure(`${name} has an unsupported recipient type: it is ${type}`);
  }
  // This throws the error for a key of another purpose, a signature or other text.
  return { algorithm: ALGORITHMS.curve9767, publicKey: readKey(line, name, 'encrypt').publicKey };
}

/** Returns true if the first key of `content` is one for encryption. */
export const hasEncryptionKey = (content: Content, name: string): boolean =>
  !!findAlgorithm(readLines(content, createReject(name), MAX_KEY_LIST_BYTES)[0]);

/** Parses one key on each line, which must all be of `type` if that is given. */
export function readEncryptionKeys(
  content: Content,
  name: string,
  type?: 'secret' | 'public',
): EncryptionKey[] {
  const reject = createReject(name);
  const lines = readLines(content, reject, MAX_KEY_LIST_BYTES);
  if (lines.length > MAX_KEY_COUNT) reject(`exceeds the limit of ${MAX_KEY_COUNT} keys`);
  const keys: EncryptionKey[] = [];
  try {
    for (const [index, line] of lines.entries()) {
      const keyName = lines.length > 1 ? `key ${index + 1} of ${name}` : name;
      const key = parseKey(line, keyName);
      keys.push(key);
      const actualType = key.secretKey ? 'secret' : 'public';
      if (type && type !== actualType)
        throw new Failure(`${keyName} is a ${actualType} key, but a ${type} key is expected`);
    }
  } catch (error) {
    for (const { secretKey } of keys) secretKey?.destroy();
    throw error;
  }
  return keys;
}

export const formatRecipient = ({ algorithm, publicKey }: EncryptionKey): string =>
  algorithm.scheme.exportPublicKey(publicKey as never, {
    format: algorithm.format as never,
  }) as string;
