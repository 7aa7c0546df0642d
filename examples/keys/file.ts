/** A key in a file: one line of text with a checksum. It is for signing, unless `ecdh` is given. */
import { readFileSync, writeFileSync } from 'node:fs';
import { type KeyPair, schnorr } from 'curve9767';

export interface Family<Kind extends string> {
  keygen(): KeyPair<Kind>;
  importKey(value: string | Uint8Array): KeyPair<Kind>;
}

/** Only its owner can read the file, and one that exists is never replaced. */
export function createKeyFile<Kind extends string = 'schnorr'>(
  path: string,
  family = schnorr as Family<string> as Family<Kind>,
): KeyPair<Kind> {
  const keys = family.keygen();
  writeFileSync(path, `${keys.secretKey.export()}\n`, { flag: 'wx', mode: 0o600 });
  return keys;
}

export function readKeyFile<Kind extends string = 'schnorr'>(
  path: string,
  family = schnorr as Family<string> as Family<Kind>,
): KeyPair<Kind> {
  try {
    return family.importKey(readFileSync(path));
  } catch (cause) {
    throw new Error(`No key in ${path}: ${(cause as Error).message}`, { cause });
  }
}
