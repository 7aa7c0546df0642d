/** The commands `encrypt` and `decrypt`, for sealed streams and for age files. */
import { isatty } from 'node:tty';
import { ecdh, type SecretKey } from 'curve9767';
import { type Age, type AgeKind, age } from 'curve9767/age';
import { hpke } from 'curve9767/hpke';
import { CODER, type Coder } from '../protocols/coder.ts';
import {
  ALGORITHMS,
  type EncryptionKey,
  formatRecipient,
  MAX_KEY_COUNT,
  MAX_KEY_LIST_BYTES,
  readEncryptionKeys,
} from './encryption-keys.ts';
import { Failure } from './failure.ts';
import { convertDecryptionError, detectAgeFormat, FORMAT_PREFIX_BYTES } from './file-format.ts';
import { Input } from './input.ts';
import { MAX_CHUNK_BYTES } from './io.ts';
import { type ParseKey, parseKeyArgument, parseKeyFile } from './key-loading.ts';
import type { Action } from './options.ts';
import { writeOutputs } from './output.ts';
import { PassphraseSource } from './passphrase.ts';
import { createSealedStreamCoder, isSealedStream } from './sealed-streams.ts';
import { formatOutputName } from './target.ts';
import { transformInput } from './transform.ts';

const createAge = (): Age => age(...Object.values(ALGORITHMS).map(({ scheme }) => scheme));

const createKeyParser =
  (type: 'secret' | 'public'): ParseKey<EncryptionKey[]> =>
  (content, name) =>
    readEncryptionKeys(content, name, type);

function checkKeyCount(keys: readonly unknown[]): void {
  if (keys.length > MAX_KEY_COUNT) throw new Failure(`at most ${MAX_KEY_COUNT} keys can be given`);
}

async function loadRecipients(keys: string[], paths: string[]): Promise<EncryptionKey[]> {
  const recipients: EncryptionKey[] = [];
  const parse = createKeyParser('public');
  checkKeyCount([...keys, ...paths]);
  for (const [index, argument] of [...keys, ...paths].entries()) {
    const load = index < keys.length ? parseKeyArgument : parseKeyFile;
    recipients.push(...(await load(argument, parse, undefined, MAX_KEY_LIST_BYTES)));
    checkKeyCount(recipients);
  }
  return recipients;
}

export const runEncrypt: Action = async (options, path = '') => {
  const { to = [], 'recipients-file': paths = [], out = '', armor, force } = options;
  using passphrases = new PassphraseSource(options);
  const hasRecipients = to.length + paths.length > 0;
  if (hasRecipients && passphrases.isRequested)
    throw new Failure('a file is encrypted either to recipients or with a passphrase, not both');
  if (!hasRecipients && !passphrases.isRequested)
    throw new Failure('encrypt requires --to, --recipients-file or --passphrase');
  const recipients = await loadRecipients(to, paths);
  const input = new Input(path);

  async function createStream(): Promise<TransformStream> {
    const [first] = recipients;
    if (!first) {
      const passphrase = await passphrases.readPassphrase(formatOutputName(out), true);
      return age().encryptStream({ passphrase, armor });
    }
    if (recipients.length === 1 && first.algorithm === ALGORITHMS.curve9767 && !armor)
      return hpke(ecdh).sealStream(first.publicKey);
    try {
      return createAge().encryptStream({ recipients: recipients.map(formatRecipient), armor });
    } catch (error) {
      throw new Failure((error as Error).message.replace(/^options\./, 'the '));
    }
  }
  await writeOutputs({
    path: out,
    force,
    content: armor ? 'text' : 'binary',
    produce: async (write) => transformInput(input, CODER.read(await createStream()), write),
  });
};

async function createDecryptionCoder(
  input: Input,
  identities: SecretKey<AgeKind>[],
  passphrases: PassphraseSource,
): Promise<Coder> {
  const isSealed = await isSealedStream(input);
  if (identities.length && isSealed) return createSealedStreamCoder(input, identities);
  if (identities.length) return CODER.read(createAge().decryptStream({ identities }));
  // Armor that is pasted into the terminal must end before the prompt reads from it.
  const isTyped = isatty(input.inheritedDescriptor ?? -1);
  const format = detectAgeFormat(
    await input.peekBytes(isTyped ? MAX_CHUNK_BYTES : FORMAT_PREFIX_BYTES),
  );
  if (isSealed || format === 'age')
    throw new Failure(
      `decrypt requires --key, as ${input.name} is not encrypted with a passphrase`,
    );
  // A file in no known format needs no prompt: the coder reports what is wrong with it.
  const passphrase =
    format || passphrases.isRequested ? await passphrases.readPassphrase(input.name) : 'unused';
  return CODER.read(age().decryptStream({ passphrase }));
}

export const runDecrypt: Action = async (options, path = '') => {
  const { key: keyPaths = [], out = '', force } = options;
  using passphrases = new PassphraseSource(options);
  const identities: SecretKey<AgeKind>[] = [];
  const destroyIdentities = (): void => {
    for (const key of identities) key.destroy();
  };
  try {
    for (const keyPath of keyPaths) {
      const keys = await parseKeyFile(
        keyPath,
        createKeyParser('secret'),
        passphrases,
        MAX_KEY_LIST_BYTES,
      );
      identities.push(...keys.flatMap(({ secretKey }) => secretKey ?? []));
      checkKeyCount(identities);
    }
    const input = new Input(path);
    await writeOutputs({
      path: out,
      force,
      content: 'plaintext',
      async produce(write) {
        const coder = await createDecryptionCoder(input, identities, passphrases);
        destroyIdentities();
        await transformInput(input, coder, write).catch(convertDecryptionError(input.name, 1));
      },
    });
  } finally {
    destroyIdentities();
  }
};
