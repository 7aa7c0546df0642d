/* GF(9767^19) = GF(p)[z] / (z^19 - 2), and the arithmetic on single coefficients. */
#pragma once
#include "../../base/compiler.h"

enum {
  P = 9767,
  DEGREE = 19,
  /* Stored elements have one more coefficient, which is always 0. */
  PADDED = 20,
  /* An element x is held as R x, with R = -2^32 mod p, because `reduce` divides by R. */
  R = 2585,
  R_INVERSE = 1500,
  /* The largest size of a coefficient after a product or a scaling. */
  REDUCED = 4884,
  /* The largest size of a sum that `reduce` gets right. */
  SUM_LIMIT = 1827442182,
  /* The first coefficient of a product has one plain term and 18 doubled ones. */
  PRODUCT_TERMS = 37,
};
_Static_assert((R + (1ull << 32)) % P == 0 && R * R_INVERSE % P == 1, "Montgomery factor");

#define P_INVERSE 659614103u
_Static_assert((uint32_t)(P_INVERSE *P) == 1, "1/p mod 2^32");

/* Plantard reduction. Write t = s/p mod 2^32, so that t p = s + 2^32 k with k = s/R mod p. The top
 * half of t is enough to find k by one more product, once ROUNDING has centred the error. A kernel
 * folds ROUNDING into its sums by starting them from CENTRE. */
#define ROUNDING 252639u
#define CENTRE (ROUNDING * P)

/* sum / R mod p, for |sum| <= SUM_LIMIT. */
INLINE int32_t reduce(int32_t sum) {
  return (((int32_t)((uint32_t)sum * P_INVERSE + ROUNDING) >> 16) * P) >> 16;
}

/* A constant multiplier k >= 0, in the form that scaling takes: 2^31 k / p, rounded. */
#define FRACTION(k) ((uint32_t)((((uint64_t)(k) % P << 31) + P / 2) / P))

/* k x mod p, from -4883 to 4883, for any 16-bit x. The top half of the product is
 * 2^16 k x / p mod 2^16 to within 1.5, and neighbouring residues are 6.7 apart. */
INLINE int32_t scale(int32_t x, uint32_t fraction) {
  return (((int32_t)((uint32_t)x * 2 * fraction) >> 16) * P + 0x8000) >> 16;
}

/* The same residue as x, for less work than `scale` but only as small as `shrunk_bound` says. */
INLINE int32_t shrink(int32_t x) { return x - ((3 * x + 0x4000) >> 15) * P; }
INLINE int32_t shrunk_bound(int32_t bound) {
  return bound <= 15228 ? 5461 : bound <= 26151 ? 6617 : 7772;
}

/* An element outside the kernels' layouts: in tables, and on its way to or from bytes. */
typedef struct {
  _Alignas(4) int16_t c[PADDED];
} coefficients;

#ifdef WORD_MULTIPLIERS
/* One multiplier for each coefficient, as twice a FRACTION. */
typedef struct {
  uint32_t doubled[DEGREE];
} multipliers;
#elif defined(POWER_MULTIPLIERS)
/* The multiplier of coefficient i is k^i. `doubled_ratio` is twice FRACTION(k). */
typedef struct {
  uint32_t doubled_ratio;
} multipliers;
#else
/* One multiplier for each coefficient, as the halves of a FRACTION: 2^15 high + low. */
typedef struct {
  coefficients high, low;
} multipliers;
#endif
