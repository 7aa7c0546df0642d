/** Formatting and parsing the command's key and signature files. The browser example shares this. */
import { bytesToHex, Curve9767Error, ecdh, hexToBytes, type KeyPair, schnorr } from 'curve9767';
import { Failure } from './failure.ts';

/** The scheme for each purpose of a key. */
export const SCHEMES = { sign: schnorr, encrypt: ecdh } as const;
export type Purpose = keyof typeof SCHEMES;
export type KeyPairFor<P extends Purpose> = ReturnType<(typeof SCHEMES)[P]['keygen']>;

export type Key =
  | { readonly purpose: Purpose; readonly publicKey: Uint8Array; readonly secretKey?: undefined }
  | ({ readonly purpose: Purpose } & KeyPair<'schnorr' | 'ecdh'>);

/** A file's bytes, or text from an argument or a form field. */
export type Content = string | Uint8Array;

export const MAX_TEXT_BYTES = 2 ** 16;
const SIGNATURE_BYTES = 64;
export const SIGNATURE_DIGITS = 2 * SIGNATURE_BYTES;
const SIGNATURE_PREFIX = 'curve9767-sha256-signature1-';
const PURPOSE_BY_KIND: Readonly<Record<string, Purpose>> = { schnorr: 'sign', ecdh: 'encrypt' };
export const PURPOSE_NAMES: Readonly<Record<Purpose, string>> = {
  sign: 'signing',
  encrypt: 'encryption',
};

type Reject = (reason: string) => never;

/** `name` identifies the content in each message. */
export const createReject =
  (name: string, status?: 1): Reject =>
  (reason) => {
    throw new Failure(`${name} ${reason}`, status);
  };

export function checkNotUtf16(text: string, reject: Reject): void {
  if (/^.{0,3}(\0[^\0]){4}/s.test(text)) reject('is in UTF-16: save it as UTF-8');
}

/** Returns the lines of `content` that are neither blank nor comments. */
export function readLines(
  content: Content,
  reject: Reject,
  maxBytes: number,
): [string, ...string[]] {
  if (content.length > maxBytes) reject('is too long to be a key or a signature');
  const text = typeof content === 'string' ? content : new TextDecoder().decode(content);
  checkNotUtf16(text, reject);
  const lines = text
    .split(/[\r\n]/)
    .map((line) => (line.split('#')[0] as string).trim())
    .filter(Boolean);
  if (lines.some((line) => line.startsWith('-----')))
    reject('is PEM, but only the format of `curve9767 keygen` is supported');
  return [lines[0] ?? reject('is empty, apart from any comments'), ...lines.slice(1)];
}

function readSingleLine(content: Content, reject: Reject): string {
  const lines = readLines(content, reject, MAX_TEXT_BYTES);
  if (lines.length > 1)
    reject(`has ${lines.length} lines of text, but 1 is expected: was it wrapped or concatenated?`);
  return lines[0];
}

interface Importer<Pair> {
  importKey(text: string): Pair;
  importPublicKey(text: string): Uint8Array;
}

/** Imports a secret or a public key, as the prefix of `line` says. */
export function importKeyLine<Pair>(
  scheme: Importer<Pair>,
  line: string,
  name: string,
): Pair | { publicKey: Uint8Array } {
  try {
    if (/^(age|curve9767-[\w.]+)-secret/i.test(line)) return scheme.importKey(line);
    return { publicKey: scheme.importPublicKey(line) };
  } catch (error) {
    if (!(error instanceof Curve9767Error) || error.code === 'ERR_BACKEND') throw error;
    throw new Failure(error.message.replace(/^(text|value|the key)\b/, () => name));
  }
}

/** Parses a secret or a public key, which must be for `expected` if that is given. */
export function readKey(content: Content, name: string, expected?: Purpose): Key {
  const reject: Reject = createReject(name);
  const line = readSingleLine(content, reject);
  const prefix = line.slice(0, SIGNATURE_PREFIX.length).toLowerCase();
  if (prefix === SIGNATURE_PREFIX) reject('is a signature, not a key');
  if (/^age(1|-secret)/.test(prefix)) reject('is an age key, but a Curve9767 key is expected');
  const [, kindText = '', type] = /^curve9767-([a-z\d.]{1,20})-(secret|public)/i.exec(line) ?? [];
  const kind = kindText.toLowerCase();
  const purpose = Object.hasOwn(PURPOSE_BY_KIND, kind) && PURPOSE_BY_KIND[kind];
  if (!purpose) {
    const reason = type ? `is a key for ${kind}` : 'is not a key, or its prefix was changed';
    reject(`${reason}: it must begin curve9767-schnorr- or curve9767-ecdh-`);
  }
  if (expected && expected !== purpose)
    reject(
      `is a key for ${PURPOSE_NAMES[purpose]}, but one for ${PURPOSE_NAMES[expected]} is expected`,
    );
  return { purpose, ...importKeyLine<KeyPair<'schnorr' | 'ecdh'>>(SCHEMES[purpose], line, name) };
}

export function readPublicKey(content: Content, name: string, purpose: Purpose): Uint8Array {
  const { publicKey, secretKey } = readKey(content, name, purpose);
  if (!secretKey) return publicKey;
  secretKey.destroy();
  throw new Failure(`${name} is a secret key, but a public key is expected`);
}

export function readKeyPair<P extends Purpose>(
  content: Content,
  name: string,
  purpose: P,
): KeyPairFor<P> {
  const key = readKey(content, name, purpose);
  if (key.secretKey) return key as never;
  throw new Failure(`${name} is a public key, but a secret key is expected`);
}

export const formatPublicKey = ({ purpose, publicKey }: Key): string =>
  SCHEMES[purpose].exportPublicKey(publicKey as never);

/** The library's own text, so that `importKey` accepts the file unchanged. */
export const formatKeyFile = ({ secretKey }: KeyPair<string>): string => `${secretKey.export()}\n`;

export const formatSignature = (signature: Uint8Array): string =>
  SIGNATURE_PREFIX + bytesToHex(signature);

/** Parses a raw signature or its text, which is always longer. Returns a copy. */
export function readSignature(content: Content, name: string): Uint8Array {
  const reject = createReject(name, 1);
  if (typeof content !== 'string' && content.length < SIGNATURE_DIGITS) {
    if (content.length === SIGNATURE_BYTES) return Uint8Array.from(content);
    // 0xef starts a byte-order mark.
    if (content[0] !== 0xef && content.some((byte) => byte > 127))
      reject(`has ${content.length} bytes, and a raw signature has ${SIGNATURE_BYTES}`);
  }
  const line = readSingleLine(content, reject).toLowerCase();
  if (/^curve9767-.{1,20}-(secret|public)/.test(line)) reject('is a key, not a signature');
  if (!line.startsWith(SIGNATURE_PREFIX))
    reject(`is not a signature, which begins ${SIGNATURE_PREFIX}`);
  const digits = line.slice(SIGNATURE_PREFIX.length);
  if (/[^\da-f]/.test(digits)) reject('was changed: it has a character that is not a hex digit');
  if (digits.length !== SIGNATURE_DIGITS)
    reject(`was truncated or changed: it has ${digits.length} digits, not ${SIGNATURE_DIGITS}`);
  return hexToBytes(digits);
}
