/** Reading the keys that arguments name. A key file may be encrypted with a passphrase. */
import { existsSync } from 'node:fs';
import { age } from 'curve9767/age';
import { withScopeAsync } from '../secret/scope.ts';
import { Failure } from './failure.ts';
import { convertDecryptionError, detectAgeFormat } from './file-format.ts';
import { Input } from './input.ts';
import * as keyFiles from './key-files.ts';
import type { PassphraseSource } from './passphrase.ts';

export type ParseKey<T> = (content: keyFiles.Content, name: string) => T;

/** A key's text, which ends in 60 hex digits, a complete age recipient, or an SSH key. */
const KEY_TEXT =
  /^\s*(curve9767-[\w.]+-public1-[^./\\]*|[\w-]*[\da-f]{60,}\s*|age1[a-z\d]{58,}\s*|(ssh|sk|ecdsa)-\S+ AAAA.*)$/i;

/** A file never replaces a complete key, as whoever created that file would choose the recipient. */
const isKeyText = (argument: string): boolean =>
  KEY_TEXT.test(argument) || (/^\s*age1[^./\\]*$/i.test(argument) && !existsSync(argument));

/** Without `passphrases`, a public key is expected, and an encrypted file is rejected. */
export function parseKeyFile<T>(
  path: string,
  parse: ParseKey<T>,
  passphrases?: PassphraseSource,
  maxBytes?: number,
): Promise<T> {
  async function parseContent(content: Uint8Array, name: string): Promise<T> {
    const format = detectAgeFormat(content);
    if (!format) return parse(content, name);
    if (!passphrases)
      throw new Failure(`${name} is an encrypted file, but a public key is expected`);
    if (format === 'age')
      throw new Failure(`${name} is a file that is encrypted to recipients, but a key is expected`);
    const passphrase = await passphrases.readPassphrase(name);
    const plaintext = age().decrypt(content, { passphrase }).catch(convertDecryptionError(name, 2));
    return withScopeAsync(async (scope) => parse(scope.adopt(await plaintext), name));
  }
  return new Input(path).parseContent(parseContent, maxBytes);
}

/** `argument` is a public key's text, or the path of a key file. */
export const parseKeyArgument: typeof parseKeyFile = async (argument, parse, ...rest) =>
  isKeyText(argument) ? parse(argument, 'the public key') : parseKeyFile(argument, parse, ...rest);

export const loadPublicKey = (argument: string, purpose: keyFiles.Purpose): Promise<Uint8Array> =>
  parseKeyArgument(argument, (text, name) => keyFiles.readPublicKey(text, name, purpose));

/** Loads public keys in order, so that an error names the first invalid one. */
export const loadSigningKeys = (keyArguments: readonly string[]): Promise<Uint8Array[]> =>
  Array.fromAsync(keyArguments, (argument) => loadPublicKey(argument, 'sign'));

export const loadKeyPair = <P extends keyFiles.Purpose>(
  path: string,
  purpose: P,
  passphrases: PassphraseSource,
): Promise<keyFiles.KeyPairFor<P>> =>
  parseKeyFile(path, (text, name) => keyFiles.readKeyPair(text, name, purpose), passphrases);
