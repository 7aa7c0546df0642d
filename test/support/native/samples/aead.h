/* Valid random calls of the XChaCha20-Poly1305 module. */
#pragma once
#include "../calls.h"

enum { XCHACHA_NONCE_BYTES = 24, XCHACHA_OVERHEAD_BYTES = 40 };

LOCAL size_t get_aead_output_length(size_t data[MAX_DATA], uint32_t option, size_t any) {
  (void)option;
  if (is_named(sampled, "encrypt")) return data[1] + XCHACHA_OVERHEAD_BYTES;
  if (!is_named(sampled, "decrypt")) return any;
  data[1] += XCHACHA_OVERHEAD_BYTES;
  return data[1] - XCHACHA_OVERHEAD_BYTES;
}

/* Replaces each ciphertext of `decrypt` by an authentic one. */
LOCAL void encrypt_aead_samples(const backend *b, sample *s) {
  static uint8_t plaintext[MAX_EXTERNAL_BYTES];
  for (size_t i = 0; is_named(sampled, "decrypt") && i < s->count; i++) {
    uint8_t valid;
    uint8_t nonce[XCHACHA_NONCE_BYTES];
    random_bytes(nonce, sizeof nonce);
    random_bytes(plaintext, output_length(s));
    call c = {.count = 1,
              .inputs = {{input_of(s, i, 0), 0}, {nonce, 0}},
              .data = {source_of(data_of(s, i, 0), length_of(s, 0), 0),
                       source_of(plaintext, output_length(s), 0)},
              .output = {data_of(s, i, 1), 0},
              .output_length = length_of(s, 1),
              .valid = {&valid, 0}};
    c9767_run(b, (operation)(operation_named("encrypt") - DETAILS), &c);
  }
}

static const sampler aead_samples = {NULL, NULL, get_aead_output_length, encrypt_aead_samples};
