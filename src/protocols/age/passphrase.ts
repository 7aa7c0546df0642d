/** The scrypt recipient type. */
import { CIPHER_BYTES, open, seal } from '../../generated/hpke.ts';
import { type Bytes, concatBytes } from '../../runtime/bytes.ts';
import { rejectArgument } from '../../runtime/errors.ts';
import { readLabel } from '../../runtime/labels.ts';
import { NO_RANDOM_ADVICE } from '../../schemes/protocol-agreement.ts';
import type { SecretScope } from '../../secret/scope.ts';
import { rejectFile, rejectHeader } from './errors.ts';
import { decodeField, encodeField, type Stanza } from './header.ts';
import { encodeAscii, FILE_KEY_BYTES, KEY_BYTES } from './key-derivation.ts';
import { WRAPPED_KEY_BYTES } from './recipient-types.ts';
import { computeScrypt } from './scrypt.ts';

export const DEFAULT_WORK_FACTOR = 18;
export const MIN_WORK_FACTOR = 10;
export const MAX_WORK_FACTOR = 20;
const SALT_BYTES = 16;

/** Returns a copy in `scope`, or undefined if the option is not set. */
export function readPassphrase(scope: SecretScope, value: unknown): Bytes | undefined {
  if (value === undefined) return undefined;
  const passphrase = scope.adopt(readLabel(value, 'options.passphrase'));
  if (!passphrase.length) rejectArgument('options.passphrase', 'at least 1 byte', 'empty');
  return scope.copy(passphrase);
}

async function derivePassphraseCipher(
  scope: SecretScope,
  passphrase: Uint8Array,
  salt: Uint8Array,
  workFactor: number,
): Promise<Uint8Array> {
  const cipher = scope.allocate(CIPHER_BYTES);
  const labeledSalt = concatBytes(encodeAscii('age-encryption.org/v1/scrypt'), salt);
  const key = cipher.subarray(0, KEY_BYTES);
  await computeScrypt(scope.copy(passphrase), labeledSalt, 2 ** workFactor, key);
  return cipher;
}

/** `scope` and `fileKey` must stay allocated until the result settles. */
export async function wrapWithPassphrase(
  scope: SecretScope,
  passphrase: Uint8Array,
  workFactor: number,
  fileKey: Uint8Array,
): Promise<Stanza> {
  const salt = scope.allocateRandom(SALT_BYTES, NO_RANDOM_ADVICE);
  const cipher = await derivePassphraseCipher(scope, passphrase, salt, workFactor);
  const body = encodeField(seal.call({ cipher, plaintext: fileKey }, WRAPPED_KEY_BYTES));
  return { argumentLine: `scrypt ${encodeField(salt)} ${workFactor}`, body };
}

/** Returns the file key in `scope`, which must stay allocated until the result settles. */
export async function unwrapWithPassphrase(
  scope: SecretScope,
  passphrase: Uint8Array,
  { argumentLine, body }: Stanza,
): Promise<Uint8Array> {
  const [, saltText = '', workFactor = ''] =
    /^scrypt (\S+) ([1-9]\d*)$/.exec(argumentLine) ??
    rejectHeader('an scrypt stanza must have a salt and a decimal work factor');
  const salt = decodeField(saltText, SALT_BYTES, "the scrypt stanza's salt");
  const ciphertext = decodeField(body, WRAPPED_KEY_BYTES, "the scrypt stanza's body");
  if (Number(workFactor) > MAX_WORK_FACTOR)
    rejectFile(`its scrypt work factor exceeds the limit of ${MAX_WORK_FACTOR}`);
  const cipher = await derivePassphraseCipher(scope, passphrase, salt, Number(workFactor));
  return (
    open.tryCall({ cipher, ciphertext }, scope.allocate(FILE_KEY_BYTES)) ??
    rejectFile('the passphrase is incorrect')
  );
}
