/* The field of P-256 in four 64-bit words, in Montgomery form with R = 2^256.
 * Every element is below p, whatever its weight, and checked builds assert that. */
#pragma once
#ifdef __clang__ /* which copies an "rm" operand to the stack, even if it is in memory already */
#define FACTOR_MODE "m"
#endif
#include "adx_products.h"

#define FP_OPERAND_WEIGHT (FP_MOST_WEIGHT + FP_MOST_SCALINGS)
#define LIMBS_WITHIN(a, bounds, times) CHECK(is_below_p_vartime((a)->limb))

/* Memory operands, as neither fits an immediate. The other words of p are -1 and 0. */
#define P_WORDS [p1] "m"(FP_P[1]), [p3] "m"(FP_P[3])

LOCAL bool is_below_p_vartime(const limb *a) {
  int index = FP_WORDS - 1;
  while (index && a[index] == FP_P[index]) index--;
  return a[index] < FP_P[index];
}

/* r = (a + 2^256 carry) mod p, for a value below 2p. */
INLINE void reduce_once(limb *r, const limb *a, limb carry) {
  limb t[4] = {a[0], a[1], a[2], a[3]};
  __asm__("sub $-1, %[t0]; sbb %[p1], %[t1]; sbb $0, %[t2]; sbb %[p3], %[t3]; sbb $0, %[carry]\n"
          "cmovc %[a0], %[t0]; cmovc %[a1], %[t1]; cmovc %[a2], %[t2]; cmovc %[a3], %[t3]"
          : FOUR_WORDS("+&r"), [carry] "+&r"(carry)
          : INPUT_WORDS("r", a), P_WORDS
          : "cc");
  FOR_LIMBS(i) r[i] = t[i];
}

/* a + b must be below 2p. */
INLINE void limbs_add(limb *r, const limb *a, const limb *b) {
  limb t[4] = {a[0], a[1], a[2], a[3]}, carry;
  __asm__("xor %k[carry], %k[carry]\n"
          "add %[a0], %[t0]; adc %[a1], %[t1]; adc %[a2], %[t2]; adc %[a3], %[t3]\n"
          "adc $0, %k[carry]"
          : FOUR_WORDS("+&r"), [carry] "=&r"(carry)
          : INPUT_WORDS("r", b)
          : "cc");
  reduce_once(r, t, carry);
}

/* After a borrow, the words of p are the mask, its low half, 0 and the negated low half. */
INLINE void limbs_sub(limb *r, const limb *a, const limb *b) {
  limb t[4] = {a[0], a[1], a[2], a[3]}, mask, low, top;
  __asm__("xor %k[mask], %k[mask]; xor %k[top], %k[top]\n"
          "sub %[a0], %[t0]; sbb %[a1], %[t1]; sbb %[a2], %[t2]; sbb %[a3], %[t3]\n"
          "sbb %[mask], %[mask]; mov %k[mask], %k[low]; sub %[low], %[top]\n"
          "add %[mask], %[t0]; adc %[low], %[t1]; adc $0, %[t2]; adc %[top], %[t3]"
          : FOUR_WORDS("+&r"), [mask] "=&r"(mask), [low] "=&r"(low), [top] "=&r"(top)
          : FACTORS(b)
          : "cc");
  FOR_LIMBS(i) r[i] = t[i];
}

/* (w0, w1, w2, w3) becomes (w1, w2, w3, w0) = (w + w0 p) / 2^64, which is below 2^256.
 * That adds w0 (p + 1) = w0 2^96 + w0 (2^64 - 2^32 + 1) 2^192 to the upper words. */
#define DIVIDE_BY_WORD(w0, w1, w2, w3)                                                             \
  "shlx %[shift], %[" #w0 "], %[lo]; shrx %[shift], %[" #w0 "], %[hi]\n"                           \
  "mov %[" #w0 "], %%rdx; sub %[lo], %%rdx; sbb %[hi], %[" #w0 "]\n"                               \
  "add %[lo], %[" #w1 "]; adc %[hi], %[" #w2 "]; adc %%rdx, %[" #w3 "]; adc $0, %[" #w0 "]\n"

/* r = t / 2^256 mod p, for t < p^2. The low half becomes at most p, and the high one is below p. */
INLINE void reduce_product(limb *r, limb t[8]) {
  limb lo, hi;
  __asm__(DIVIDE_BY_WORD(t0, t1, t2, t3) DIVIDE_BY_WORD(t1, t2, t3, t0)
              DIVIDE_BY_WORD(t2, t3, t0, t1) DIVIDE_BY_WORD(t3, t0, t1, t2)
          : FOUR_WORDS("+&r"), HALVES
          : [shift] "r"((limb)32)
          : "rdx", "cc");
  limbs_add(r, t, t + 4);
}

#if SANITIZED
#define PRODUCT OUTLINE
#else
#define PRODUCT INLINE
#endif

PRODUCT void limbs_mul(limb *r, const limb *a, const limb *b) {
  limb t[8];
  first_row(t, a, b[0]);
  next_row(t + 1, a, b[1]), next_row(t + 2, a, b[2]), next_row(t + 3, a, b[3]);
  reduce_product(r, t);
}

PRODUCT void limbs_sqr(limb *r, const limb *a) {
  limb t[8];
  square_words(t, a), reduce_product(r, t);
}

INLINE void limbs_carry(limb *r, const limb *a) {
  FOR_LIMBS(i) r[i] = a[i];
}

INLINE void limbs_scale(limb *r, const limb *a, limb factor, const limb *b) {
  limb multiple[4] = {factor};
  limbs_mul(multiple, multiple, FP_ONE_SQUARED), limbs_mul(multiple, multiple, a);
  limbs_add(r, b, multiple);
}
