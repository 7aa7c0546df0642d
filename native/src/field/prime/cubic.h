/* GF(p^3) as GF(p)[t]/(t^3 + t + CUBIC_C). Coefficients have weight 0, and results may overwrite
 * arguments. */
#pragma once
#include "encoding.h"
#include "powers.h"

typedef struct {
  fp of[3];
} cubic[1];

#define FOR_DEGREES(i) KEEP_LOOP for (int i = 0; i < 3; i++)

LOCAL void cubic_load(cubic r, const uint64_t words[3 * FP_WORDS]) {
  FOR_DEGREES(i) fp_load(r->of[i], words + i * FP_WORDS);
}

LOCAL void cubic_embed(cubic r, const fp a) {
  fp_copy(r->of[0], a), fp_settle(r->of[0]), fp_zero(r->of[1]), fp_zero(r->of[2]);
}

OUTLINE void cubic_add(cubic r, const cubic a, const cubic b) {
  FOR_DEGREES(i) fp_add(r->of[i], a->of[i], b->of[i]), fp_settle(r->of[i]);
}

OUTLINE void cubic_sub(cubic r, const cubic a, const cubic b) {
  FOR_DEGREES(i) fp_sub(r->of[i], a->of[i], b->of[i]), fp_settle(r->of[i]);
}

OUTLINE void cubic_take(cubic r, const cubic a, limb mask) {
  FOR_DEGREES(i) fp_take(r->of[i], a->of[i], mask);
}

/* r = r - CUBIC_C a, from weight 5 to 0. a is an operand. */
OUTLINE void subtract_c_times(fp r, const fp a) {
  fp multiple;
  fp_zero(multiple), fp_scale(multiple, a, CUBIC_C, multiple), fp_settle(multiple);
  fp_sub(r, r, multiple), fp_settle(r);
}

/* Six products, by Karatsuba's method. */
OUTLINE void cubic_mul(cubic r, const cubic a, const cubic b) {
  fp same[3], cross[3], s, t; /* cross[i] is a_j b_k + a_k b_j, for the other two degrees */
  FOR_DEGREES(i) fp_mul(same[i], a->of[i], b->of[i]);
  FOR_DEGREES(i) {
    int j = (i + 1) % 3, k = (i + 2) % 3;
    fp_sum(s, a->of[j], a->of[k]), fp_sum(t, b->of[j], b->of[k]), fp_mul(s, s, t);
    fp_sub(s, s, same[j]), fp_sub(cross[i], s, same[k]), fp_settle(cross[i]);
  }
  fp_copy(r->of[0], same[0]), subtract_c_times(r->of[0], cross[0]);
  fp_sub(r->of[1], cross[2], cross[0]), subtract_c_times(r->of[1], same[2]);
  fp_add(s, cross[1], same[1]), fp_sub(r->of[2], s, same[2]), fp_settle(r->of[2]);
}

/* over/under, which must lie in GF(p). It is then the quotient of any two like coefficients whose
 * second is not 0, so nothing is inverted in the larger field. */
LOCAL void cubic_quotient(fp r, const cubic over, const cubic under) {
  fp divisor;
  fp_zero(r), fp_zero(divisor);
  FOR_DEGREES(i) {
    limb usable = limb_mask(~fp_is_zero(under->of[i]) & 1);
    fp_take(r, over->of[i], usable), fp_take(divisor, under->of[i], usable);
  }
  fp_invert(divisor, divisor), fp_mul(r, r, divisor);
}
