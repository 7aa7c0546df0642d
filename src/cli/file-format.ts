/** Identifying an encrypted file by its first bytes. The browser example shares this. */
import { Curve9767Error } from 'curve9767';
import { Failure } from './failure.ts';

/** Allows for whitespace before armor. */
export const FORMAT_PREFIX_BYTES = 4096;

const STANZA_BEGINNING = 'age-encryption.org/v1\n-> ';
const PASSPHRASE_HEADER = `${STANZA_BEGINNING}scrypt `;
const ARMOR_BEGINNING = /^\s*-----BEGIN AGE ENCRYPTED FILE-----\s*((?:[A-Za-z\d+/]{4})*)/;

/**
 * Returns `'age'` for an age file whose first stanza is a recipient's, and undefined for another
 * format. A malformed age file counts as `'passphrase'`, so that decryption reports its defect.
 */
export function detectAgeFormat(prefix: Uint8Array): 'passphrase' | 'age' | undefined {
  const text = new TextDecoder().decode(prefix.subarray(0, FORMAT_PREFIX_BYTES));
  const digits = ARMOR_BEGINNING.exec(text)?.[1];
  if (digits === undefined && !text.startsWith('age-encryption.org/')) return undefined;
  const header = digits === undefined ? text : atob(digits);
  const mayBePassphrase = PASSPHRASE_HEADER.startsWith(header.slice(0, PASSPHRASE_HEADER.length));
  return header.startsWith(STANZA_BEGINNING) && !mayBePassphrase ? 'age' : 'passphrase';
}

/** Returns a rejection handler that names the file `name` in an error of decryption. */
export const convertDecryptionError =
  (name: string, status: 1 | 2) =>
  (error: unknown): never => {
    const isInvalid = error instanceof Curve9767Error && error.code === 'ERR_DECRYPTION_FAILED';
    throw isInvalid ? new Failure(`${name}: ${error.message}`, status) : error;
  };
