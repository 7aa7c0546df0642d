/** Contexts, which carry many messages in order for one exchange. */
import { runCipherCall } from '../../bindings/output.ts';
import { assertValid, runCall } from '../../bindings/run.ts';
import { runTask } from '../../bindings/task.ts';
import * as native from '../../generated/hpke.ts';
import { rejectPublicKey } from '../../keys/key-scheme.ts';
import { readCheckedPeer } from '../../keys/prepared-key.ts';
import { readLiveKeyState } from '../../keys/secret-key.ts';
import { freezeApi } from '../../runtime/api.ts';
import { readInteger, readOptions } from '../../runtime/arguments.ts';
import { readBytes, readMessage, readTextLength } from '../../runtime/byte-arguments.ts';
import {
  type Bytes,
  copyBytes,
  getByteLength,
  isBytes,
  rejectGrowth,
} from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';
import { readLabel } from '../../runtime/labels.ts';
import { NO_RANDOM_ADVICE, type RawKeyPair } from '../../schemes/protocol-agreement.ts';
import { INTERNAL, OpaqueSecret, OpaqueType, type SecretState } from '../../secret/opaque.ts';
import { createScoped, withScope } from '../../secret/scope.ts';
import { rejectMessage } from '../errors.ts';
import type { OutputOptions } from '../output-options.ts';
import { copyLabel, createSetupCall, type Settings } from './settings.ts';

export interface MessageOptions<Memory extends ArrayBufferLike = ArrayBuffer>
  extends OutputOptions<Memory> {
  /** Data that is authenticated with this message, but is neither encrypted nor sent. */
  readonly aad?: string | Uint8Array | undefined;
}

type Role = 'seal' | 'open';

/** One direction's key and count, and the exporter secret. */
export interface Context extends SecretState {
  /** The only operation that it allows, because both sides have the same key and nonces. */
  readonly role: Role;
  readonly kemId: number;
  readonly cipher: Uint8Array;
  readonly exporterSecret: Uint8Array;
}

const createContext = (settings: Settings, secret: Uint8Array, role: Role): Context =>
  createScoped((scope) => {
    const context = assertValid(runCall(createSetupCall(settings, secret, native.EXPORTS, scope)));
    const cipher = native.getContextCipher(context);
    const exporterSecret = native.getContextExporterSecret(context);
    return { scope, role, kemId: settings.kem.id, cipher, exporterSecret };
  });

export function setUpSender(settings: Settings, key: unknown): [context: Context, enc: Bytes] {
  const { scope, kem } = settings;
  const peer = readCheckedPeer(kem.keys, key, 'publicKey');
  const task = kem.encapsulate(scope, peer, scope.allocateRandom(kem.seedLength, NO_RANDOM_ADVICE));
  const { sharedSecret, enc } = runTask(task) ?? rejectPublicKey(kem.keys, 'publicKey');
  return [createContext(settings, sharedSecret, 'seal'), copyBytes(enc)];
}

export function setUpRecipient(settings: Settings, enc: Uint8Array, key: RawKeyPair): Context {
  const { scope, kem } = settings;
  if (getByteLength(readBytes(enc, 'enc')) !== kem.encLength) rejectMessage();
  const sharedSecret = runTask(kem.decapsulate(scope, key, enc)) ?? rejectMessage();
  return createContext(settings, sharedSecret, 'open');
}

const checkLiveContext = (context: Context): Context =>
  context.scope.isWiped ? fail('ERR_INVALID_STATE', 'this context was destroyed') : context;

/** Seals or opens the next message, as the context's role says. The core advances the count. */
export function processNext(
  context: Context,
  text: Uint8Array,
  aad?: Uint8Array,
  output?: unknown,
): Bytes {
  const { cipher, role } = checkLiveContext(context);
  if (role === 'open') {
    const length = readTextLength(text, native.TAG_BYTES, 'ciphertext') - native.TAG_BYTES;
    if (length < 0) rejectMessage();
    const call = native.open.createCall({ cipher, aad, ciphertext: text }, length);
    return runCipherCall(call, output, true) ?? rejectMessage();
  }
  const length = readTextLength(text, 0, 'plaintext') + native.TAG_BYTES;
  const call = native.seal.createCall({ cipher, aad, plaintext: text }, length);
  const sealed = runCipherCall(call, output, false);
  if (!sealed && getByteLength(text) + native.TAG_BYTES !== length) rejectGrowth();
  return sealed ?? fail('ERR_INVALID_STATE', 'this context has used every nonce: create another');
}

const CONTEXT = new OpaqueType<Context>(
  'Sender or Recipient',
  2,
  'createSender or createRecipient',
  'a copy would reuse nonces',
);
const MESSAGE_OPTIONS = ['aad', 'output'] as const;
const AAD_NAME = 'options.aad';

const processWithLabel = (
  context: Context,
  text: Uint8Array,
  aad: unknown,
  output: unknown,
): Bytes =>
  withScope((scope) => processNext(context, text, copyLabel(scope, aad, AAD_NAME), output));

function processMessage(party: Party, role: Role, text: Uint8Array, options: unknown): Bytes {
  const { aad, output } = readOptions(options, MESSAGE_OPTIONS);
  const context = CONTEXT.read(party);
  if (context.role !== role) fail('ERR_INVALID_STATE', `this context can only ${context.role}`);
  if (aad === undefined) return processNext(context, text, aad, output);
  if (isBytes(aad)) return processNext(context, text, readMessage(aad, AAD_NAME), output);
  return processWithLabel(context, text, aad, output);
}

class Party extends OpaqueSecret {
  /**
   * A secret of up to 8,160 bytes, which both sides get for the same `context` and length.
   *
   * @param context - What the secret is for. Text is encoded as UTF-8.
   * @param length - The length of the result, in bytes.
   * @returns The secret.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_STATE` if the context was destroyed.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * using sender = hpke(ecdh).createSender(ecdh.keygen().publicKey);
   * console.log(sender.export('a reply key', 32).length); // 32
   * ```
   */
  export(context: string | Uint8Array, length: number): Bytes {
    const state = CONTEXT.read(this);
    readInteger(length, 0, native.MAX_EXPORT_BYTES, 'length');
    return withScope((scope) => {
      const label = scope.adopt(readLabel(context, 'context'));
      const { exporterSecret, kemId } = checkLiveContext(state);
      return native.exportSecret.call({ exporterSecret, context: label, kemId }, length);
    });
  }
}

export class Sender extends Party {
  /** 32 bytes that the recipient needs, or 1,120 with a hybrid key. They are public. */
  readonly enc: Bytes;

  /** @internal */
  constructor(token: typeof INTERNAL, context: Context, enc: Bytes) {
    super(token, CONTEXT, context);
    this.enc = enc;
  }

  /**
   * The next message, 16 bytes longer than its plaintext.
   *
   * @param plaintext - The bytes to encrypt, up to 1 GiB.
   * @param options - `aad` and `output`.
   * @returns The ciphertext, in `output` if that is set.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_STATE` if the context was destroyed.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * using sender = hpke(ecdh).createSender(ecdh.keygen().publicKey);
   * console.log(sender.seal(Uint8Array.of(1), { aad: 'header' }).length); // 17
   * ```
   */
  seal<Memory extends ArrayBufferLike = ArrayBuffer>(
    plaintext: Uint8Array,
    options?: MessageOptions<Memory>,
  ): Uint8Array<Memory> {
    return processMessage(this, 'seal', plaintext, options) as Uint8Array as Uint8Array<Memory>;
  }
}

export class Recipient extends Party {
  /**
   * The plaintext of the next message. Any other throws, and leaves the context unchanged.
   *
   * @param ciphertext - The next output of the sender's `seal`.
   * @param options - `aad` and `output`.
   * @returns The plaintext, in `output` if that is set.
   * @throws `ERR_INVALID_ARGUMENT` if `output` is too short or is in a `SharedArrayBuffer`.
   * @throws `ERR_DECRYPTION_FAILED` if the message, the key or an option is wrong.
   * @throws `ERR_INVALID_STATE` if the context was destroyed.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * const box = hpke(ecdh);
   * const { secretKey, publicKey } = ecdh.keygen();
   * const message = new TextEncoder().encode('hello');
   * using sender = box.createSender(publicKey);
   * using recipient = box.createRecipient(sender.enc, secretKey);
   * console.log(new TextDecoder().decode(recipient.open(sender.seal(message)))); // hello
   * ```
   */
  open(ciphertext: Uint8Array, options?: MessageOptions<ArrayBufferLike>): Bytes {
    return processMessage(this, 'open', ciphertext, options);
  }
}

for (const type of [Party, Sender, Recipient]) freezeApi(type);

export const createSender = (settings: Settings, publicKey: unknown): Sender =>
  new Sender(INTERNAL, ...setUpSender(settings, publicKey));

export function createRecipient(settings: Settings, enc: Uint8Array, key: unknown): Recipient {
  const context = setUpRecipient(settings, enc, readLiveKeyState(settings.kem.keys.kind, key));
  return new Recipient(INTERNAL, CONTEXT, context);
}
