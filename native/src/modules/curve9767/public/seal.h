/* The seal that follows a key's 96 bytes, and shows that they are as they were made. It is as
 * secret as they are. docs/formats.md gives its layout, and what it is sure to catch. */
#pragma once
#include "../../../runtime/pass.h"
#include "../generated/curve9767.h"

typedef enum { KIND_ECDH = 1, KIND_SIGNING } key_kind;
enum { SEAL_VERSION = 1, SEAL_WORDS = 4, SEALED_BYTES = KEY_BYTES + 4 * SEAL_WORDS };

_Static_assert(offsetof(curve9767_ecdh_key, seal) == KEY_BYTES &&
                   offsetof(curve9767_signing_key, seal) == KEY_BYTES &&
                   sizeof(curve9767_ecdh_key) == SEALED_BYTES &&
                   sizeof(curve9767_signing_key) == SEALED_BYTES,
               "a key is passed as it lies");

/* Hidden from the optimiser, which keeps it out of vector registers that nothing here wipes. */
INLINE uint32_t little_word(const uint8_t *b) {
  return opaque(b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24);
}

/* The sums stay below 24 and 300 times 2^32, so 48 bits hold them exactly. */
STEP void seal_for(uint32_t seal[SEAL_WORDS], const uint8_t *key, uint32_t kind) {
  uint64_t sum = 0, weighted = 0;
  UNROLL for (size_t at = 0; at < KEY_BYTES; at += 4) {
    sum += little_word(key + at);
    weighted += sum;
  }
  CHECK(sum < 24ull << 32 && weighted < 300ull << 32);
  seal[0] = (uint32_t)~sum << 16 | SEAL_VERSION, seal[1] = (uint32_t)(~sum >> 16);
  seal[2] = (uint32_t)~weighted << 16 | kind, seal[3] = (uint32_t)(~weighted >> 16);
}

/* Seals the key if the mask is set, and otherwise clears it. */
LOCAL void seal_if(uint8_t *key, uint32_t kind, uint32_t mask) {
  uint32_t seal[SEAL_WORDS];
  seal_for(seal, key, kind);
  copy_bytes(key + KEY_BYTES, seal, sizeof seal);
  bytes_keep_if(key, SEALED_BYTES, mask);
}

LOCAL uint32_t is_sealed(const uint8_t *key, uint32_t kind) {
  uint32_t seal[SEAL_WORDS], difference = 0;
  seal_for(seal, key, kind);
  UNROLL for (size_t i = 0; i < SEAL_WORDS; i++) {
    difference |= seal[i] ^ little_word(key + KEY_BYTES + 4 * i);
  }
  return mask_if_zero(difference);
}

/* Follows an operation whose first input is a key, and refuses each item whose key is damaged. */
OUTLINE uint32_t refuse_damaged(const call *c, uint32_t kind) {
  const column keys = c->inputs[0];
  uint32_t all = 1, intact = 0;
  for (size_t i = 0; i < c->count; i++) {
    if (!i || keys.stride) intact = is_sealed(keys.first + i * keys.stride, kind);
    bytes_keep_if(c->output.first + i * c->output.stride, c->output_length, intact);
    c->valid.first[i] &= (uint8_t)intact;
    all &= intact;
  }
  return all;
}

#define KEYS(first, key_count) COLUMN(first, (key_count) == 1 ? 0 : SEALED_BYTES)
