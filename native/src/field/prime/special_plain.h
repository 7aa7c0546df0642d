/* The steps of special.h in plain C. */
#pragma once

/* Gives the low word of a b + c + *carry, and leaves the high one as the carry. */
INLINE limb accumulate(limb a, limb b, limb c, limb *carry) {
  wide sum = product(a, b) + c + *carry;
  *carry = (limb)(sum >> 64);
  return (limb)sum;
}

INLINE void next_row(limb *t, const limb *a, limb factor) {
  limb carry = 0;
  FOR_LIMBS(i) t[i] = accumulate(a[i], factor, t[i], &carry);
  t[4] = carry;
}

INLINE void first_row(limb *t, const limb *a, limb factor) {
  FOR_LIMBS(i) t[i] = 0;
  next_row(t, a, factor);
}

INLINE void divide_by_five_words(limb *r, limb t[8]) {
  limb carry = 0;
  UNROLL for (int i = 0; i < 5; i++) t[i + 3] = accumulate(t[i], FP_P[3] + 1, t[i + 3], &carry);
  r[0] = t[5], r[1] = t[6], r[2] = t[7], r[3] = carry;
}

INLINE void square_words(limb t[8], const limb *a) {
  limb carry, shifted_out = 0;
  UNROLL for (int k = 0; k < 8; k++) t[k] = 0;
  UNROLL for (int i = 0; i < 3; i++) {
    carry = 0;
    FOR_LIMBS(j)
      if (j > i) t[i + j] = accumulate(a[i], a[j], t[i + j], &carry);
    t[i + 4] = carry;
  }
  UNROLL for (int k = 0; k < 8; k++) {
    limb word = t[k];
    t[k] = word << 1 | shifted_out, shifted_out = word >> 63;
  }
  carry = 0;
  FOR_LIMBS(i) {
    t[2 * i] = accumulate(a[i], a[i], t[2 * i], &carry);
    t[2 * i + 1] = accumulate(0, 0, t[2 * i + 1], &carry);
  }
}

INLINE void limbs_add(limb *r, const limb *a, const limb *b) {
  limb carry = 0;
  FOR_LIMBS(i) r[i] = accumulate(a[i], 1, b[i], &carry);
}

/* a + 2p - b. The complement of b + 1 is -b - 2. */
INLINE void limbs_sub(limb *r, const limb *a, const limb *b) {
  limb t[4], carry = 1;
  FOR_LIMBS(i) t[i] = ~accumulate(0, 0, b[i], &carry);
  t[3] += 2 * (FP_P[3] + 1);
  limbs_add(r, a, t);
}
