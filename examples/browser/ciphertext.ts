/** Identifying the input of decryption: a binary file, or a message that was copied as text. */
import { detectAgeFormat, FORMAT_PREFIX_BYTES } from '../../src/cli/file-format.ts';
import { checkNotUtf16, createReject } from '../../src/cli/key-files.ts';

export interface Ciphertext {
  /** `'sealed'` is the HPKE stream that version 0.2.0 wrote, and that the command still writes. */
  readonly format: 'age' | 'passphrase' | 'sealed';
  readonly content: Blob;
}

const SEALED_MAGIC = 'c9767box';
/** The base64 digits of `SEALED_MAGIC` that do not depend on the next byte. */
const SEALED_BASE64_PREFIX = 'Yzk3Njdib3';
const BEGIN_MARKER = '-----BEGINAGEENCRYPTEDFILE-----';
const END_MARKER = '-----ENDAGEENCRYPTEDFILE-----';
/** Longer text is not loaded into memory, so its armor must be unchanged. */
const MAX_MESSAGE_BYTES = 2 ** 25;

/** Decodes age's armor or plain base64, which mail may have quoted, indented or wrapped. */
export function decodeMessage(text: string, name: string): Blob {
  const reject = createReject(name);
  checkNotUtf16(text, reject);
  const compactText = text.replaceAll(/[\s>\p{Cf}]+/gu, '');
  const [, armor, secondArmor] = compactText.split(BEGIN_MARKER, 3);
  if (secondArmor !== undefined) reject('has several encrypted messages: decrypt one at a time');
  if (armor === undefined && !compactText.startsWith(SEALED_BASE64_PREFIX)) {
    if (/^(#.*)?(age1|age-secret-key-|curve9767-)/i.test(compactText))
      reject('is a key or a signature, not an encrypted message');
    reject('is not an encrypted message or file, or its start is missing');
  }
  if (armor?.includes(END_MARKER) === false) reject('has no END line: copy all of it again');
  try {
    return new Blob([Uint8Array.fromBase64(armor?.split(END_MARKER, 1)[0] ?? compactText)]);
  } catch {
    return reject('was changed or truncated: copy all of it again');
  }
}

/** Resolves to the ciphertext in `file`, or to the reason why there is none. */
export async function identifyCiphertext(file: Blob): Promise<Ciphertext | string> {
  const prefix = await file.slice(0, FORMAT_PREFIX_BYTES).bytes();
  const prefixText = new TextDecoder().decode(prefix);
  if (prefixText.startsWith(SEALED_MAGIC)) return { format: 'sealed', content: file };
  const format = detectAgeFormat(prefix);
  const isTooLong = file.size > MAX_MESSAGE_BYTES;
  if (format && (isTooLong || prefixText.startsWith('age-'))) return { format, content: file };
  if (isTooLong) return 'It is not an encrypted file, or its start is missing.';
  const text = await file.text();
  try {
    return identifyCiphertext(decodeMessage(text, 'It'));
  } catch (error) {
    return `${(error as Error).message}.`;
  }
}
