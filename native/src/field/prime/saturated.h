/* Saturated limbs, over the assembly of generated/adx.S, where any FP_WORDS words are an element.
 * The two Montgomery fields have their own headers and bounds. */
#pragma once

#define FP_LIMBS FP_WORDS
#define FP_REDUCED (FP_MONTGOMERY && FP_BITS == 256) /* every element is below p */
#if FP_REDUCED
#include "p256_adx.h"
#elif FP_MONTGOMERY
#include "special.h"
#else
#define LIMBS_WITHIN(a, bounds, times) ((void)0)
#define FP_OPERAND_WEIGHT (FP_MOST_WEIGHT + FP_MOST_SCALINGS)

#define ASSEMBLY_NAME(field, verb) c9767_##field##_##verb
#define ASSEMBLY(field, verb) ASSEMBLY_NAME(field, verb)
#define limbs_mul ASSEMBLY(FP_NAME, mul)
#define limbs_sqr ASSEMBLY(FP_NAME, sqr)
#define limbs_add ASSEMBLY(FP_NAME, add)
#define limbs_sub ASSEMBLY(FP_NAME, sub)
#define limbs_scale ASSEMBLY(FP_NAME, scale)
void limbs_mul(limb *r, const limb *a, const limb *b);
void limbs_sqr(limb *r, const limb *a);
void limbs_add(limb *r, const limb *a, const limb *b);
void limbs_sub(limb *r, const limb *a, const limb *b);
void limbs_scale(limb *r, const limb *a, limb factor, const limb *b);

INLINE void limbs_carry(limb *r, const limb *a) {
  FOR_LIMBS(i) r[i] = a[i];
}

static const uint64_t FP_ONE[FP_WORDS] = {1};
#endif

enum { SPARE_BITS = 64 * FP_WORDS - FP_BITS };

INLINE void limbs_unpack(limb *r, const limb *words) {
  FOR_LIMBS(i) r[i] = words[i];
  r[FP_WORDS - 1] &= UINT64_MAX >> SPARE_BITS;
#if FP_REDUCED
  reduce_once(r, r, 0);
#endif
}

/* Subtracts p times the bits above its length, which leaves less than 2p; then p, if it can. */
INLINE void limbs_pack(limb *words, const limb *a) {
  limb times = limb_opaque(a[FP_WORDS - 1] >> 1 >> (63 - SPARE_BITS)), less[FP_WORDS], borrow = 0;
  wide multiple = 0;
  FOR_WORDS(i) {
    multiple = (multiple >> 64) + product(times, FP_P[i]);
    wide difference = (wide)a[i] - (limb)multiple - borrow;
    words[i] = (limb)difference, borrow = (limb)(difference >> 127);
  }
  FOR_WORDS(i) {
    wide difference = (wide)words[i] - FP_P[i] - borrow;
    less[i] = (limb)difference, borrow = (limb)(difference >> 127);
  }
  limb keep = limb_mask(borrow);
  FOR_WORDS(i) words[i] = less[i] ^ ((less[i] ^ words[i]) & keep);
}
