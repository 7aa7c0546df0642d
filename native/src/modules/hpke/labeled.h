/* LabeledExtract and LabeledExpand, of section 4 of RFC 9180. Each starts an HMAC, to which the
 * caller gives the input keying material or the info. */
#pragma once
#include "../../symmetric/hmac.h"

/* The version and a suite_id, behind two bytes for the length of an expansion. */
typedef struct {
  uint8_t bytes[2 + 7 + 10];
  size_t size;
} suite;

OUTLINE void kem_suite(suite *s, uint32_t kem) {
  *s = (suite){"..HPKE-v1KEM", 14};
  s->bytes[12] = (uint8_t)(kem >> 8), s->bytes[13] = (uint8_t)kem;
}

OUTLINE void whole_suite(suite *s, uint32_t kem) {
  enum { HKDF_SHA256 = 1, CHACHA20_POLY1305 = 3 };
  *s = (suite){"..HPKE-v1HPKE", 19};
  s->bytes[13] = (uint8_t)(kem >> 8), s->bytes[14] = (uint8_t)kem;
  s->bytes[16] = HKDF_SHA256, s->bytes[18] = CHACHA20_POLY1305;
}

typedef struct {
  const char *text;
  size_t length;
} label;
#define LABEL(literal) ((label){literal, sizeof(literal) - 1})

OUTLINE void extract_start(sha256 *hash, const hmac_key *salt, const suite *s, label l) {
  hmac_start(hash, salt);
  sha256_update_all(hash, s->bytes + 2, s->size - 2);
  sha256_update_all(hash, l.text, l.length);
}

/* Ends an extraction, and makes a key of its result. `key` may be `salt`. */
OUTLINE void extract_key(hmac_key *key, sha256 *hash, const hmac_key *salt) {
  uint8_t extracted[WAYS][SHA256_BYTES];
  const strings each = EACH(extracted);
  hmac_finish(hash, salt, &each, SHA256_BYTES);
  hmac_key_set(key, &each, salt->features);
}

/* Starts a block of an expansion to `length` bytes. All but the first follow the one `before`. */
OUTLINE void expand_start(sha256 *hash, const hmac_key *key, suite *s, label l, size_t length,
                          const uint8_t *before) {
  s->bytes[0] = (uint8_t)(length >> 8), s->bytes[1] = (uint8_t)length;
  hmac_start(hash, key);
  if (before) sha256_update_all(hash, before, SHA256_BYTES);
  sha256_update_all(hash, s->bytes, s->size);
  sha256_update_all(hash, l.text, l.length);
}

/* Gives `size` bytes of the block with this number, from 1. */
OUTLINE void expand_finish(sha256 *hash, const hmac_key *key, uint8_t number, const strings *output,
                           size_t size) {
  sha256_update_all(hash, &number, 1);
  hmac_finish(hash, key, output, size);
}
