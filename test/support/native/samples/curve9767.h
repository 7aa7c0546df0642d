/* Valid random calls of the Curve9767 module, and its edge cases. */
#pragma once
#include "../calls.h"

enum { SHA3_256 = 8, KEY = 96, PUBLIC_KEY_AT = 64, STORED_POINT = 64, SUBTRACTING = 1 };

LOCAL void curve9767_valid(const backend *b, uint8_t *to, const value *v) {
  uint8_t key[KEY], point[STORED_POINT];
  const size_t bytes = (size_t)v->bytes;
  if (is_kind(v, "scalar")) compute(b, "hashToScalar", 0, to, bytes, NULL, NULL);
  if (is_kind(v, "point")) compute(b, "hashToCurve", 0, to, bytes, NULL, NULL);
  if (is_kind(v, "key")) compute(b, "keygen", 0, to, bytes, NULL, NULL);
  if (is_kind(v, "sponge")) memset(to + 200, 0, bytes - 200);
  if (is_kind(v, "encoding") || is_kind(v, "publicKey")) {
    compute(b, "keygen", 0, key, sizeof key, NULL, NULL);
    memcpy(to, key + PUBLIC_KEY_AT, bytes);
  }
  if (is_kind(v, "table")) {
    compute(b, "hashToCurve", 0, point, sizeof point, NULL, NULL);
    compute(b, "precompute", 0, to, bytes, point, NULL);
  }
}

/* Signs each item's digest, all with one key, whose table is the call's data if it has any. */
LOCAL void sign_sample(const backend *b, sample *s) {
  uint8_t key[KEY], point[STORED_POINT];
  compute(b, "keygen", 0, key, sizeof key, NULL, NULL);
  compute(b, "decodePoint", 0, point, sizeof point, key + PUBLIC_KEY_AT, NULL);
  for (size_t i = 0; i < s->count; i++) {
    compute(b, "sign", SHA3_256, input_of(s, i, 0), 64, key, input_of(s, i, 2));
    memcpy(input_of(s, i, 1), key + PUBLIC_KEY_AT, 32);
  }
  if (length_of(s, 0)) compute(b, "precompute", 0, data_of(s, 0, 0), length_of(s, 0), point, NULL);
}

LOCAL void curve9767_finish(const backend *b, sample *s) {
  if (is_kind(&sampled->inputs[0], "signature")) sign_sample(b, s);
  for (size_t i = 0; is_named(sampled, "equal") && i < s->count; i++) {
    memcpy(input_of(s, i, 1), input_of(s, i, 0), STORED_POINT);
  }
}

/* -16 to 15 mod n, whose products meet the exceptional additions, and then n itself. */
LOCAL void edge_scalar(const backend *b, uint8_t *to, size_t which) {
  uint8_t left[32] = {which % 33 < 32 ? which % 33 : 15}, sixteen[32] = {16};
  compute(b, "addScalars", SUBTRACTING, to, 32, left, sixteen);
  if (which % 33 == 32) to[0]++;
}

LOCAL void curve9767_edge(const backend *b, uint8_t *input, const value *v, size_t which) {
  uint8_t small[32], base[STORED_POINT], zeros[32] = {0};
  edge_scalar(b, small, which);
  if (is_kind(v, "scalar") || is_kind(v, "key")) memcpy(input, small, 32);
  if (is_kind(v, "signature")) memcpy(input + 32, small, 32);
  if (is_kind(v, "sponge")) input[200] = (uint8_t)(which % 2 ? 136 - which : 136 + which);
  if (is_kind(v, "encoding") && which % 2) memset(input, 0xff, 31), input[31] = 0x7f;
  if (!is_kind(v, "point")) return;
  edge_scalar(b, small, 14 + which % 5); /* from -2 G to 2 G, so that points coincide */
  compute(b, "decodePoint", 0, base, sizeof base, zeros, NULL);
  compute(b, "multiply", 0, input, sizeof base, base, small);
}

static const sampler curve9767_samples = {
    .make_valid = curve9767_valid, .make_edge = curve9767_edge, .finish = curve9767_finish};
