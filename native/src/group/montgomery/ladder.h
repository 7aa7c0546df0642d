/* The Montgomery ladder on v^2 = u^3 + A u^2 + u, one product after another, in every lane. */
#pragma once
#include "../../field/prime/field.h"

/* (x2 : z2) is u([k]P) and (x3 : z3) is u([k + 1]P), with weight 1. */
typedef struct {
  fp x2, z2, x3, z3;
} rungs;

/* k has SCALAR_BITS bits, and u has weight 0. */
OUTLINE void ladder_in_sequence(rungs *r, const limb k[FP_WORDS], const fp u) {
  fp a, b, c, d, a24;
  limb previous = {0};
  if (!SMALL_A24) fp_load(a24, CURVE_A24);
  fp_one(r->x2), fp_zero(r->z2), fp_copy(r->x3, u), fp_one(r->z3);
  KEEP_LOOP for (int at = SCALAR_BITS - 1; at >= 0; at--) {
    limb bit = k[at / 64] >> at % 64 & 1, swap = limb_mask(bit ^ previous);
    previous = bit;
    fp_sum(a, r->x2, r->z2), fp_difference(b, r->x2, r->z2);
    fp_sum(c, r->x3, r->z3), fp_difference(d, r->x3, r->z3);
    /* The sum of the two points is the same either way round, so only the doubling chooses. */
    fp_mul(r->x3, d, a), fp_mul(r->z3, c, b);
    fp_take(a, c, swap), fp_take(b, d, swap);
    fp_sqr(a, a), fp_sqr(b, b);
    fp_sum(c, r->x3, r->z3), fp_difference(d, r->x3, r->z3);
    fp_sqr(r->x3, c), fp_sqr(r->z3, d);
    fp_difference(c, a, b);
    if (SMALL_A24) {
      fp_scale(d, c, splat(SMALL_A24), b), fp_carry(d);
    } else {
#if defined(A24_FRACTION) && defined(FP_SATURATED) /* a24 = 1 + A24_FRACTION / 2^64 */
      limbs_times_fraction(d->limb, c->limb, A24_FRACTION), set_weight(d, 1), fp_sum(d, d, a);
#else
      fp_mul(d, c, a24), fp_sum(d, d, b);
#endif
    }
    fp_ready(a, 1), fp_ready(b, 1), fp_ready(r->z3, 1);
    fp_mul(r->x2, a, b), fp_mul(r->z2, c, d), fp_mul(r->z3, r->z3, u);
  }
  fp_swap(r->x2, r->x3, limb_mask(previous)), fp_swap(r->z2, r->z3, limb_mask(previous));
}
