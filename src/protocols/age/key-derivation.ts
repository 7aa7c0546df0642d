/** HKDF-SHA256 as age uses it, and the ChaCha20-Poly1305 state that takes its output. */
import { assertValid } from '../../bindings/run.ts';
import type { Task } from '../../bindings/task.ts';
import { CIPHER_BYTES } from '../../generated/hpke.ts';
import { expand, hmac } from '../../generated/sha256.ts';
import type { Bytes } from '../../runtime/bytes.ts';
import { encodeUtf8 } from '../../runtime/labels.ts';
import type { SecretScope } from '../../secret/scope.ts';

export const FILE_KEY_BYTES = 16;
export const KEY_BYTES = 32;

export const encodeAscii = (text: string): Bytes => encodeUtf8(text, 'text');

/** Returns a cipher state in `scope`: the derived key, then a nonce and a count of zeros. */
export function* deriveCipher(
  scope: SecretScope,
  inputKey: Uint8Array,
  salt: Uint8Array | undefined,
  info: Uint8Array,
): Task<Uint8Array> {
  const cipher = scope.allocate(CIPHER_BYTES);
  const key = cipher.subarray(0, KEY_BYTES);
  assertValid(yield hmac.createCall({ key: salt, message: inputKey }, key));
  assertValid(yield expand.createCall({ pseudorandomKey: key, info }, key));
  return cipher;
}
