/** Decrypting an age file, as bytes or as a stream. */
import { readOptions } from '../../runtime/arguments.ts';
import { readBytes } from '../../runtime/byte-arguments.ts';
import { type Bytes, copyBytes, getByteLength } from '../../runtime/bytes.ts';
import { fail, rejectArgument } from '../../runtime/errors.ts';
import { createScoped, SecretScope, withScopeAsync } from '../../secret/scope.ts';
import type { Allocate, Coder, CoderOutput } from '../coder.ts';
import { Records } from '../records.ts';
import { createArmorDecoder, type Filter, filterBytes, isArmorStart } from './armor.ts';
import { rejectFile, rejectHeader } from './errors.ts';
import { checkMac, type Header, HeaderParser, type Stanza } from './header.ts';
import { hasLabel, type Identity, readIdentities, unwrapWithIdentities } from './identities.ts';
import { readPassphrase, unwrapWithPassphrase } from './passphrase.ts';
import { PayloadCipher, SEALED_CHUNK_BYTES } from './payload.ts';
import type { RecipientType } from './recipient-types.ts';

const OPTION_NAMES = ['identities', 'passphrase'] as const;

interface Credentials {
  readonly identities: readonly Identity[];
  readonly passphrase: Uint8Array | undefined;
}

/** Returns copies, in `scope`. */
function readCredentials(
  scope: SecretScope,
  types: readonly RecipientType[],
  options: unknown,
): Credentials {
  const { identities, passphrase } = readOptions(options, OPTION_NAMES);
  if (identities === undefined && passphrase === undefined)
    rejectArgument('options', 'given identities or a passphrase', 'given neither');
  return {
    identities: identities === undefined ? [] : readIdentities(scope, types, identities),
    passphrase: readPassphrase(scope, passphrase),
  };
}

/** Returns the file key, in `scope`. It reads the credentials only before it returns. */
function unwrapFileKey(
  scope: SecretScope,
  { identities, passphrase }: Credentials,
  stanzas: readonly Stanza[],
): Uint8Array | Promise<Uint8Array> {
  const scryptStanza = stanzas.find((stanza) => hasLabel(stanza, 'scrypt'));
  if (!scryptStanza) return unwrapWithIdentities(scope, identities, stanzas);
  if (stanzas.length > 1) rejectHeader('an scrypt stanza must be the only stanza');
  if (!passphrase) return rejectFile('it is encrypted with a passphrase, and not to recipients');
  return unwrapWithPassphrase(scope, passphrase, scryptStanza);
}

function openPayload(scope: SecretScope, header: Header, fileKey: Uint8Array): PayloadCipher {
  checkMac(header, fileKey);
  return new PayloadCipher(scope, fileKey, header.nonce);
}

/** Reads or copies all of `file` before it first awaits. */
export const decryptBytes = (
  types: readonly RecipientType[],
  file: Uint8Array,
  options: unknown,
): Promise<Bytes> =>
  withScopeAsync(async (scope) => {
    const credentials = readCredentials(scope, types, options);
    const isArmored = isArmorStart(readBytes(file, 'file')[0]);
    const parser = new HeaderParser();
    let payload = parser.parseChunk(isArmored ? filterBytes(createArmorDecoder(), file) : file);
    const header = parser.finish();
    if (credentials.passphrase && !isArmored) payload = copyBytes(payload);
    const fileKey = unwrapFileKey(scope, credentials, header.stanzas);
    const cipher = openPayload(scope, header, fileKey instanceof Promise ? await fileKey : fileKey);
    return cipher.decryptAll(payload);
  });

export const createDecryptionCoder = (types: readonly RecipientType[], options: unknown): Coder =>
  createScoped((credentialScope) => {
    const credentials = readCredentials(credentialScope, types, options);
    const payloadScope = new SecretScope();
    const parser = new HeaderParser();
    const records = new Records(SEALED_CHUNK_BYTES);
    let armor: Filter | undefined;
    let cipher: PayloadCipher | undefined;
    let isStarted = false;

    function checkNotCancelled(): void {
      if (payloadScope.isWiped) fail('ERR_INVALID_STATE', 'this stream was cancelled');
    }

    // The stream can be cancelled while scrypt runs, so the file key has a scope of its own.
    const openHeader = (header: Header): Promise<void> =>
      withScopeAsync(async (scope) => {
        checkNotCancelled();
        const pendingKey = unwrapFileKey(scope, credentials, header.stanzas);
        credentialScope.wipe();
        const fileKey = await pendingKey;
        checkNotCancelled();
        cipher = openPayload(payloadScope, header, fileKey);
      });

    function* decryptParts(parts: Iterable<Uint8Array>, allocate?: Allocate): CoderOutput {
      for (let part of parts) {
        if (!parser.header) part = parser.parseChunk(part);
        if (!parser.header) continue;
        if (!cipher) yield openHeader(parser.header);
        for (const record of records.readAllButLast(part))
          yield (cipher as PayloadCipher).decryptChunk(record, false, allocate);
      }
    }

    return {
      update(chunk, allocate) {
        if (!getByteLength(readBytes(chunk, 'each chunk of the stream'))) return [];
        if (!isStarted && isArmorStart(chunk[0])) armor = createArmorDecoder();
        isStarted = true;
        return decryptParts(armor?.update(chunk) ?? [chunk], allocate);
      },
      *finish(allocate) {
        if (armor) yield* decryptParts(armor.finish(), allocate);
        parser.finish();
        yield (cipher as PayloadCipher).decryptChunk(records.rest(), true, allocate);
      },
      wipe() {
        for (const owner of [credentialScope, payloadScope, records]) owner.wipe();
      },
    };
  });
