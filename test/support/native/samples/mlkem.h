/* Valid random calls of the ML-KEM module. */
#pragma once
#include "../calls.h"

enum {
  MLKEM_SAMPLE_SEEDS = 128,
  MLKEM_SAMPLE_PUBLIC_KEY = 1184,
  MLKEM_SAMPLE_SECRET_OFFSET = 1216,
  MLKEM_SAMPLE_SECRET = 1184,
  MLKEM_SAMPLE_TABLE = 6176,
  MLKEM_SAMPLE_TABLE_OFFSET = MLKEM_SAMPLE_SECRET_OFFSET + MLKEM_SAMPLE_SECRET,
  MLKEM_SAMPLE_CIPHERTEXT = 1088,
};

/* The output of the latest `keygen`. */
static uint8_t mlkem_sample_key[MLKEM_SAMPLE_TABLE_OFFSET + MLKEM_SAMPLE_TABLE];

LOCAL void generate_mlkem_key(const backend *b) {
  uint8_t seeds[MLKEM_SAMPLE_SEEDS];
  random_bytes(seeds, sizeof seeds);
  compute(b, "keygen", 0, mlkem_sample_key, sizeof mlkem_sample_key, seeds, NULL);
}

LOCAL void make_mlkem_value(const backend *b, uint8_t *bytes, const value *v) {
  if (is_kind(v, "publicKey")) {
    generate_mlkem_key(b);
    memcpy(bytes, mlkem_sample_key, MLKEM_SAMPLE_PUBLIC_KEY);
  }
}

/* Constant bytes give the extreme coefficients of each width. */
LOCAL void make_mlkem_edge(const backend *b, uint8_t *bytes, const value *v, size_t index) {
  static const uint8_t PATTERNS[] = {0x00, 0xff, 0x88, 0x77, 0xcc, 0xdd};
  (void)b;
  if (index % 2) memset(bytes, PATTERNS[index / 2 % sizeof PATTERNS], (size_t)v->bytes);
}

/* Gives a call the table of a real key, and `decapsulate` that key and ciphertexts for it. */
LOCAL void complete_mlkem_call(const backend *b, sample *s) {
  if (length_of(s, 0) != MLKEM_SAMPLE_TABLE) return;
  generate_mlkem_key(b);
  memcpy(data_of(s, 0, 0), mlkem_sample_key + MLKEM_SAMPLE_TABLE_OFFSET, MLKEM_SAMPLE_TABLE);
  for (size_t i = 0; is_named(sampled, "decapsulate") && i < s->count; i++) {
    uint8_t valid;
    uint8_t encapsulation[MLKEM_SAMPLE_CIPHERTEXT + 32];
    call c = {.count = 1,
              .inputs = {{input_of(s, i, 0), 0}, {input_of(s, i, 1), 0}, {mlkem_sample_key, 0}},
              .output = {encapsulation, 0},
              .output_length = sizeof encapsulation,
              .valid = {&valid, 0}};
    c9767_run(b, (operation)(operation_named("encapsulate") - DETAILS), &c);
    memcpy(input_of(s, i, 1), mlkem_sample_key + MLKEM_SAMPLE_SECRET_OFFSET, MLKEM_SAMPLE_SECRET);
    memcpy(input_of(s, i, 2), encapsulation, MLKEM_SAMPLE_CIPHERTEXT);
  }
}

static const sampler mlkem_samples = {make_mlkem_value, make_mlkem_edge, NULL, complete_mlkem_call};
