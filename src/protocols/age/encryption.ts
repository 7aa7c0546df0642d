/** Encrypting an age file, as bytes or as a stream. */
import { readFlag, readInteger, readOptions } from '../../runtime/arguments.ts';
import { readBytes } from '../../runtime/byte-arguments.ts';
import { type Bytes, concatBytes, getByteLength } from '../../runtime/bytes.ts';
import { rejectArgument } from '../../runtime/errors.ts';
import { NO_RANDOM_ADVICE } from '../../schemes/protocol-agreement.ts';
import { createScoped, type SecretScope, withScope, withScopeAsync } from '../../secret/scope.ts';
import { CHUNK_BYTES, type Coder, type CoderOutput } from '../coder.ts';
import { Records } from '../records.ts';
import { createArmorEncoder, filterBytes } from './armor.ts';
import { formatHeader, NONCE_BYTES, type Stanza } from './header.ts';
import { FILE_KEY_BYTES } from './key-derivation.ts';
import {
  DEFAULT_WORK_FACTOR,
  MAX_WORK_FACTOR,
  MIN_WORK_FACTOR,
  readPassphrase,
  wrapWithPassphrase,
} from './passphrase.ts';
import { PayloadCipher } from './payload.ts';
import type { RecipientType } from './recipient-types.ts';
import { readRecipients, wrapForRecipients } from './recipients.ts';

const OPTION_NAMES = ['recipients', 'passphrase', 'workFactor', 'armor'] as const;

interface Encryption {
  readonly isArmored: boolean;
  readonly cipher: PayloadCipher;
  /** Returns the header and the nonce. It reads the scope's secrets only before it returns. */
  createPrefix(): Uint8Array | Promise<Uint8Array>;
}

/** Validates `options` and generates the file key. Secrets belong to `scope`. */
function startEncryption(
  scope: SecretScope,
  types: readonly RecipientType[],
  options: unknown,
): Encryption {
  const { recipients, passphrase, workFactor, armor } = readOptions(options, OPTION_NAMES);
  const isArmored = readFlag(armor, 'options.armor');
  if ((recipients === undefined) === (passphrase === undefined)) {
    const actual = recipients === undefined ? 'neither' : 'both';
    rejectArgument('options', 'given either recipients or a passphrase', `given ${actual}`);
  }
  const secret = readPassphrase(scope, passphrase);
  const name = 'options.workFactor';
  if (!secret && workFactor !== undefined) rejectArgument(name, 'given with a passphrase', 'not');
  const logCost = readInteger(
    workFactor === undefined ? DEFAULT_WORK_FACTOR : workFactor,
    MIN_WORK_FACTOR,
    MAX_WORK_FACTOR,
    name,
  );
  const parsedRecipients = secret ? [] : readRecipients(types, recipients);

  const random = scope.allocateRandom(FILE_KEY_BYTES + NONCE_BYTES, NO_RANDOM_ADVICE);
  const fileKey = random.subarray(0, FILE_KEY_BYTES);
  const nonce = new Uint8Array(random.subarray(FILE_KEY_BYTES));
  const stanzas = wrapForRecipients(parsedRecipients, fileKey);
  const formatPrefix = (list: readonly Stanza[], key: Uint8Array): Uint8Array =>
    concatBytes(formatHeader(list, key), nonce);
  return {
    isArmored,
    cipher: new PayloadCipher(scope, fileKey, nonce),
    createPrefix: () =>
      secret
        ? withScopeAsync(async (asyncScope) => {
            const key = asyncScope.copy(fileKey);
            return formatPrefix([await wrapWithPassphrase(asyncScope, secret, logCost, key)], key);
          })
        : formatPrefix(stanzas, fileKey),
  };
}

/** Reads all of `plaintext` before it first awaits. */
export async function encryptBytes(
  types: readonly RecipientType[],
  plaintext: Uint8Array,
  options: unknown,
): Promise<Bytes> {
  const [isArmored, prefix, output] = withScope((scope) => {
    const { isArmored, cipher, createPrefix } = startEncryption(scope, types, options);
    const length = getByteLength(readBytes(plaintext, 'plaintext'));
    const prefix = createPrefix();
    if (prefix instanceof Promise) prefix.catch(() => {}); // awaited below, unless this throws
    const prefixLength = prefix instanceof Promise ? 0 : prefix.length;
    return [isArmored, prefix, cipher.encryptAll(plaintext, length, prefixLength)] as const;
  });
  let file = output;
  if (prefix instanceof Promise) file = concatBytes(await prefix, output);
  else file.set(prefix);
  return isArmored ? filterBytes(createArmorEncoder(), file) : file;
}

export const createEncryptionCoder = (types: readonly RecipientType[], options: unknown): Coder =>
  createScoped((scope) => {
    const { isArmored, cipher, createPrefix } = startEncryption(scope, types, options);
    const records = new Records(CHUNK_BYTES);
    const armor = isArmored ? createArmorEncoder() : undefined;
    const encode = (bytes: Uint8Array): CoderOutput => armor?.update(bytes) ?? [bytes];
    let pendingPrefix: Promise<Uint8Array> | undefined = Promise.resolve(createPrefix());
    pendingPrefix.catch(() => {}); // reported by the first `update` or `finish`

    function* flushPrefix(): CoderOutput {
      if (!pendingPrefix) return;
      let output: CoderOutput = [];
      yield pendingPrefix.then((prefix) => {
        output = encode(prefix);
      });
      pendingPrefix = undefined;
      yield* output;
    }
    return {
      *update(chunk, allocate) {
        readBytes(chunk, 'each chunk of the stream');
        yield* flushPrefix();
        for (const record of records.readAllButLast(chunk))
          yield* encode(cipher.encryptChunk(record, false, allocate));
      },
      *finish(allocate) {
        yield* flushPrefix();
        yield* encode(cipher.encryptChunk(records.rest(), true, allocate));
        if (armor) yield* armor.finish();
      },
      wipe() {
        for (const owner of [scope, records, armor]) owner?.wipe();
      },
    };
  });
