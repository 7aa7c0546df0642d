/* Poly1305 (RFC 8439), on whole blocks, whose number is known from the start.
 *
 * A kernel takes in a group of POLY_WAYS blocks at a time. It supplies the type `poly1305`, and:
 *
 *   size_t poly_start(poly1305 *, const uint32_t r[4], size_t blocks)
 *       r is clamped. Gives how many bytes of zeros must go before the first block.
 *   void poly_group(poly1305 *, const uint8_t *group)       the group is aligned to 4
 *   void poly_limbs(uint32_t h[5], poly1305 *)              the sum, in radix 2^26, below 2^30 each
 */
#pragma once
#include "rows.h"

enum { POLY_BLOCK = 16, POLY_GROUP = POLY_BLOCK * POLY_WAYS, LOW_26 = (1 << 26) - 1 };

#if SMALL_CORE
#include "poly1305_narrow.h"
#elif POLY_IS_SCALAR
#include "poly1305_scalar.h"
#else
#include "poly1305_wide.h"
#endif

INLINE void poly_clamp(uint32_t r[4]) {
  r[0] &= 0x0fffffff, r[1] &= 0x0ffffffc, r[2] &= 0x0ffffffc, r[3] &= 0x0ffffffc;
}

/* Adds the sum, reduced modulo p = 2^130 - 5, to `tag`, which holds the key's second half. */
OUTLINE void poly_finish(uint32_t tag[4], poly1305 *mac) {
  uint32_t h[5], carry = 0;
  poly_limbs(h, mac);
  UNROLL for (size_t i = 0; i < 5; i++) {
    CHECK(h[i] < 1u << 30);
    h[i] += carry, carry = h[i] >> 26, h[i] &= LOW_26;
  }
  h[0] += 5 * carry; /* the sum is now below 2^130 + 85, and so below 2p */
  carry = 5;
  UNROLL for (size_t i = 0; i < 5; i++) carry = (h[i] + carry) >> 26;
  uint64_t sum = h[0] + 5 * opaque(carry); /* taking p off adds 5 to the low 128 bits */
  ALWAYS_UNROLL for (size_t i = 0; i < 4; i++, sum >>= 32) {
    sum += ((uint64_t)h[i + 1] << (26 - 6 * i)) + tag[i];
    tag[i] = (uint32_t)sum;
  }
}
