/* Hamburg's arithmetic for a special Montgomery prime p = k 2^192 - 1, in four words.
 * As 1/2^64 = k 2^128, dividing by a word is one product, and no quotient is computed.
 *
 * A unit of weight is below 2^FP_BITS + 2^240, so FP_MOST_WEIGHT of them fit with a bit to spare,
 * and sums are never reduced. A product is divided by five words, one more than in the paper, which
 * leaves less than p + 2^190 from operands of any weight. */
#pragma once

#define FP_OPERAND_WEIGHT FP_MOST_WEIGHT
_Static_assert(FP_WORDS == 4 && FP_MOST_WEIGHT << (FP_BITS - 250) <= 32, "weights fit 255 bits");

/* Bounds of the top word. */
#define TOP_UNIT ((1ull << (FP_BITS - 192)) + (1ull << 48))
#define FP_UNIT 1
#define FP_OPERAND FP_OPERAND_WEIGHT
#define LIMBS_WITHIN(a, units, times) CHECK(a->limb[3] < TOP_UNIT * (units) * (times))

#ifdef FP_PLAIN_C
#include "special_plain.h"
#define PRODUCT OUTLINE
#else
#include "special_adx.h"
#define PRODUCT INLINE
#endif

PRODUCT void limbs_mul(limb *r, const limb *a, const limb *b) {
  limb t[8];
  first_row(t, a, b[0]);
  next_row(t + 1, a, b[1]), next_row(t + 2, a, b[2]), next_row(t + 3, a, b[3]);
  divide_by_five_words(r, t);
}

PRODUCT void limbs_sqr(limb *r, const limb *a) {
  limb t[8];
  square_words(t, a), divide_by_five_words(r, t);
}

/* a factor / 2^64, with weight 1, for a factor below 2^32. */
INLINE void limbs_times_fraction(limb *r, const limb *a, limb factor) {
  limb t[5];
  first_row(t, a, factor);
  wide top = product(t[0], FP_P[3] + 1) + t[3];
  r[0] = t[1], r[1] = t[2], r[2] = (limb)top, r[3] = (limb)(top >> 64) + t[4];
}

/* Subtracts p times the bits above its length. */
INLINE void limbs_carry(limb *r, const limb *a) {
  limb times = a[3] >> (FP_BITS - 192);
  limbs_add(r, a, (const limb[4]){times, 0, 0, 0 - times * (FP_P[3] + 1)});
}

INLINE void limbs_scale(limb *r, const limb *a, limb factor, const limb *b) {
  limb multiple[4] = {factor};
  limbs_mul(multiple, multiple, FP_ONE_SQUARED), limbs_mul(multiple, multiple, a);
  limbs_carry(r, b), limbs_add(r, r, multiple);
}
