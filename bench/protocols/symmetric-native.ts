/** The native baselines of `aead`, `hmac` and `hkdf`, with reused buffers where they take one. */
import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  hkdfSync,
  randomFillSync,
} from 'node:crypto';
import sodium from 'sodium-native';
import type { Contender, Jobs } from '../measure.ts';
import { createSymmetricJobs, INFO, KEY, SALT } from './symmetric.ts';

/** Returns a function that returns the same buffer for as long as the length is the same. */
function createBufferCache(): (length: number) => Buffer {
  let buffer = Buffer.alloc(0);
  return (length) => {
    if (buffer.length !== length) buffer = Buffer.alloc(length);
    return buffer;
  };
}

function createSodiumJobs(): Jobs {
  const nonce = Buffer.alloc(24);
  const [getCiphertextBuffer, getPlaintextBuffer] = [createBufferCache(), createBufferCache()];
  return createSymmetricJobs({
    encrypt(plaintext) {
      const ciphertext = getCiphertextBuffer(plaintext.length + 16);
      sodium.randombytes_buf(nonce);
      sodium.crypto_aead_xchacha20poly1305_ietf_encrypt(
        ciphertext,
        plaintext,
        null,
        null,
        nonce,
        KEY,
      );
      return ciphertext;
    },
    decrypt(ciphertext) {
      const plaintext = getPlaintextBuffer(ciphertext.length - 16);
      sodium.crypto_aead_xchacha20poly1305_ietf_decrypt(
        plaintext,
        null,
        ciphertext,
        null,
        nonce,
        KEY,
      );
    },
  });
}

/** OpenSSL has no XChaCha20, so this is ChaCha20-Poly1305, which computes one block less. */
function createNodeJobs(): Jobs {
  const [key, nonce, options] = [createSecretKey(KEY), Buffer.alloc(12), { authTagLength: 16 }];
  return createSymmetricJobs({
    encrypt(plaintext) {
      const cipher = createCipheriv('chacha20-poly1305', key, randomFillSync(nonce), options);
      const ciphertext = cipher.update(plaintext);
      cipher.final();
      return { ciphertext, tag: cipher.getAuthTag() };
    },
    decrypt({ ciphertext, tag }) {
      const decipher = createDecipheriv('chacha20-poly1305', key, nonce, options).setAuthTag(tag);
      return [decipher.update(ciphertext), decipher.final()];
    },
    hmac: (message) => createHmac('sha256', key).update(message).digest(),
    hkdf: () => hkdfSync('sha256', key, SALT, INFO, 32),
  });
}

export const createNativeSymmetricBaselines = (): Contender[] => [
  { name: 'sodium-native', jobs: createSodiumJobs() },
  { name: 'node:crypto', jobs: createNodeJobs() },
];
