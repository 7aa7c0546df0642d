/** Expected values for the self-tests of the symmetric code, which node:crypto computes. */
import { createCipheriv, createHash } from 'node:crypto';
import type { KnownAnswer } from '../../gen/manifest.ts';
import { computeShake256 } from '../../gen/self-test.ts';

/** More than two batches of the widest ChaCha20, and a partial block. */
export const LONG_TEXT: Buffer = computeShake256(2100, 'plaintext');
export const SHORT_TEXT: Buffer = LONG_TEXT.subarray(0, 70);
export const CIPHER_KEY: Buffer = computeShake256(32, 'key');

export const computeSha256 = (...parts: (string | Uint8Array)[]): Buffer =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();

/** Returns the ciphertext and tag of ChaCha20-Poly1305. */
export function encryptText(
  nonce: Uint8Array,
  aad: Uint8Array,
  plaintext: Uint8Array,
  key: Uint8Array = CIPHER_KEY,
): Buffer {
  const cipher = createCipheriv('chacha20-poly1305', key, nonce, { authTagLength: 16 });
  cipher.setAAD(aad, { plaintextLength: plaintext.length });
  return Buffer.concat([cipher.update(plaintext), cipher.final(), cipher.getAuthTag()]);
}

/** For the operation of shake.ts. */
export const getShakeAnswer = (): KnownAnswer => ({
  operation: 'shake',
  items: [{ data: [SHORT_TEXT], output: computeShake256(32, SHORT_TEXT) }],
});
