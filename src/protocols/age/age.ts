/** The age file format, version 1 (https://c2sp.org/age). */
import type { KeyFunctions } from '../../keys/key-functions.ts';
import type { SecretKey } from '../../keys/secret-key.ts';
import { freezeApi } from '../../runtime/api.ts';
import type { Bytes } from '../../runtime/bytes.ts';
import { createCoderStream } from '../coder-stream.ts';
import type { BytesTransformStream } from '../stream-types.ts';
import { createDecryptionCoder, decryptBytes } from './decryption.ts';
import { createEncryptionCoder, encryptBytes } from './encryption.ts';
import { readRecipientType } from './recipient-types.ts';

/** The kinds of key that can be recipients. */
export type AgeKind = 'x25519' | 'ecdh' | 'mlkem768x25519' | 'mlkem768curve9767';

/** `x25519`, `ecdh`, `mlkem768X25519` or `mlkem768Curve9767`. */
export type AgeScheme = Pick<KeyFunctions<AgeKind>, 'keygen'>;

/** Either `recipients` or `passphrase` is required. */
export interface AgeEncryptOptions {
  /** 1 to 1,024 public keys as text: `age1…`, or the result of `exportPublicKey`. */
  readonly recipients?: readonly string[] | undefined;
  /** Not empty. Text is encoded as UTF-8, without normalisation. */
  readonly passphrase?: string | Uint8Array | undefined;
  /** For a passphrase, 10 to 20, and 18 by default. scrypt uses 2^`workFactor` KiB of memory. */
  readonly workFactor?: number | undefined;
  /** Encodes the file as ASCII text. */
  readonly armor?: boolean | undefined;
}

/** At least one is required. The file's header decides which one is used. */
export interface AgeDecryptOptions {
  /** 1 to 1,024 secret keys of the schemes that were passed to `age`. */
  readonly identities?: readonly SecretKey<AgeKind>[] | undefined;
  /** Text is encoded as UTF-8, without normalisation. */
  readonly passphrase?: string | Uint8Array | undefined;
}

export interface Age {
  /**
   * Encrypts bytes to recipients or with a passphrase. The file does not identify its sender.
   *
   * @param plaintext - The bytes to encrypt. They are read before the call returns.
   * @param options - `recipients` or `passphrase`, and `armor` and `workFactor`.
   * @returns A promise of the file's bytes, also if it is armored.
   * @throws `ERR_INVALID_KEY` for a malformed or unsupported recipient, `ERR_INVALID_POINT` for an
   * invalid one, and `ERR_INVALID_ARGUMENT` for any other invalid argument.
   * @example
   * ```ts
   * import { age } from 'curve9767/age';
   * import { x25519 } from 'curve9767/montgomery';
   * const recipient = x25519.exportPublicKey(x25519.keygen().publicKey, { format: 'age' });
   * const file = await age(x25519).encrypt(new Uint8Array(5), { recipients: [recipient] });
   * console.log(file.length); // 205
   * ```
   */
  encrypt(plaintext: Uint8Array, options: AgeEncryptOptions): Promise<Bytes>;
  /**
   * Decrypts a binary or armored file.
   *
   * @param file - The file's bytes. They are read before the call returns.
   * @param options - `identities` or `passphrase`.
   * @returns A promise of the plaintext.
   * @throws `ERR_DECRYPTION_FAILED`, with the cause in its message, if the file is malformed, was
   * changed, or is not for these options. `ERR_INVALID_KEY` for a key of another scheme, and
   * `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { age } from 'curve9767/age';
   * const passphrase = 'seven random words would be better';
   * const file = await age().encrypt(new TextEncoder().encode('hello'), { passphrase });
   * console.log(new TextDecoder().decode(await age().decrypt(file, { passphrase }))); // hello
   * ```
   */
  decrypt(file: Uint8Array, options: AgeDecryptOptions): Promise<Bytes>;
  /**
   * Encrypts a stream of any length, in constant memory.
   *
   * @param options - `recipients` or `passphrase`, and `armor` and `workFactor`.
   * @returns A stream from plaintext to the file's bytes.
   * @throws The errors with which `encrypt` rejects.
   * @example
   * ```ts
   * import { age } from 'curve9767/age';
   * import { x25519 } from 'curve9767/montgomery';
   * const recipients = [x25519.exportPublicKey(x25519.keygen().publicKey)];
   * const file = new Blob(['hello']).stream().pipeThrough(age(x25519).encryptStream({ recipients }));
   * console.log((await new Response(file).bytes()).length); // 205
   * ```
   */
  encryptStream(options: AgeEncryptOptions): BytesTransformStream;
  /**
   * Decrypts a stream, and outputs each chunk of 64 KiB once it is authenticated. The plaintext is
   * complete only if the stream ends without an error.
   *
   * @param options - `identities` or `passphrase`. The stream has its own copies.
   * @returns A stream from the file's bytes to plaintext, which fails with `ERR_DECRYPTION_FAILED`.
   * @throws `ERR_INVALID_KEY` for a key of another scheme, `ERR_KEY_DESTROYED` for a destroyed one,
   * and `ERR_INVALID_ARGUMENT` for any other invalid argument.
   * @example
   * ```ts
   * import { age } from 'curve9767/age';
   * import { x25519 } from 'curve9767/montgomery';
   * const files = age(x25519);
   * const { secretKey, publicKey } = x25519.keygen();
   * const plaintext = new Blob(['hello'])
   *   .stream()
   *   .pipeThrough(files.encryptStream({ recipients: [x25519.exportPublicKey(publicKey)] }))
   *   .pipeThrough(files.decryptStream({ identities: [secretKey] }));
   * console.log(await new Response(plaintext).text()); // hello
   * ```
   */
  decryptStream(options: AgeDecryptOptions): BytesTransformStream;
}

/**
 * Returns the functions for age files. A bundle contains only the schemes that are passed here.
 *
 * @param schemes - Any of `x25519`, `ecdh`, `mlkem768X25519` and `mlkem768Curve9767`. Passphrases
 * need none.
 * @returns The functions, for passphrases and for keys of those schemes.
 * @throws `ERR_INVALID_ARGUMENT` for any other scheme.
 * @example
 * ```ts
 * import { age } from 'curve9767/age';
 * import { x25519 } from 'curve9767/montgomery';
 * const files = age(x25519);
 * const { secretKey, publicKey } = x25519.keygen();
 * const recipients = [x25519.exportPublicKey(publicKey, { format: 'age' })];
 * const file = await files.encrypt(new TextEncoder().encode('hello'), { recipients });
 * console.log(new TextDecoder().decode(await files.decrypt(file, { identities: [secretKey] }))); // hello
 * ```
 */
export function age(...schemes: readonly AgeScheme[]): Age {
  const types = schemes.map(readRecipientType);
  return freezeApi<Age>({
    encrypt: async (plaintext, options) => encryptBytes(types, plaintext, options),
    decrypt: async (file, options) => decryptBytes(types, file, options),
    encryptStream: (options) => createCoderStream(createEncryptionCoder(types, options)),
    decryptStream: (options) => createCoderStream(createDecryptionCoder(types, options)),
  });
}
