/** The commands `keygen` and `public`. */
import { type SecretKey, schnorr } from 'curve9767';
import { age } from 'curve9767/age';
import { withScopeAsync } from '../secret/scope.ts';
import {
  ALGORITHMS,
  formatRecipient,
  hasEncryptionKey,
  MAX_KEY_LIST_BYTES,
  readEncryptionKeys,
} from './encryption-keys.ts';
import { Failure, quoteText } from './failure.ts';
import { type Content, formatPublicKey, readKey } from './key-files.ts';
import { parseKeyFile } from './key-loading.ts';
import type { Action } from './options.ts';
import { createTextOutput, printLine, writeOutputs } from './output.ts';
import { PassphraseSource } from './passphrase.ts';

interface GeneratedKey {
  readonly secretKey: SecretKey;
  readonly format: 'text' | 'age';
  readonly publicText: string;
}

function generateKey(purpose: string, algorithmName: string): GeneratedKey {
  if (purpose !== 'sign' && purpose !== 'encrypt')
    throw new Failure(`a key is for sign or encrypt, not ${quoteText(purpose)}`);
  const names = purpose === 'sign' ? ['curve9767'] : Object.keys(ALGORITHMS);
  const name = algorithmName.toLowerCase();
  if (!names.includes(name)) {
    const expected = `${names.join(' or ')} for keygen ${purpose}`;
    throw new Failure(`--algorithm must be ${expected}, but is ${quoteText(algorithmName)}`);
  }
  if (purpose === 'sign') {
    const { secretKey, publicKey } = schnorr.keygen();
    return { secretKey, format: 'text', publicText: schnorr.exportPublicKey(publicKey) };
  }
  const algorithm = ALGORITHMS[name as keyof typeof ALGORITHMS];
  const { secretKey, publicKey } = algorithm.scheme.keygen();
  return {
    secretKey,
    format: algorithm.format,
    publicText: formatRecipient({ algorithm, publicKey }),
  };
}

export const runKeygen: Action = async (options, purpose = '', path = '') => {
  const { out = '-', algorithm = 'curve9767', force } = options;
  using passphrases = new PassphraseSource(options);
  const key = generateKey(purpose, algorithm);
  using secretKey = key.secretKey;
  if (path === '-') throw new Failure('a secret key is never printed: name a file for it');
  await writeOutputs(
    createTextOutput({ path: out, force, content: 'text' }, `${key.publicText}\n`),
    {
      path,
      force,
      content: 'secret-key',
      produce: (write) =>
        withScopeAsync(async (scope) => {
          // One line, so that `importKey` accepts the file unchanged.
          const text = `${secretKey.export({ format: key.format as 'text' })}\n`;
          const plaintext = scope.adopt(new TextEncoder().encode(text));
          if (!passphrases.isRequested) return write([plaintext]);
          const passphrase = await passphrases.readPassphrase(quoteText(path), true);
          return write([await age().encrypt(plaintext, { passphrase, armor: true })]);
        }),
    },
  );
};

function formatPublicKeys(content: Content, name: string): string {
  if (!hasEncryptionKey(content, name)) {
    const key = readKey(content, name);
    key.secretKey?.destroy();
    return formatPublicKey(key);
  }
  const keys = readEncryptionKeys(content, name);
  for (const { secretKey } of keys) secretKey?.destroy();
  return keys.map(formatRecipient).join('\n');
}

export const runPublic: Action = async (options, path = '') => {
  using passphrases = new PassphraseSource(options);
  await printLine(await parseKeyFile(path, formatPublicKeys, passphrases, MAX_KEY_LIST_BYTES));
};
