/* Valid random calls of the HPKE module. */
#pragma once
#include "../calls.h"

enum { HPKE_TAG = 16, HPKE_CIPHER = 52, HPKE_COUNT_AT = 44, HPKE_WITH_PSK = 1 };

LOCAL void hpke_valid(const backend *b, uint8_t *to, const value *v) {
  (void)b;
  if (is_kind(v, "schedule")) to[0] = HPKE_WITH_PSK;
}

/* The last counts, of which one is past the end. */
LOCAL void hpke_edge(const backend *b, uint8_t *input, const value *v, size_t which) {
  (void)b;
  if (!is_kind(v, "cipher")) return;
  memset(input + HPKE_COUNT_AT, 0xff, HPKE_CIPHER - HPKE_COUNT_AT);
  input[HPKE_COUNT_AT] -= (uint8_t)(which % 3);
}

LOCAL size_t hpke_output_length(size_t data[MAX_DATA], uint32_t option, size_t any) {
  (void)option;
  /* With shorter data, checkPsk would not read the secret. */
  if (is_named(sampled, "checkPsk")) data[0] = MAX(data[0], 32), data[1] = MAX(data[1], 1);
  if (is_named(sampled, "seal")) return data[1] + HPKE_TAG;
  if (is_named(sampled, "open")) data[1] += HPKE_TAG;
  return any;
}

/* Seals each item's text, in its own place. */
LOCAL void hpke_finish(const backend *b, sample *s) {
  static uint8_t plaintext[MAX_EXTERNAL_BYTES];
  for (size_t i = 0; is_named(sampled, "open") && i < s->count; i++) {
    uint8_t valid, cipher[HPKE_CIPHER]; /* a copy, whose count the seal advances */
    memcpy(cipher, input_of(s, i, 0), sizeof cipher);
    random_bytes(plaintext, output_length(s));
    call c = {.count = 1,
              .inputs = {{cipher, 0}},
              .data = {source_of(data_of(s, i, 0), length_of(s, 0), 0),
                       source_of(plaintext, output_length(s), 0)},
              .output = {data_of(s, i, 1), 0},
              .output_length = length_of(s, 1),
              .valid = {&valid, 0}};
    c9767_run(b, (operation)(operation_named("seal") - DETAILS), &c);
  }
}

static const sampler hpke_samples = {hpke_valid, hpke_edge, hpke_output_length, hpke_finish};
