/* HMAC-SHA256 (RFC 2104) under keys of one length, which is what HKDF (RFC 5869) is made of. */
#pragma once
#include "sha256.h"

/* The key length of hmac_key_set, at most SHA256_BLOCK. A module may define it first. */
#ifndef HMAC_KEY_BYTES
#define HMAC_KEY_BYTES SHA256_BYTES
#endif

/* The chains after the two padded blocks of a key. */
typedef struct {
  word chains[2][8];
  uint32_t features;
} hmac_key;

enum { HMAC_INNER, HMAC_OUTER };

/* With NULL the key is zeros, as is HKDF's salt where there is none. */
OUTLINE void hmac_key_set(hmac_key *key, const strings *bytes, uint32_t features) {
  typedef uint32_t ALIASED piece;
  sha256 s;
  zero_bytes(s.block, sizeof s.block);
  if (bytes) KEEP_LOOP FOR_WAYS(w) copy_bytes(s.block[w], bytes->way[w], HMAC_KEY_BYTES);
  for (size_t half = HMAC_INNER; half <= HMAC_OUTER; half++) {
    const uint32_t change = (half == HMAC_INNER ? 0x36 : 0x36 ^ 0x5c) * 0x01010101u;
    for (size_t i = 0; i < sizeof s.block / 4; i++) ((piece *)s.block)[i] ^= change;
    sha256_start(&s, features);
    sha256_blocks(&s, (const uint8_t *)s.block, 1);
    copy_bytes(key->chains[half], s.chain, sizeof s.chain);
  }
  key->features = features;
}

/* The message goes to sha256_update. */
LOCAL void hmac_start(sha256 *s, const hmac_key *key) {
  copy_bytes(s->chain, key->chains[HMAC_INNER], sizeof s->chain);
  s->length = SHA256_BLOCK, s->features = key->features;
}

/* Gives the first `length` bytes of the result. */
OUTLINE void hmac_finish(sha256 *s, const hmac_key *key, const strings *mac, size_t length) {
  sha256_pad(s), sha256_spell(s);
  copy_bytes(s->chain, key->chains[HMAC_OUTER], sizeof s->chain);
  s->length = SHA256_BLOCK + SHA256_BYTES;
  sha256_finish(s, mac, length);
}
