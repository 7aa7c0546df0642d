/** libsodium's XChaCha20-Poly1305, with the nonce before the ciphertext. */
import sodium from 'sodium-native';

export function encryptWithSodium(plaintext, key, nonce, aad = null) {
  const message = Buffer.concat([nonce], plaintext.length + 40);
  sodium.crypto_aead_xchacha20poly1305_ietf_encrypt(
    message.subarray(24),
    plaintext,
    aad,
    null,
    nonce,
    key,
  );
  return message;
}

export function decryptWithSodium(message, key, aad = null) {
  const plaintext = Buffer.alloc(message.length - 40);
  const [nonce, ciphertext] = [message.subarray(0, 24), message.subarray(24)];
  sodium.crypto_aead_xchacha20poly1305_ietf_decrypt(plaintext, null, ciphertext, aad, nonce, key);
  return plaintext;
}
