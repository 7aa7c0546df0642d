/** The secret key of any curve. */
import type { AgeKeyFormat } from '../encoding/age-keys.ts';
import type { Jwk } from '../encoding/jwk.ts';
import { getOwnerName, rejectKind } from '../encoding/key-kind.ts';
import { encodeKeyText, type TextFormat } from '../encoding/key-text.ts';
import type { StandardFormats } from '../encoding/standard-formats.ts';
import { freezeApi } from '../runtime/api.ts';
import { readOneOrEach } from '../runtime/arguments.ts';
import { type Bytes, copyBytes } from '../runtime/bytes.ts';
import { fail, formatName } from '../runtime/errors.ts';
import { INSPECT, INTERNAL, OpaqueSecret, OpaqueType } from '../secret/opaque.ts';
import { type KeyMaterial, type KeyScheme, readFormat } from './key-scheme.ts';

export interface KeyState extends KeyMaterial {
  /** A symmetric key has only the text format. */
  readonly scheme: TextFormat & Partial<KeyScheme>;
  /** A view of the scope's memory. */
  readonly seed: Uint8Array;
}

const KEY = new OpaqueType<KeyState>('SecretKey', 2, 'keygen or importKey', 'store its export()');

/** Returns the state of `value`, which must be a key of `kind`. It may be destroyed. */
export function readSecretKey(
  kind: string,
  value: unknown,
  name: string,
  index?: number,
  expected?: string,
): KeyState {
  const key =
    KEY.find(value) ??
    KEY.read(
      value,
      name,
      index,
      expected ??
        `a secret key from ${getOwnerName(kind)}.keygen or ${getOwnerName(kind)}.importKey`,
    );
  if (key.scheme.kind === kind) return key;
  return rejectKind(formatName(name, index), 'a secret key', kind, key.scheme.kind);
}

/** Returns the state of `value` if it is a secret key of any kind. */
export const findSecretKey = (value: unknown): KeyState | undefined => KEY.find(value);

/** The views of `key` stay valid until more of the caller's code runs. */
export const checkLiveKey = (key: KeyState, name: string, index?: number): KeyState =>
  key.scope.isWiped ? fail('ERR_KEY_DESTROYED', `${formatName(name, index)} was destroyed`) : key;

export const getLiveKey = (key: KeyState, name: string, index?: number): Uint8Array =>
  checkLiveKey(key, name, index).secret;

/** For a call whose other objects have all been read. */
export const readLiveKeyState = (kind: string, value: unknown): KeyState =>
  checkLiveKey(readSecretKey(kind, value, 'secretKey'), 'secretKey');

export const readLiveKey = (kind: string, value: unknown): Uint8Array =>
  readLiveKeyState(kind, value).secret;

/** Reads one live key for all `count` items, or one for each. */
export const readSecretKeys = (
  kind: string,
  value: unknown,
  count: number,
): ((index: number) => KeyState) =>
  readOneOrEach(
    value,
    count,
    'secretKeyOrKeys',
    (item, name, index) => readSecretKey(kind, item, name, index),
    checkLiveKey,
  );

export const createSecretKey = <Kind extends string>(key: KeyState): SecretKey<Kind> =>
  new SecretKey(INTERNAL, KEY, key);

/** An opaque secret key, which holds its own public key. Nothing prints its content. */
export class SecretKey<Kind extends string = string> extends OpaqueSecret {
  /** What the key is for. */
  get kind(): Kind {
    return KEY.read(this).scheme.kind as Kind;
  }

  /**
   * One line of text with a checksum, for `importKey`. This is the form to store.
   *
   * @param options - The `format`.
   * @returns The key in that format.
   * @throws `ERR_KEY_DESTROYED` if the key was destroyed.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * console.log(ecdh.keygen().secretKey.export().slice(0, 23)); // curve9767-ecdh-secret1-
   * ```
   */
  export(options?: { readonly format?: 'text' | undefined }): string;
  /**
   * On a standard curve, PKCS #8 in PEM.
   *
   * @param options - The `format`.
   * @returns The key in that format.
   * @throws `ERR_KEY_DESTROYED` if the key was destroyed.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/ed25519';
   * console.log(ed25519.keygen().secretKey.export({ format: 'pem' }).slice(5, 22)); // BEGIN PRIVATE KEY
   * ```
   */
  export(options: { readonly format: 'pem' }): string;
  /**
   * On a standard curve, PKCS #8 in DER.
   *
   * @param options - The `format`.
   * @returns The key in that format.
   * @throws `ERR_KEY_DESTROYED` if the key was destroyed.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/ed25519';
   * console.log(ed25519.keygen().secretKey.export({ format: 'pkcs8' }).length); // 48
   * ```
   */
  export(options: { readonly format: 'pkcs8' }): Bytes;
  /**
   * On a standard curve, a JSON Web Key.
   *
   * @param options - The `format`.
   * @returns The key in that format.
   * @throws `ERR_KEY_DESTROYED` if the key was destroyed.
   * @example
   * ```ts
   * import { ed25519 } from 'curve9767/ed25519';
   * console.log(ed25519.keygen().secretKey.export({ format: 'jwk' }).crv); // Ed25519
   * ```
   */
  export(options: { readonly format: 'jwk' }): Jwk;
  /**
   * On `x25519` and `mlkem768X25519`, an age identity.
   *
   * @param options - The `format`.
   * @returns The key in that format.
   * @throws `ERR_KEY_DESTROYED` if the key was destroyed.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/montgomery';
   * console.log(x25519.keygen().secretKey.export({ format: 'age' }).slice(0, 16)); // AGE-SECRET-KEY-1
   * ```
   */
  export(options: { readonly format: 'age' }): string;
  export(options?: unknown): string | Bytes | Jwk {
    const key = KEY.read(this);
    const { scheme, seed, publicKey } = key;
    const format = readFormat(scheme, options, ['jwk', 'pkcs8', 'pem']);
    checkLiveKey(key, 'the key');
    if (format === 'text') return encodeKeyText(scheme, 'secret', seed);
    if (format === 'age') return (scheme.age as AgeKeyFormat).encode('secret', seed);
    return (scheme.standard as StandardFormats).write(format, publicKey, seed);
  }

  /**
   * The bare seed or secret, as `keygen` and the C API take it.
   *
   * @returns A copy, which the caller should wipe.
   * @throws `ERR_KEY_DESTROYED` if the key was destroyed.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * console.log(ecdh.keygen().secretKey.toBytes().length); // 32
   * ```
   */
  toBytes(): Bytes {
    return copyBytes(checkLiveKey(KEY.read(this), 'the key').seed);
  }

  override toString(): string {
    const { scheme, scope } = KEY.read(this);
    return `SecretKey(${scheme.kind}${scope.isWiped ? ', destroyed' : ''})`;
  }

  /** @internal */
  override [INSPECT](): string {
    return this.toString();
  }
}
freezeApi(SecretKey);
