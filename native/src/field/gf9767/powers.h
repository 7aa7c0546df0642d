/* Inverses and roots, by way of the Frobenius map (Itoh-Tsujii; sections 3.6 to 3.8 of the paper).
 * Inputs are at most 7027 in size, or as stated, and results are reduced. */
#pragma once
#include "field.h"
#include "generated/constants.h"

/* These chains leave most of a CPU idle, so some take `n` elements, 1 or TOGETHER, in step. */
enum { TOGETHER = 2 };
#define FOR_ELEMENTS(i) KEEP_LOOP for (size_t i = 0; i < n; i++)

/* a b^(p^j), where `frobenius` is FROBENIUS_j. */
FORMULA void fe_mul_conjugate(fe *r, const fe *a, const fe *b, const multipliers *frobenius,
                              size_t n) {
#if SMALL_CORE /* which is never idle, and has its deepest stack here */
  fe conjugate;
  do {
    fe_scale_each(&conjugate, b++, frobenius);
    fe_mul(r++, a++, &conjugate);
  } while (--n);
#else
  fe conjugate[TOGETHER];
  FOR_ELEMENTS(i) fe_scale_each(&conjugate[i], &b[i], frobenius);
  FOR_ELEMENTS(i) fe_mul(&r[i], &a[i], &conjugate[i]);
#endif
}

/* Splits the norm of x, which is x^(1 + p + ... + p^18), into even = x^(1 + p^2 + ... + p^18) and
 * odd = x^(p + p^3 + ... + p^17). */
LOCAL void fe_norm_factors(fe *even, fe *odd, const fe *x, size_t n) {
  fe_mul_conjugate(odd, x, x, &FROBENIUS_2, n);
  fe_mul_conjugate(odd, odd, odd, &FROBENIUS_4, n);
  fe_mul_conjugate(odd, odd, odd, &FROBENIUS_8, n);
  fe_mul_conjugate(odd, x, odd, &FROBENIUS_2, n);
  fe_mul_conjugate(even, x, odd, &FROBENIUS_2, n);
  FOR_ELEMENTS(i) fe_scale_each(&odd[i], &odd[i], &FROBENIUS_1);
}

/* Raises an element of GF(p) to a public power. Every product has two reduced factors. */
INLINE void fe_subfield_power(fe *x, uint32_t exponent) {
  int32_t square[WAYS], power[WAYS];
  FOR_WAYS(w) square[w] = (int16_t)*raw_pair(&x->raw, w, 0), power[w] = R;
  for (; exponent; exponent >>= 1) {
    if (exponent & 1)
      FOR_WAYS(w) power[w] = reduce(power[w] * square[w]);
    FOR_WAYS(w) square[w] = reduce(square[w] * square[w]);
  }
  FOR_WAYS(w) *raw_pair(&x->raw, w, 0) = (uint16_t)power[w];
  fe_within(x, REDUCED);
}

/* x^(2^squarings) times `factor`, if there is one. */
OUTLINE void fe_square_and_mul(fe *r, const fe *x, size_t squarings, const fe *factor, size_t n) {
  KEEP_LOOP for (; squarings--; x = r) FOR_ELEMENTS(i) fe_sqr(&r[i], &x[i]);
  if (factor)
    FOR_ELEMENTS(i) fe_mul(&r[i], &factor[i], &x[i]);
}

/* 1/x, and 0 for 0. x may be as large as 10112. */
OUTLINE void fe_invert(fe *r, const fe *x) {
  fe t;
#if COMPACT_BUILD /* One more product, but the chain is shared with fe_sqrt. */
  fe even;
  fe_norm_factors(&even, &t, x, 1);
  fe_mul_conjugate(&t, &t, &t, &FROBENIUS_1, 1);
#else
  fe_mul_conjugate(&t, x, x, &FROBENIUS_1, 1);
  fe_mul_conjugate(&t, &t, &t, &FROBENIUS_2, 1);
  fe_mul_conjugate(&t, &t, &t, &FROBENIUS_4, 1);
  fe_mul_conjugate(&t, x, &t, &FROBENIUS_1, 1);
  fe_mul_conjugate(&t, &t, &t, &FROBENIUS_9, 1);
  fe_scale_each(&t, &t, &FROBENIUS_1); /* x^(p + ... + p^18) */
#endif
  fe_mul_to_subfield(r, x, &t); /* the norm */
  fe_subfield_power(r, P - 2);
  fe_mul_by_subfield(r, r, &t);
}

/* Whether x is a square, which it is when its norm is one in GF(p). 0 counts. */
LOCAL word fe_is_square(const fe *x) {
  fe even, odd, one;
  fe_norm_factors(&even, &odd, x, 1);
  fe_mul_to_subfield(&even, &even, &odd);
  fe_subfield_power(&even, (P - 1) / 2);
  fe_one(&one);
  fe_add(&even, &even, &one);
  fe_shrink(&even, &even);
  return ~fe_is_zero(&even);
}

/* x^((q + 1)/4) = (even^2 / norm)^((p + 1)/4). Returns whether that is a square root of x. */
OUTLINE word fe_sqrt(fe *r, const fe *x) {
  fe even, odd, norm, root;
  fe_norm_factors(&even, &odd, x, 1);
  fe_mul_to_subfield(&norm, &odd, &even);
  fe_square_and_mul(&root, &even, 3, &even, 1);
  fe_square_and_mul(&odd, &root, 2, &even, 1); /* even^37 */
  fe_square_and_mul(&root, &odd, 5, &odd, 1);
  fe_square_and_mul(&root, &root, 2, NULL, 1); /* (p + 1)/2 = 37 * 33 * 4 */
  fe_subfield_power(&norm, P - 1 - (P + 1) / 4);
  fe_mul_by_subfield(&root, &norm, &root);
  fe_mul_sub(&norm, &root, &root, x);
  *r = root;
  return fe_is_zero(&norm);
}

/* The only cube root, x^((2q - 1)/3) = even^((p + 1)/3) norm^((p - 2)/3), in place. */
OUTLINE void fe_cube_roots(fe *x, size_t n) {
  fe even[TOGETHER], norm[TOGETHER], cube[TOGETHER];
  fe_norm_factors(even, norm, x, n);
  FOR_ELEMENTS(i) fe_mul_to_subfield(&norm[i], &norm[i], &even[i]);
  fe_square_and_mul(cube, even, 1, even, n);
  fe_square_and_mul(x, cube, 3, even, n); /* even^25 */
  fe_square_and_mul(x, x, 3, cube, n);    /* even^203 */
  fe_square_and_mul(x, x, 1, even, n);    /* even^407 */
  FOR_ELEMENTS(i) fe_subfield_power(&norm[i], (P - 2) / 3);
  fe_square_and_mul(x, x, 3, NULL, n); /* (p + 1)/3 = 407 * 8 */
  FOR_ELEMENTS(i) fe_mul_by_subfield(&x[i], &norm[i], &x[i]);
}
