/** The keys of `aead`, which are secret keys with no public key. */
import { containsKeyText } from '../../encoding/key-detection.ts';
import { type KeyInput, MAX_KEY_FILE_BYTES, withKeyInput } from '../../encoding/key-input.ts';
import { type TextFormat, withDecodedKeyText } from '../../encoding/key-text.ts';
import { KEY_BYTES, shake } from '../../generated/aead.ts';
import {
  createSecretKey,
  type KeyState,
  readSecretKey,
  type SecretKey,
} from '../../keys/secret-key.ts';
import { checkNotBlank } from '../../runtime/blank.ts';
import { EMPTY_BYTES } from '../../runtime/bytes.ts';
import { rejectArgument } from '../../runtime/errors.ts';
import { withRandomBytes } from '../../runtime/random.ts';
import { createScoped } from '../../secret/scope.ts';

/** A key from `aead.generateKey` or `aead.importKey`. */
export type AeadKey = SecretKey<'aead'>;

const scheme: TextFormat = { kind: 'aead', shake };

/** `bytes` is the library's own array. */
function createKey(bytes: Uint8Array): AeadKey {
  if (bytes.length !== KEY_BYTES) {
    rejectArgument('value', `${KEY_BYTES} bytes or an exported key`, `${bytes.length} bytes`);
  }
  checkNotBlank(bytes, () => 'value');
  return createScoped((scope) => {
    const secret = scope.copy(bytes);
    return createSecretKey({ scope, scheme, seed: secret, secret, publicKey: EMPTY_BYTES });
  });
}

export const generateKey = (): AeadKey =>
  withRandomBytes(KEY_BYTES, createKey, 'pass 32 random bytes to aead.importKey');

/** Text that was truncated to 32 bytes is rejected too, as it would be a weak key. */
export const importKey = (value: KeyInput): AeadKey =>
  withKeyInput(value, MAX_KEY_FILE_BYTES, (bytes) =>
    typeof value === 'string' || containsKeyText(bytes)
      ? withDecodedKeyText(scheme, 'secret', KEY_BYTES, bytes, createKey)
      : createKey(bytes),
  );

/** Returns the state of `value`, which may be destroyed. */
export const readKey = (value: unknown): KeyState =>
  readSecretKey('aead', value, 'key', undefined, 'a key from aead.generateKey or aead.importKey');
