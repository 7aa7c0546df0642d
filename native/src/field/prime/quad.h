/* A quad is the four lanes of one vector element, used for the coordinates of one operation. */
#pragma once
#include "packed.h"

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (limb){__VA_ARGS__})
#endif

/* Lanes 0 to 3 are a's, and 4 to 7 are b's. */
#define quad_pick(r, a, b, ...)                                                                    \
  __extension__({                                                                                  \
    FOR_LIMBS(i) (r)->limb[i] = SHUFFLE((a)->limb[i], (b)->limb[i], __VA_ARGS__);                  \
    set_weight(r, MAX((a)->weight, (b)->weight));                                                  \
  })
#define quad_permute(r, a, ...) quad_pick(r, a, a, __VA_ARGS__)

/* The products of a hot loop. Inlined, those of a small field overlap with the steps around them.
 */
#if FP_BITS <= 256 && !FP_MONTGOMERY && !SANITIZED
INLINE void quad_multiply(fp r, const fp a, const fp b, bool squaring) {
  check_operand(a), check_operand(b);
  limbs_multiply(r->limb, a->limb, b->limb, squaring);
  set_weight(r, 1);
}
#define quad_mul(r, a, b) quad_multiply(r, a, b, false)
#define quad_sqr(r, a) quad_multiply(r, a, a, true)
#else
#define quad_mul fp_mul
#define quad_sqr fp_sqr
#endif

/* Zeroes the lanes whose flag is 0. */
INLINE void quad_keep(fp a, bool l0, bool l1, bool l2, bool l3) {
  FOR_LIMBS(i) a->limb[i] &= 0 - (limb){l0, l1, l2, l3};
}

/* (a0, -a1, a2, -a3), from weight 1 to 2. */
INLINE void quad_alternate(fp r, const fp a) {
  fp negated;
  fp_negate(negated, a);
  quad_pick(r, a, negated, 0, 5, 2, 7);
}

/* (a0 + a1, a0 - a1, a2 + a3, a2 - a3), from weight 1 to 3. */
FP_STEP void quad_hadamard(fp r, const fp a) {
  fp swapped;
  quad_permute(swapped, a, 1, 0, 3, 2);
  quad_alternate(r, a);
  fp_add(r, r, swapped);
}

INLINE void quad_unpack(fp r, const packed *from) {
  limb words[FP_WORDS];
  FOR_WORDS(i) copy_bytes(&words[i], from->word[i], sizeof(limb));
  fp_unpack(r, words);
}

INLINE void quad_pack(packed *to, const fp a) {
  limb words[FP_WORDS];
  fp_pack(words, a);
  copy_bytes(to, words, sizeof *to);
}
