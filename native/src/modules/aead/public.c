/* XChaCha20-Poly1305 in curve9767.h. A status is public, so these functions branch on one. */
#include "../../runtime/public.h"
#include "../../runtime/pass.h"
#include "generated/aead.h"

_Static_assert(CURVE9767_AEAD_KEY_BYTES == KEY_BYTES && CURVE9767_AEAD_NONCE_BYTES == NONCE_BYTES &&
                   CURVE9767_AEAD_OVERHEAD == OVERHEAD_BYTES,
               "the sizes in manifest.ts");

/* Returns 1 if the key is blank, or if `has_nonce` is set and the nonce is blank. */
OUTLINE uint32_t find_blank_input(const call *c, uint32_t has_nonce) {
  uint32_t is_blank = bytes_are_blank(c->ARG(encrypt, key).first, KEY_BYTES);
  if (has_nonce) is_blank |= bytes_are_blank(c->ARG(encrypt, nonce).first, NONCE_BYTES);
  return is_blank & 1;
}

LOCAL bool is_plaintext_too_long(uint64_t length) {
  return length > CURVE9767_MAX_PLAINTEXT_BYTES || length > MAX_BUFFER_BYTES - OVERHEAD_BYTES;
}

/* Checks the arguments of either operation, whose key and data have the same positions. */
LOCAL curve9767_status check_cipher_call(const call *c, bool has_nonce) {
  const source *aad = &c->ARG(encrypt, aad);
  const source *text = &c->ARG(encrypt, plaintext);
  const curve9767_status status =
      CHECK_CALL(c->ARG(encrypt, key).first && (!has_nonce || c->ARG(encrypt, nonce).first) &&
                 is_buffer(c->output.first, c->output_length) &&
                 is_buffer(aad->bytes, aad->length) && is_buffer(text->bytes, text->length));
  if (status) return status;
  return run_pass(find_blank_input, c, has_nonce) ? CURVE9767_INVALID_KEY : CURVE9767_OK;
}

curve9767_status curve9767_aead_encrypt(uint8_t *ciphertext, const void *plaintext, size_t length,
                                        const uint8_t key[32], const void *aad, size_t aad_length,
                                        const uint8_t random[24]) {
  const size_t ciphertext_length = length + OVERHEAD_BYTES;
  if (is_plaintext_too_long(length) ||
      overtakes_input(ciphertext, ciphertext_length, plaintext, length)) {
    return CURVE9767_INVALID_ARGUMENT;
  }
  uint8_t valid;
  call c = make_single_call(ciphertext, ciphertext_length, &valid);
  c.ARG(encrypt, key) = COLUMN(key, 0);
  c.ARG(encrypt, nonce) = COLUMN(random, 0);
  c.ARG(encrypt, aad) = SOURCE(aad, aad_length);
  c.ARG(encrypt, plaintext) = SOURCE(plaintext, length);
  const curve9767_status status = check_cipher_call(&c, true);
  if (status) return reject_call(ciphertext, ciphertext_length, status);
  RUN(encrypt, &c);
  return CURVE9767_OK;
}

curve9767_status curve9767_aead_decrypt(uint8_t *plaintext, const uint8_t *ciphertext,
                                        size_t ciphertext_length, const uint8_t key[32],
                                        const void *aad, size_t aad_length) {
  const size_t length = ciphertext_length - MIN(ciphertext_length, OVERHEAD_BYTES);
  if (is_plaintext_too_long(length)) return CURVE9767_INVALID_ARGUMENT;
  if (length && ciphertext &&
      overtakes_input(plaintext, length, ciphertext + NONCE_BYTES,
                      ciphertext_length - NONCE_BYTES)) {
    return CURVE9767_INVALID_ARGUMENT;
  }
  uint8_t valid;
  call c = make_single_call(plaintext, length, &valid);
  c.ARG(decrypt, key) = COLUMN(key, 0);
  c.ARG(decrypt, aad) = SOURCE(aad, aad_length);
  c.ARG(decrypt, ciphertext) = SOURCE(ciphertext, ciphertext_length);
  const curve9767_status status = check_cipher_call(&c, false);
  if (status) return reject_call(plaintext, length, status);
  RUN(decrypt, &c);
  return convert_mask_to_status(valid, CURVE9767_DECRYPTION_FAILED);
}
