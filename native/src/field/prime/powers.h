/* Powers with public exponents. */
#pragma once
#include "field.h"

/* a^(2^count) b, or a^(2^count) if b is NULL. Arguments and result are operands. */
OUTLINE void fp_shift_in(fp r, const fp a, int count, const fp b) {
  fp x;
  fp_copy(x, a);
  KEEP_LOOP while (count--) fp_sqr(x, x), fp_ready(x, 1);
  if (b) fp_mul(x, x, b), fp_ready(x, 1);
  fp_copy(r, x);
}

/* How many set bits run down from bit `top`, up to `most`. */
LOCAL int run_of_ones_vartime(const uint64_t *exponent, int top, int most) {
  int run = 0;
  for (; run < most && top >= 0 && exponent[top / 64] >> top % 64 & 1; top--) run++;
  return run;
}

/* Our exponents are long runs of ones, which are made up from the powers a^(2^(2^j) - 1). */
OUTLINE void fp_pow(fp r, const fp a, const uint64_t exponent[FP_WORDS]) {
  enum { MOST_RUNS = 7 };
  fp runs[MOST_RUNS], x;
  int top = FP_BITS - 1, last = 0, waiting = 0;
  while (!run_of_ones_vartime(exponent, top, 1)) top--;
  fp_copy(runs[0], a);
  for (int first = run_of_ones_vartime(exponent, top, 1 << (MOST_RUNS - 1)); 2 << last <= first;
       last++) {
    fp_shift_in(runs[last + 1], runs[last], 1 << last, runs[last]);
  }
  fp_copy(x, runs[last]);
  for (top -= 1 << last; top >= 0;) {
    int run = run_of_ones_vartime(exponent, top, 1 << last), j = run ? 31 - __builtin_clz(run) : 0;
    top -= 1 << j, waiting += 1 << j;
    if (run) fp_shift_in(x, x, waiting, runs[j]), waiting = 0;
  }
  fp_shift_in(r, x, waiting, NULL);
}

#if FP_WAYS == 1
#include "divsteps.h"
#else
/* 0 for 0. */
INLINE void fp_invert(fp r, const fp a) { fp_pow(r, a, FP_INVERSE_EXPONENT); }
#endif
