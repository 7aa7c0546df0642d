/* Writes a public scalar as a fraction of two half-size integers, which halves the doublings of a
 * verification (Antipa et al., 2005). This is Euclid's algorithm on n and e, stopped half way. */
#pragma once
#include "sparse.h"

enum { HALF_BITS = ORDER_BITS / 2 };

/* r = t e mod n, with r >= 0 and t in two's complement. */
typedef struct {
  scalar r, t;
} relation;

INLINE bool integer_is_negative(const scalar *a) { return scalar_bit(a, 255); }
LOCAL void integer_negate(scalar *a) { integer_sub(a, &(scalar){{0}}, a); }

/* x a - y b mod 2^256. */
OUTLINE void integer_combine(scalar *r, uint32_t x, const scalar *a, uint32_t y, const scalar *b) {
  scalar other;
  scalar_wide first = 0, second = 0;
  FOR_SCALAR_LIMBS(i) {
    first = limb_product(x, a->limb[i]) + (first >> LIMB_WIDTH);
    second = limb_product(y, b->limb[i]) + (second >> LIMB_WIDTH);
    r->limb[i] = (scalar_limb)first, other.limb[i] = (scalar_limb)second;
  }
  integer_sub(r, r, &other);
}

/* `factors` holds x in its low half and y in its high half. */
LOCAL void relation_combine_vartime(relation *r, const relation *a, const relation *b,
                                    uint64_t factors) {
  integer_combine(&r->r, (uint32_t)factors, &a->r, (uint32_t)(factors >> 32), &b->r);
  integer_combine(&r->t, (uint32_t)factors, &a->t, (uint32_t)(factors >> 32), &b->t);
  if (integer_is_negative(&r->r)) integer_negate(&r->r), integer_negate(&r->t);
}

LOCAL uint64_t leading_bits(const scalar *a, size_t from) {
  uint64_t bits = 0;
  for (size_t i = 4; i--;) bits = bits << 16 | scalar_bits(a, from + 16 * i, 16);
  return bits;
}

/* Finds r = t e mod n with t not 0. Both are near 2^HALF_BITS, unless Euclid meets a quotient above
 * 2^29: then r stays larger, which costs time and nothing else.
 *
 * Each round takes its steps on the leading 62 bits alone (Lehmer). A step that the full numbers
 * would not have taken still keeps the relation. */
OUTLINE void scalar_split_vartime(relation *small, const scalar *e) {
  relation large = {MODULUS, {{0}}};
  *small = (relation){*e, {{1}}};
  while (integer_length_vartime(&small->r) > HALF_BITS) {
    size_t from = integer_length_vartime(&large.r) - 62;
    uint64_t a = leading_bits(&large.r, from), b = leading_bits(&small->r, from);
    uint64_t a_factors = 1, b_factors = 1ull << 32; /* each factor stays below 2^62 / 2^32 */
    uint64_t enough = 1ull << (from + 32 < HALF_BITS ? HALF_BITS - from : 32);
    if (b < enough) return;
    do {
      int shift = __builtin_clzll(b) - __builtin_clzll(a);
      shift -= b << shift > a;
      uint64_t rest = a - (b << shift), rest_factors = a_factors + (b_factors << shift);
      uint64_t swap = 0 - (uint64_t)(rest < b); /* by masks, as no predictor could guess it */
      uint64_t change = (rest ^ b) & swap, factors_change = (rest_factors ^ b_factors) & swap;
      a = rest ^ change, b ^= change;
      a_factors = rest_factors ^ factors_change, b_factors ^= factors_change;
    } while (b >= enough);
    relation first, second;
    scalar unused;
    relation_combine_vartime(&first, &large, small, a_factors);
    relation_combine_vartime(&second, &large, small, b_factors);
    bool reversed = integer_sub(&unused, &first.r, &second.r);
    large = reversed ? second : first, *small = reversed ? first : second;
  }
}
