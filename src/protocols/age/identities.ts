/** Unwrapping the key of a file with secret keys. */
import { CHUNK_SIZE } from '../../bindings/batch.ts';
import { runTasks, type Task } from '../../bindings/task.ts';
import { open } from '../../generated/hpke.ts';
import { checkLiveKey, findSecretKey } from '../../keys/secret-key.ts';
import { readBoundedList } from '../../runtime/arguments.ts';
import { describeType, fail, rejectArgument } from '../../runtime/errors.ts';
import type { RawKeyPair } from '../../schemes/protocol-agreement.ts';
import { type SecretScope, withScope } from '../../secret/scope.ts';
import { rejectFile, rejectHeader } from './errors.ts';
import { decodeField, MAX_RECIPIENTS, type Stanza } from './header.ts';
import { FILE_KEY_BYTES } from './key-derivation.ts';
import { type RecipientType, WRAPPED_KEY_BYTES } from './recipient-types.ts';

export interface Identity extends RawKeyPair {
  readonly type: RecipientType;
}

type WrappedKey = readonly [share: Uint8Array, ciphertext: Uint8Array];

/** The stanza types of the schemes that `age` accepts. */
const SUPPORTED_STANZA = /^(X25519|mlkem768x25519|curve9767-hpke1 976[78])( |$)/;

/** Returns copies of the keys, in `scope`. */
export function readIdentities(
  scope: SecretScope,
  types: readonly RecipientType[],
  value: unknown,
): Identity[] {
  const getName = (index: number): string => `options.identities[${index}]`;
  const keys = readBoundedList(value, 1, MAX_RECIPIENTS, 'options.identities').map(
    (item, index) =>
      findSecretKey(item) ??
      rejectArgument(getName(index), 'a secret key from keygen or importKey', describeType(item)),
  );
  return keys.map((key, index) => {
    const { scheme, secret, publicKey, mlkemTable } = checkLiveKey(key, getName(index));
    const type =
      types.find(({ keys }) => keys.kind === scheme.kind) ??
      fail(
        'ERR_INVALID_KEY',
        `${getName(index)} is a key for ${scheme.kind}, which was not passed to age()`,
      );
    return { type, secret: scope.copy(secret), publicKey: scope.copy(publicKey), mlkemTable };
  });
}

export const hasLabel = ({ argumentLine }: Stanza, label: string): boolean =>
  `${argumentLine} `.startsWith(`${label} `);

function parseStanza(type: RecipientType, { argumentLine, body }: Stanza): WrappedKey {
  const name = `each ${type.label} stanza`;
  const [shareText, extra] = argumentLine.slice(type.label.length + 1).split(' ', 2);
  if (!shareText || extra) return rejectHeader(`${name} must have exactly 1 more argument`);
  const share = decodeField(shareText, type.shareLength, `the share of ${name}`);
  if (type.isValidShare?.(share) === false)
    rejectHeader(`the share of ${name} must not have low order`);
  return [share, decodeField(body, WRAPPED_KEY_BYTES, `the body of ${name}`)];
}

function* createUnwrapTask(
  scope: SecretScope,
  identity: Identity,
  [share, ciphertext]: WrappedKey,
): Task<Uint8Array | null> {
  const cipher = yield* identity.type.decapsulate(scope, identity, share);
  return cipher && (yield open.createCall({ cipher, ciphertext }, scope.allocate(FILE_KEY_BYTES)));
}

/** Returns the file key, in `owner`. It validates every stanza of the identities' types first. */
export function unwrapWithIdentities(
  owner: SecretScope,
  identities: readonly Identity[],
  stanzas: readonly Stanza[],
): Uint8Array {
  const keysByType = new Map<RecipientType, WrappedKey[]>();
  for (const type of new Set(identities.map(({ type }) => type))) {
    const matching = stanzas.filter((stanza) => hasLabel(stanza, type.label));
    keysByType.set(
      type,
      matching.map((stanza) => parseStanza(type, stanza)),
    );
  }
  for (const identity of identities) {
    const wrappedKeys = keysByType.get(identity.type) ?? [];
    for (let first = 0; first < wrappedKeys.length; first += CHUNK_SIZE) {
      const fileKey = withScope((scope) => {
        const chunk = wrappedKeys.slice(first, first + CHUNK_SIZE);
        const tasks = chunk.map((wrappedKey) => createUnwrapTask(scope, identity, wrappedKey));
        const result = runTasks(tasks).find(Boolean);
        return result && owner.copy(result);
      });
      if (fileKey) return fileKey;
    }
  }
  if (!stanzas.some(({ argumentLine }) => SUPPORTED_STANZA.test(argumentLine)))
    rejectFile("it has only unsupported recipient types, such as an SSH key's or a plugin's");
  return rejectFile(
    identities.length
      ? 'no identity matches any of its recipients'
      : 'it is encrypted to recipients, and not with a passphrase',
  );
}
