/** The package has no types of its own. */
declare module 'sodium-native' {
  const sodium: {
    crypto_box_keypair(publicKey: Uint8Array, secretKey: Uint8Array): void;
    crypto_box_seal(sealed: Uint8Array, plaintext: Uint8Array, publicKey: Uint8Array): void;
    crypto_box_seal_open(
      plaintext: Uint8Array,
      sealed: Uint8Array,
      publicKey: Uint8Array,
      secretKey: Uint8Array,
    ): boolean;
    crypto_aead_chacha20poly1305_ietf_encrypt(
      ciphertext: Uint8Array,
      plaintext: Uint8Array,
      aad: null,
      unused: null,
      nonce: Uint8Array,
      key: Uint8Array,
    ): number;
    crypto_aead_xchacha20poly1305_ietf_encrypt: typeof sodium.crypto_aead_chacha20poly1305_ietf_encrypt;
    crypto_aead_xchacha20poly1305_ietf_decrypt(
      plaintext: Uint8Array,
      unused: null,
      ciphertext: Uint8Array,
      aad: null,
      nonce: Uint8Array,
      key: Uint8Array,
    ): number;
    crypto_kem_mlkem768_keypair(publicKey: Uint8Array, secretKey: Uint8Array): void;
    crypto_kem_mlkem768_enc(ciphertext: Uint8Array, secret: Uint8Array, key: Uint8Array): void;
    crypto_kem_mlkem768_dec(secret: Uint8Array, ciphertext: Uint8Array, key: Uint8Array): void;
    crypto_kem_xwing_keypair(publicKey: Uint8Array, secretKey: Uint8Array): void;
    crypto_kem_xwing_enc(ciphertext: Uint8Array, secret: Uint8Array, key: Uint8Array): void;
    crypto_kem_xwing_dec(secret: Uint8Array, ciphertext: Uint8Array, key: Uint8Array): void;
    randombytes_buf(bytes: Uint8Array): void;
    crypto_scalarmult(shared: Uint8Array, secret: Uint8Array, peer: Uint8Array): void;
    crypto_scalarmult_base(publicKey: Uint8Array, secret: Uint8Array): void;
    crypto_sign_keypair(publicKey: Uint8Array, secretKey: Uint8Array): void;
    crypto_sign_seed_keypair(publicKey: Uint8Array, secretKey: Uint8Array, seed: Uint8Array): void;
    crypto_sign_detached(signature: Uint8Array, message: Uint8Array, secretKey: Uint8Array): void;
    crypto_sign_verify_detached(
      signature: Uint8Array,
      message: Uint8Array,
      publicKey: Uint8Array,
    ): boolean;
  };
  export default sodium;
}
