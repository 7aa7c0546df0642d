/* Square roots, by Tonelli and Shanks's method with every step always taken. */
#pragma once
#include "encoding.h"
#include "powers.h"

/* A root of the operand a, if it has one, with weight 1. */
LOCAL void fp_some_root(fp r, const fp a) {
  fp error, unity, one, t;
  fp_pow(t, a, FP_ROOT_EXPONENT);
  fp_mul(r, t, a), fp_mul(error, t, r); /* r^2 = a error, and the error's order is a power of 2 */
  fp_load(unity, FP_ROOT_OF_UNITY), fp_one(one);
  KEEP_LOOP for (int twos = FP_TWOS; twos > 1; twos--) {
    fp_shift_in(t, error, twos - 2, NULL);
    limb mend = limb_mask(~fp_equal(t, one) & 1);
    fp_mul(t, r, unity), fp_take(r, t, mend);
    fp_sqr(unity, unity);
    fp_mul(t, error, unity), fp_take(error, t, mend);
  }
}
