/* The header and the checksum of a curve9767_prepared_key, for any number of combs. docs/formats.md
 * defines them. Hybrid keys have the same checksum. */
#pragma once
#include "../../../include/curve9767.h"
#include "../../base/buffers.h"

enum { PREPARED_VERSION = 1, PREPARED_TEETH = 6 };

INLINE uint32_t make_prepared_header(uint32_t comb_count) {
  return PREPARED_VERSION | comb_count << 16 | (uint32_t)PREPARED_TEETH << 24;
}

/* `body` is aligned to 4, and `length` is a multiple of 16. The sums are of fewer than 2^13 words,
 * and so stay below 2^45 and 2^57. The time depends on `length` alone. */
INLINE void compute_checksum(uint32_t checksum[4], const void *body, size_t length) {
  typedef const uint32_t ALIASED body_word;
  body_word *words = body;
  body_word *end = words + length / 4;
  uint64_t sum = 0, weighted = 0;
  for (; words < end; words += 4) {
    ALWAYS_UNROLL for (size_t i = 0; i < 4; i++) sum += words[i], weighted += sum;
  }
  CHECK(sum < 1ull << 45 && weighted < 1ull << 57);
  checksum[0] = (uint32_t)~sum, checksum[1] = (uint32_t)(~sum >> 32);
  checksum[2] = (uint32_t)~weighted, checksum[3] = (uint32_t)(~weighted >> 32);
}

INLINE void compute_prepared_checksum(uint32_t checksum[4], const curve9767_prepared_key *prepared,
                                      size_t comb_count) {
  compute_checksum(checksum,
                   (const uint8_t *)prepared + offsetof(curve9767_prepared_key, public_key),
                   32 + comb_count * CURVE9767_COMB_BYTES);
}
