/** Parsing the recipients of a file, and wrapping its key for them. */
import { mapChunks } from '../../bindings/batch.ts';
import { assertValid } from '../../bindings/run.ts';
import { runTasks, type Task } from '../../bindings/task.ts';
import { withDecodedKeyText } from '../../encoding/key-text.ts';
import { seal } from '../../generated/hpke.ts';
import { rejectPublicKey } from '../../keys/key-scheme.ts';
import { readBoundedList } from '../../runtime/arguments.ts';
import { copyBytes } from '../../runtime/bytes.ts';
import { Curve9767Error, describeType, fail, rejectArgument } from '../../runtime/errors.ts';
import { NO_RANDOM_ADVICE } from '../../schemes/protocol-agreement.ts';
import { type SecretScope, withScope } from '../../secret/scope.ts';
import { encodeField, MAX_RECIPIENTS, type Stanza } from './header.ts';
import { type RecipientType, WRAPPED_KEY_BYTES } from './recipient-types.ts';

export interface Recipient {
  readonly type: RecipientType;
  /** Unvalidated until the file key is wrapped, which does that work anyway. */
  readonly publicKey: Uint8Array;
  readonly name: string;
}

/** Longer than the text of any public key. */
const MAX_RECIPIENT_LENGTH = 4096;
const SCHEME_NAMES: Readonly<Record<string, string>> = {
  x25519: 'x25519',
  ecdh: 'ecdh',
  mlkem768x25519: 'mlkem768X25519',
  mlkem768curve9767: 'mlkem768Curve9767',
};

/** Returns the kind of key that `text` claims to be, from its prefix. Bech32 has no digit `1`. */
function getKind(text: string): string | undefined {
  if (/^age1pq1/i.test(text)) return 'mlkem768x25519';
  if (/^age1[^1]*$/i.test(text)) return 'x25519';
  return /^curve9767-([a-z\d]+)-public1-/i.exec(text)?.[1]?.toLowerCase();
}

function describeUnsupported(text: string, kind = ''): string {
  if (/^(age-secret-key-|curve9767-\w+-secret1-)/i.test(text))
    return 'is a secret key, but a public key is expected';
  if (Object.hasOwn(SCHEME_NAMES, kind))
    return `has an unsupported recipient type: pass ${SCHEME_NAMES[kind]} to age()`;
  if (/^(ssh|sk|ecdsa)-/.test(text)) return 'has an unsupported recipient type: it is an SSH key';
  if (/^age1/i.test(text))
    return 'has an unsupported recipient type: it is for a plugin or a hardware key, or was changed';
  if (kind) return 'has an unsupported recipient type: it is not a key for encryption';
  return 'is not a recipient, which begins with age1 or is the text of exportPublicKey';
}

function parseRecipient(types: readonly RecipientType[], value: unknown, name: string): Recipient {
  if (typeof value !== 'string')
    return rejectArgument(name, 'a string, as exportPublicKey returns', describeType(value));
  const rejectRecipient = (reason: string): never => fail('ERR_INVALID_KEY', `${name} ${reason}`);
  const text = value.trim();
  if (text.length > MAX_RECIPIENT_LENGTH) rejectRecipient('is too long to be one recipient');
  if (text.startsWith('-----'))
    rejectRecipient('is PEM: convert a public key with importPublicKey and exportPublicKey');
  if (/[\r\n]/.test(text)) rejectRecipient('has several lines: pass each recipient as one item');
  const kind = getKind(text);
  const type =
    types.find(({ keys }) => keys.kind === kind) ??
    rejectRecipient(describeUnsupported(text, kind));
  const { keys } = type;
  try {
    const publicKey =
      keys.age?.decode('public', text, copyBytes) ??
      withDecodedKeyText(keys, 'public', keys.publicKeyLength, text, copyBytes);
    if (publicKey.length === keys.publicKeyLength) return { type, publicKey, name };
  } catch (error) {
    if (!(error instanceof Curve9767Error) || error.code !== 'ERR_INVALID_KEY') throw error;
    rejectRecipient(error.message.replace(/^value /, ''));
  }
  return rejectRecipient(`must encode ${keys.publicKeyLength} bytes`);
}

export function readRecipients(types: readonly RecipientType[], value: unknown): Recipient[] {
  const name = 'options.recipients';
  const recipients = readBoundedList(value, 1, MAX_RECIPIENTS, name).map((item, index) =>
    parseRecipient(types, item, `${name}[${index}]`),
  );
  if (new Set(recipients.map(({ type }) => type.isPostQuantum)).size > 1) {
    const actual = "a mixture, in which the classical keys would decide the file's security";
    rejectArgument(name, 'all post-quantum or all classical', actual);
  }
  return recipients;
}

function* createWrapTask(
  scope: SecretScope,
  { type, publicKey, name }: Recipient,
  fileKey: Uint8Array,
  seed: Uint8Array,
): Task<Stanza> {
  const [cipher, share] =
    (yield* type.encapsulate(scope, publicKey, seed)) ?? rejectPublicKey(type.keys, name);
  const body = assertValid(
    yield seal.createCall({ cipher, plaintext: fileKey }, WRAPPED_KEY_BYTES),
  );
  return { argumentLine: `${type.label} ${encodeField(share)}`, body: encodeField(body) };
}

/** The tasks run in lockstep, so each of their steps is one batch. */
export const wrapForRecipients = (
  recipients: readonly Recipient[],
  fileKey: Uint8Array,
): Stanza[] =>
  mapChunks(recipients, (chunk) =>
    withScope((scope) => {
      const seedsLength = chunk.reduce((sum, { type }) => sum + type.seedLength, 0);
      const seeds = scope.allocateRandom(seedsLength, NO_RANDOM_ADVICE);
      let offset = 0;
      return runTasks(
        chunk.map((recipient) => {
          const seed = seeds.subarray(offset, offset + recipient.type.seedLength);
          offset += seed.length;
          return createWrapTask(scope, recipient, fileKey, seed);
        }),
      );
    }),
  );
