/** Encryption to a public key, by RFC 9180 with HKDF-SHA256 and ChaCha20-Poly1305. */
import { checkNotExportedKey } from '../../encoding/key-detection.ts';
import type { KeyPair } from '../../keys/key-functions.ts';
import type { PeerKey } from '../../keys/public-key-types.ts';
import type { SecretKey } from '../../keys/secret-key.ts';
import { freezeApi, withArityCheck } from '../../runtime/api.ts';
import { checkNotBlank } from '../../runtime/blank.ts';
import { readMessage } from '../../runtime/byte-arguments.ts';
import type { Bytes } from '../../runtime/bytes.ts';
import { rejectArgument } from '../../runtime/errors.ts';
import { createDhkem } from '../../schemes/dhkem.ts';
import { KEM, type Kem } from '../../schemes/kem.ts';
import { type ProtocolCurve, readAgreement } from '../../schemes/protocol-agreement.ts';
import { type SecretScope, withScope } from '../../secret/scope.ts';
import type { BytesTransformStream } from '../stream-types.ts';
import { createRecipient, createSender, type Recipient, type Sender } from './contexts.ts';
import { createDriver, createOpening, createSealing } from './messages.ts';
import {
  bindSettings,
  CONTEXT_OPTIONS,
  type ContextOptions,
  type SealOptions,
  type Suite,
} from './settings.ts';
import { openStream, sealStream } from './streams.ts';

export interface Hpke<Kind extends string> {
  /**
   * A message that only the holder of the secret key can open, 48 bytes longer than its plaintext,
   * or 1,136 with a hybrid key. It does not say who sent it. An invalid key throws `ERR_INVALID_POINT`.
   *
   * @param plaintext - The bytes to encrypt, up to 1 GiB.
   * @param publicKey - The public key.
   * @param options - `info`, `aad`, `psk` and `pskId`.
   * @returns `enc`, followed by the ciphertext.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * const message = new TextEncoder().encode('hello');
   * console.log(hpke(ecdh).seal(message, ecdh.keygen().publicKey).length); // 53
   * ```
   */
  seal(plaintext: Uint8Array, publicKey: PeerKey<Kind>, options?: SealOptions): Bytes;
  /**
   * The plaintext. Anything wrong with the message, key or options throws `ERR_DECRYPTION_FAILED`.
   *
   * @param sealed - The output of sealing.
   * @param secretKey - A secret key of this kind.
   * @param options - `info`, `aad`, `psk` and `pskId`.
   * @returns The plaintext.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @throws `ERR_DECRYPTION_FAILED` if the message, the key or an option is wrong.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * const box = hpke(ecdh);
   * const { secretKey, publicKey } = ecdh.keygen();
   * const message = new TextEncoder().encode('hello');
   * const sealed = box.seal(message, publicKey, { info: 'my app v1' });
   * console.log(new TextDecoder().decode(box.open(sealed, secretKey, { info: 'my app v1' }))); // hello
   * ```
   */
  open(sealed: Uint8Array, secretKey: SecretKey<Kind>, options?: SealOptions): Bytes;
  /**
   * `seal`, in one batch with other calls made close by. The addon runs their exchanges off the main thread.
   *
   * @param plaintext - The bytes to encrypt, up to 1 GiB.
   * @param publicKey - The public key.
   * @param options - `info`, `aad`, `psk` and `pskId`.
   * @returns A promise of the message. It rejects where `seal` throws.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * const message = new TextEncoder().encode('hello');
   * const sealed = await hpke(ecdh).sealAsync(message, ecdh.keygen().publicKey);
   * console.log(sealed.length); // 53
   * ```
   */
  sealAsync(plaintext: Uint8Array, publicKey: PeerKey<Kind>, options?: SealOptions): Promise<Bytes>;
  /**
   * `open`, batched like `sealAsync`.
   *
   * @param sealed - The output of sealing.
   * @param secretKey - A secret key of this kind.
   * @param options - `info`, `aad`, `psk` and `pskId`.
   * @returns A promise of the plaintext. It rejects where `open` throws.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * const box = hpke(ecdh);
   * const { secretKey, publicKey } = ecdh.keygen();
   * const message = new TextEncoder().encode('hello');
   * console.log(new TextDecoder().decode(await box.openAsync(box.seal(message, publicKey), secretKey))); // hello
   * ```
   */
  openAsync(sealed: Uint8Array, secretKey: SecretKey<Kind>, options?: SealOptions): Promise<Bytes>;
  /**
   * `seal` for each plaintext, with `null` where its key is invalid or of the wrong length.
   *
   * @param plaintexts - The plaintexts, up to 1 GiB together.
   * @param publicKeyOrKeys - One public key for all items, or an array with one for each.
   * @param options - `info`, `aad`, `psk` and `pskId`.
   * @returns A message or `null` for each plaintext.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * const message = new TextEncoder().encode('hello');
   * console.log(hpke(ecdh).sealMany([message, message], ecdh.keygen().publicKey).length); // 2
   * ```
   */
  sealMany(
    plaintexts: readonly Uint8Array[],
    publicKeyOrKeys: PeerKey<Kind> | readonly PeerKey<Kind>[],
    options?: SealOptions,
  ): (Bytes | null)[];
  /**
   * `open` for each message, with `null` for one that cannot be decrypted.
   *
   * @param sealed - The output of sealing.
   * @param secretKeyOrKeys - One secret key for all items, or an array with one for each.
   * @param options - `info`, `aad`, `psk` and `pskId`.
   * @returns A plaintext or `null` for each message.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * const box = hpke(ecdh);
   * const { secretKey, publicKey } = ecdh.keygen();
   * const message = new TextEncoder().encode('hello');
   * const opened = box.openMany([box.seal(message, publicKey), message], secretKey);
   * console.log(opened[0]?.length, opened[1]); // 5 null
   * ```
   */
  openMany(
    sealed: readonly Uint8Array[],
    secretKeyOrKeys: SecretKey<Kind> | readonly SecretKey<Kind>[],
    options?: SealOptions,
  ): (Bytes | null)[];
  /**
   * For many messages, in order, with one exchange. Send its `enc` first.
   *
   * @param publicKey - The public key.
   * @param options - `info`, `psk` and `pskId`.
   * @returns The sending context.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * using sender = hpke(ecdh).createSender(ecdh.keygen().publicKey);
   * console.log(sender.enc.length); // 32
   * ```
   */
  createSender(publicKey: PeerKey<Kind>, options?: ContextOptions): Sender;
  /**
   * The other end of a sender, from its `enc`.
   *
   * @param enc - The sender's `enc`.
   * @param secretKey - A secret key of this kind.
   * @param options - `info`, `psk` and `pskId`.
   * @returns The receiving context.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @throws `ERR_DECRYPTION_FAILED` if `enc` is invalid.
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
  createRecipient(enc: Uint8Array, secretKey: SecretKey<Kind>, options?: ContextOptions): Recipient;
  /**
   * Encrypts a file or a stream of any length, in flat memory.
   *
   * @param publicKey - The public key.
   * @param options - `info`, `psk` and `pskId`.
   * @returns A stream from plaintext to sealed bytes.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * const sealed = new Blob(['hello']).stream().pipeThrough(hpke(ecdh).sealStream(ecdh.keygen().publicKey));
   * console.log((await new Response(sealed).bytes()).length); // 64
   * ```
   */
  sealStream(publicKey: PeerKey<Kind>, options?: ContextOptions): BytesTransformStream;
  /**
   * Gives out only what is authentic, and errors if the stream was changed, cut or extended.
   *
   * @param secretKey - A secret key of this kind.
   * @param options - `info`, `psk` and `pskId`.
   * @returns A stream from sealed bytes to plaintext, which fails with `ERR_DECRYPTION_FAILED`.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * const box = hpke(ecdh);
   * const { secretKey, publicKey } = ecdh.keygen();
   * const sealed = new Blob(['hello']).stream().pipeThrough(box.sealStream(publicKey));
   * console.log(await new Response(sealed.pipeThrough(box.openStream(secretKey))).text()); // hello
   * ```
   */
  openStream(secretKey: SecretKey<Kind>, options?: ContextOptions): BytesTransformStream;
  /**
   * The RFC's key pair for at least 32 random bytes.
   *
   * @param ikm - At least 32 random bytes.
   * @returns The key pair.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_KEY` if `ikm` is blank or is an exported key.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { hpke } from 'curve9767/hpke';
   * const ikm = crypto.getRandomValues(new Uint8Array(32));
   * console.log(hpke(ecdh).deriveKeyPair(ikm).publicKey.length); // 32
   * ```
   */
  deriveKeyPair(ikm: Uint8Array): KeyPair<Kind>;
}

function deriveSeed(scope: SecretScope, kem: Kem, value: unknown): Uint8Array {
  const ikm = scope.copy(readMessage(value, 'ikm'));
  const { seedLength } = kem.keys;
  if (ikm.length < seedLength)
    rejectArgument('ikm', `at least ${seedLength} random bytes`, `${ikm.length} bytes`);
  checkNotBlank(ikm, () => 'ikm');
  checkNotExportedKey(ikm, 'ikm');
  return kem.deriveSeed(scope, ikm);
}

/**
 * HPKE over `ecdh` from `curve9767`, `x25519` from `curve9767/montgomery`, or a post-quantum KEM from
 * `curve9767/hybrid`.
 *
 * @param curve - `ecdh`, `x25519`, `mlkem768X25519` or `mlkem768Curve9767`.
 * @returns The curve's HPKE functions.
 * @throws `ERR_INVALID_ARGUMENT` for any other `curve`.
 * @example
 * ```ts
 * import { ecdh } from 'curve9767';
 * import { hpke } from 'curve9767/hpke';
 * const box = hpke(ecdh);
 * const { secretKey, publicKey } = ecdh.keygen();
 * const message = new TextEncoder().encode('hello');
 * console.log(new TextDecoder().decode(box.open(box.seal(message, publicKey), secretKey))); // hello
 * ```
 */
export const hpke = /* @__PURE__ */ withArityCheck(
  'hpke',
  <Kind extends string>(curve: ProtocolCurve<Kind>): Hpke<Kind> => {
    const kem =
      KEM.find(curve) ?? createDhkem(readAgreement(curve, ', or a KEM from curve9767/hybrid'));
    const suite: Suite = { kem };
    const sealing = createDriver(suite, createSealing(kem));
    const opening = createDriver(suite, createOpening(kem));
    const startSender = bindSettings(suite, CONTEXT_OPTIONS, createSender);
    return freezeApi<Hpke<Kind>>({
      seal: sealing.runOne,
      open: opening.runOne,
      sealAsync: sealing.runAsync,
      openAsync: opening.runAsync,
      sealMany: sealing.runMany,
      openMany: opening.runMany,
      createSender: (key, options) => startSender(key, undefined, options),
      createRecipient: bindSettings(suite, CONTEXT_OPTIONS, createRecipient),
      sealStream: (key, options) => sealStream(suite, key, options),
      openStream: (key, options) => openStream(suite, key, options),
      deriveKeyPair: (ikm) => withScope((scope) => curve.keygen(deriveSeed(scope, kem, ikm))),
    });
  },
);
