/* The handlers of manifest.ts's operations. draft-irtf-cfrg-xchacha defines the cipher. */
#pragma once
#include "../../runtime/handler.h"
#include "../../symmetric/aead.h"
#include "../../symmetric/shake_handler.h"
#include "generated/aead.h"

_Static_assert(OVERHEAD_BYTES == NONCE_BYTES + AEAD_TAG_BYTES, "the sizes in manifest.ts");

/* The key and nonce of RFC 8439 for one message. */
typedef struct {
  uint32_t key[8];
  uint8_t nonce[CHACHA_NONCE_BYTES];
} message_key;

/* One of the four steps of a quarter round. */
INLINE void mix_words(uint32_t *sum, uint32_t addend, uint32_t *rotated, int bit_count) {
  *sum += addend;
  *rotated = ROTATE_BY_SHIFTS(*rotated ^ *sum, bit_count);
}

/* HChaCha20 is the first and last four words after ChaCha20's rounds. For one block, general
 * registers are faster than the vectors of chacha.h. */
OUTLINE void derive_message_key(message_key *derived, const uint8_t *key, const uint8_t *nonce) {
  enum { PREFIX_BYTES = 16, SUFFIX_BYTES = NONCE_BYTES - PREFIX_BYTES };
  uint32_t state[16];
  chacha_start(state, key, nonce + sizeof *state);
  copy_bytes(state + CHACHA_COUNTER, nonce, sizeof *state);
  KEEP_LOOP for (size_t round = 0; round < DOUBLE_ROUNDS; round++) {
    UNROLL for (size_t i = 0; i < 8; i++) {
      uint32_t *a = state + get_word_index(i, 0);
      uint32_t *b = state + get_word_index(i, 1);
      uint32_t *c = state + get_word_index(i, 2);
      uint32_t *d = state + get_word_index(i, 3);
      mix_words(a, *b, d, 16);
      mix_words(c, *d, b, 12);
      mix_words(a, *b, d, 8);
      mix_words(c, *d, b, 7);
    }
  }
  copy_bytes(derived->key, state, sizeof derived->key / 2);
  copy_bytes(derived->key + 4, state + CHACHA_COUNTER, sizeof derived->key / 2);
  zero_bytes(derived->nonce, CHACHA_NONCE_BYTES - SUFFIX_BYTES);
  copy_bytes(derived->nonce + CHACHA_NONCE_BYTES - SUFFIX_BYTES, nonce + PREFIX_BYTES,
             SUFFIX_BYTES);
}

INLINE bool are_lengths_valid(size_t plaintext_length, size_t message_length) {
  return message_length >= OVERHEAD_BYTES && message_length - OVERHEAD_BYTES == plaintext_length &&
         aead_holds(plaintext_length);
}

/* Returns true if the plaintext starts within the output's nonce, where the ciphertext would
 * overwrite it before it is read. Only the C API passes such buffers. */
INLINE bool is_plaintext_in_nonce(const call *c) {
#ifdef __wasm__
  (void)c;
  return false;
#else
  const source *plaintext = DATA(encrypt, plaintext);
  return plaintext->length && have_overlap(OUT, NONCE_BYTES, source_read(plaintext, 0, 0, 1), 1);
#endif
}

HANDLER(encrypt) {
  const size_t length = DATA(encrypt, plaintext)->length;
  if (!are_lengths_valid(length, c->output_length)) return output_keep_if(c, 0);
  uint8_t nonce[NONCE_BYTES];
  message_key derived;
  copy_bytes(nonce, IN(encrypt, nonce), NONCE_BYTES);
  derive_message_key(&derived, IN(encrypt, key), nonce);

  const bool must_move = is_plaintext_in_nonce(c);
  const aead_message message = {.key = (const uint8_t *)derived.key,
                                .nonce = derived.nonce,
                                .aad = DATA(encrypt, aad),
                                .text = DATA(encrypt, plaintext),
                                .to = must_move ? 0 : NONCE_BYTES,
                                .length = length};
  aead_seal(c, &message);
  if (must_move) move_bytes(OUT + NONCE_BYTES, OUT, length + AEAD_TAG_BYTES);
  /* Written last, since an input may lie there. */
  write_output(c, 0, nonce, NONCE_BYTES);
  return ALL_VALID;
}

HANDLER(decrypt) {
  const source *ciphertext = DATA(decrypt, ciphertext);
  if (!are_lengths_valid(c->output_length, ciphertext->length)) return output_keep_if(c, 0);
  message_key derived;
  derive_message_key(&derived, IN(decrypt, key), source_read(ciphertext, 0, 0, NONCE_BYTES));

  const aead_message message = {.key = (const uint8_t *)derived.key,
                                .nonce = derived.nonce,
                                .aad = DATA(decrypt, aad),
                                .text = ciphertext,
                                .from = NONCE_BYTES,
                                .length = c->output_length};
  return output_keep_if(c, aead_open(c, &message));
}
