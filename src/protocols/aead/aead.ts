/** XChaCha20-Poly1305 with a random nonce, which starts the message. */
import { runCipherCall } from '../../bindings/output.ts';
import type { KeyInput } from '../../encoding/key-input.ts';
import * as native from '../../generated/aead.ts';
import { getLiveKey } from '../../keys/secret-key.ts';
import { freezeApi } from '../../runtime/api.ts';
import { readOptions } from '../../runtime/arguments.ts';
import { readMessage, readTextLength } from '../../runtime/byte-arguments.ts';
import { type Bytes, isBytes, rejectGrowth } from '../../runtime/bytes.ts';
import { readOptionalLabel } from '../../runtime/labels.ts';
import { rejectMessage } from '../errors.ts';
import type { OutputOptions } from '../output-options.ts';
import { type AeadKey, generateKey, importKey, readKey } from './keys.ts';
import { takeNonce } from './nonces.ts';

export interface AeadOptions<Memory extends ArrayBufferLike = ArrayBuffer>
  extends OutputOptions<Memory> {
  /**
   * Associated data, such as a record's ID. It is authenticated but not stored, so decryption
   * requires the same value. Text is encoded as UTF-8.
   */
  readonly aad?: string | Uint8Array | undefined;
}

export interface Aead {
  /**
   * Generates a random key.
   *
   * @returns The key. Store its `export()`.
   * @throws `ERR_BACKEND` if the platform has no working `crypto.getRandomValues`.
   * @example
   * ```ts
   * import { aead } from 'curve9767/aead';
   * console.log(aead.generateKey().export().slice(0, 23)); // curve9767-aead-secret1-
   * ```
   */
  generateKey(): AeadKey;
  /**
   * Imports a key. It keeps a copy, so the caller can wipe `value`.
   *
   * @param value - 32 secret bytes, such as a result of `deriveKey` or `hkdf`; or the result of
   * `key.export()`, as a string or a file's bytes.
   * @returns The key.
   * @throws `ERR_INVALID_ARGUMENT` if `value` has the wrong type or length.
   * @throws `ERR_INVALID_KEY` if `value` is blank, malformed text, or a key of another kind.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { aead } from 'curve9767/aead';
   * const [alice, bob] = [ecdh.keygen(), ecdh.keygen()];
   * console.log(aead.importKey(ecdh.deriveKey(alice.secretKey, bob.publicKey))); // SecretKey(aead)
   * ```
   */
  importKey(value: KeyInput): AeadKey;
  /**
   * Encrypts a message under a random nonce. One key may encrypt any number of messages.
   *
   * @param plaintext - At most 1 GiB.
   * @param key - A key from `generateKey` or `importKey`.
   * @param options - `aad` and `output`.
   * @returns The nonce, the ciphertext and the tag: 40 bytes more than `plaintext`.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { aead } from 'curve9767/aead';
   * console.log(aead.encrypt(Uint8Array.of(1), aead.generateKey(), { aad: 'note 7' }).length); // 41
   * ```
   */
  encrypt<Memory extends ArrayBufferLike = ArrayBuffer>(
    plaintext: Uint8Array,
    key: AeadKey,
    options?: AeadOptions<Memory>,
  ): Uint8Array<Memory>;
  /**
   * Authenticates and decrypts a message.
   *
   * @param ciphertext - A result of `encrypt`.
   * @param key - The key that encrypted it.
   * @param options - The same `aad`, and `output`.
   * @returns The plaintext.
   * @throws `ERR_DECRYPTION_FAILED` if `ciphertext` was modified, or `key` or `aad` differs.
   * @throws `ERR_INVALID_ARGUMENT`, `ERR_INVALID_KEY` and `ERR_KEY_DESTROYED` as `encrypt` does.
   * @example
   * ```ts
   * import { aead } from 'curve9767/aead';
   * const key = aead.generateKey();
   * const ciphertext = aead.encrypt(new TextEncoder().encode('hello'), key);
   * console.log(new TextDecoder().decode(aead.decrypt(ciphertext, key))); // hello
   * ```
   */
  decrypt(ciphertext: Uint8Array, key: AeadKey, options?: AeadOptions<ArrayBufferLike>): Bytes;
}

const AEAD_OPTIONS = ['aad', 'output'] as const;
const AAD_NAME = 'options.aad';

/** Unlike a label, an array is not copied. */
const readAad = (aad: unknown): Uint8Array =>
  isBytes(aad) ? readMessage(aad, AAD_NAME) : readOptionalLabel(aad, AAD_NAME);

function encrypt(plaintext: Uint8Array, key: AeadKey, options?: unknown): Bytes {
  const { aad, output } = readOptions(options, AEAD_OPTIONS);
  const keyState = readKey(key);
  const nonce = takeNonce();
  const length = readTextLength(plaintext, 0, 'plaintext') + native.OVERHEAD_BYTES;
  const args = { key: getLiveKey(keyState, 'key'), nonce, aad: readAad(aad), plaintext };
  const call = native.encrypt.createCall(args, length);
  return runCipherCall(call, output, false, native.NONCE_BYTES) ?? rejectGrowth();
}

function decrypt(ciphertext: Uint8Array, key: AeadKey, options?: unknown): Bytes {
  const { aad, output } = readOptions(options, AEAD_OPTIONS);
  const keyState = readKey(key);
  const length = readTextLength(ciphertext, native.OVERHEAD_BYTES, 'ciphertext');
  const args = { key: getLiveKey(keyState, 'key'), aad: readAad(aad), ciphertext };
  if (length < native.OVERHEAD_BYTES) {
    rejectMessage(`ciphertext has ${length} bytes, but the minimum is ${native.OVERHEAD_BYTES}`);
  }
  const call = native.decrypt.createCall(args, length - native.OVERHEAD_BYTES);
  return (
    runCipherCall(call, output, true) ??
    rejectMessage('ciphertext was modified or truncated, or key or options.aad differs')
  );
}

/** Authenticated encryption under a shared key, in the format of libsodium's XChaCha20-Poly1305. */
export const aead: Aead = /* @__PURE__ */ freezeApi({
  generateKey,
  importKey,
  encrypt,
  decrypt,
} as Aead);
