/* The Montgomery ladder from a compressed point, and what u-coordinates alone say about v. */
#pragma once
#include "points.h"

/* u = x/z. */
typedef struct {
  fp x, z;
} abscissa;

/* u([k]P') and u([k + 1]P'), where P' = P + (0, 0). P' has u = tau^2 and v = -w tau, so the ladder
 * starts without an inversion. */
OUTLINE void climb(abscissa rungs[2], const number k, const compressed *point, uint32_t features) {
  number u;
  packed top;
  fp_encode((uint8_t *)u, point->squared);
  BEST(ladder)->ladder(&top, k, u);
  for (int i = 0; i < 4; i++) packed_get(i % 2 ? rungs[i / 2].z : rungs[i / 2].x, &top, i);
}

/* 2 v(a) v(b), times a.z^2 b.z^2 sum.z, from the u of a, b and a + b. */
OUTLINE void ordinate_product(fp r, const abscissa *a, const abscissa *b, const abscissa *sum) {
  fp xx, zz, xz, zx, t;
  fp_mul(xx, a->x, b->x), fp_mul(zz, a->z, b->z), fp_mul(xz, a->x, b->z), fp_mul(zx, a->z, b->x);
  fp_load(t, CURVE_A), fp_sum(t, t, t), fp_mul(t, t, xx), fp_mul(t, t, zz);
  fp_sum(xx, xx, zz), fp_sum(zz, xz, zx), fp_mul(xx, xx, zz);
  fp_sum(t, t, xx), fp_mul(t, t, sum->z);
  fp_difference(xz, xz, zx), fp_sqr(xz, xz), fp_mul(xz, xz, sum->x);
  fp_sub(r, t, xz), fp_carry(r);
}

/* Has the Legendre symbol of v(2H) v(H) (u^2 - 1): it is z^4 (u^4 + 2A u^3 + 6 u^2 + 2A u + 1). */
LOCAL void doubling_sign(fp r, const abscissa *h) {
  fp squares, xz, t;
  fp_sqr(squares, h->x), fp_sqr(t, h->z), fp_sum(squares, squares, t);
  fp_sum(xz, h->x, h->x), fp_mul(xz, xz, h->z);
  fp_load(t, CURVE_A), fp_mul(t, t, xz), fp_add(t, t, squares), fp_ready(t, 3);
  fp_mul(t, t, squares), fp_sqr(xz, xz), fp_sum(r, t, xz);
}

/* [k]P, from and to its compressed form, for k below q. Returns whether P has order q.
 *
 * The ladder stops at H = [±k/2]P', whose double is the result up to that sign. The double's tau is
 * ±2 v(H)/(u(H)^2 - 1), and v(H) is known but for a factor w. So the one exponentiation that
 * compresses the result also yields ±w, which the test of P's order needs. */
OUTLINE uint32_t multiply_compressed(uint8_t result[TAU_BYTES], const number k,
                                     const uint8_t bytes[TAU_BYTES], uint32_t features) {
  compressed point;
  uint32_t valid = compressed_read(&point, bytes), odd = mask_of_bit(k[0] & 1);
  number half;
  number_subtract(half, ORDER, k, odd);
  bytes_take((uint8_t *)half, (const uint8_t *)k, sizeof half, ~odd);
  FOR_WORDS(i) half[i] = half[i] >> 1 | (i + 1 < FP_WORDS ? half[i + 1] << 63 : 0);

  abscissa start, rungs[2];
  fp over, under, signed_under, w, t;
  climb(rungs, half, &point, features);
  fp_copy(start.x, point.squared), fp_one(start.z);
  ordinate_product(over, &start, &rungs[0], &rungs[1]);
  /* half + 1 is below q, so `under` is not 0 for any P of order q. */
  fp_sum(t, rungs[0].x, rungs[0].z), fp_difference(under, rungs[0].x, rungs[0].z);
  fp_mul(under, under, t), fp_mul(under, under, rungs[1].z), fp_mul(under, under, point.tau);
  doubling_sign(t, &rungs[0]), fp_mul(signed_under, under, t);

  fp_mul(under, under, signed_under), fp_mul(w, under, point.w_squared);
  fp_mul(t, w, under), fp_inverse_root(t, t, features);
  fp_mul(w, w, t);
  fp_mul(over, over, signed_under), fp_mul(over, over, t), fp_negate_if(over, ~odd);
  fp_encode(result, over);
  return valid & has_prime_order(&point, w, features);
}
