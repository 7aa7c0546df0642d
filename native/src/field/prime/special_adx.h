/* The steps of special.h with mulx and the two carry chains of adx. */
#pragma once
#include "adx_products.h"

/* Words 3 and 4 are complete by the time that they are multiplied. The ninth word takes the place
 * of the first. */
INLINE void divide_by_five_words(limb *r, limb t[8]) {
  limb lo, hi;
  __asm__("xor %k[lo], %k[lo]\n" ACCUMULATE(t0, t3, t4) ACCUMULATE(t1, t4, t5)
              ACCUMULATE(t2, t5, t6) ACCUMULATE(t3, t6, t7) //
          "mulx %[t4], %[lo], %[t0]; adcx %[lo], %[t7]\n"
          "mov $0, %k[lo]; adox %[lo], %[t0]; adcx %[lo], %[t0]"
          : FOUR_WORDS("+&r"), WORD("+&r", 4), WORD("+&r", 5), WORD("+&r", 6), WORD("+&r", 7),
            HALVES
          : "d"(FP_P[3] + 1)
          : "cc");
  r[0] = t[5], r[1] = t[6], r[2] = t[7], r[3] = t[0];
}

INLINE void limbs_add(limb *r, const limb *a, const limb *b) {
  limb t[4] = {a[0], a[1], a[2], a[3]};
  __asm__("add %[a0], %[t0]; adc %[a1], %[t1]; adc %[a2], %[t2]; adc %[a3], %[t3]"
          : FOUR_WORDS("+&r")
          : FACTORS(b)
          : "cc");
  FOR_LIMBS(i) r[i] = t[i];
}

/* a + 2p - b, where 2p = 2k 2^192 - 2. */
INLINE void limbs_sub(limb *r, const limb *a, const limb *b) {
  limb t[4] = {a[0], a[1], a[2], a[3] + 2 * (FP_P[3] + 1)};
  __asm__("sub $2, %[t0]; sbb $0, %[t1]; sbb $0, %[t2]; sbb $0, %[t3]\n"
          "sub %[a0], %[t0]; sbb %[a1], %[t1]; sbb %[a2], %[t2]; sbb %[a3], %[t3]"
          : FOUR_WORDS("+&r")
          : FACTORS(b)
          : "cc");
  FOR_LIMBS(i) r[i] = t[i];
}
