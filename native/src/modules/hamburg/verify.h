/* Three ways to decide whether [t]B - [c]Q compresses to R. Everything here is public. */
#pragma once
#include "rungs.h"

enum { BASE_PIECES = 1, PIECE_BITS = ORDER_BITS, BASE_BITS = 5, KEY_BITS = 3 };
#include "../../group/edwards/base_addends.h"

typedef struct {
  compressed r;
  scalar t, c;
} claim;

/* The paper's main way: sparse digits of both scalars, which share their doublings. */
OUTLINE bool holds_by_windows_vartime(const claim *claim, const uint8_t *public_key,
                                      uint32_t features) {
  edwards key;
  packed key_addends[1 << KEY_BITS], sum;
  edwards_term terms[2];
  if (!decompress(&key, public_key, features)) return false;
  odd_addends(key_addends, 1 << KEY_BITS, key);
  term_begin_vartime(&terms[0], base_addends(0), BASE_BITS, true, &claim->t, false);
  term_begin_vartime(&terms[1], key_addends, KEY_BITS, false, &claim->c, true);
  BEST(straus)->straus(&sum, terms, 2);
  return compresses_to_vartime(&sum, &claim->r, features);
}

/* With combs for the key too, which leaves nine doublings. */
OUTLINE bool holds_by_combs_vartime(const claim *claim, const comb_table *key, uint32_t features) {
  packed sum;
  BEST(combs)->combs(&sum, base_comb(), &claim->t, key, &claim->c);
  return compresses_to_vartime(&sum, &claim->r, features);
}

/* Whether a = ±b ± c. */
OUTLINE bool are_collinear(const abscissa *a, const abscissa *b, const abscissa *c) {
  fp xx, zz, mixed, left, right, t;
  fp_mul(xx, a->x, b->x), fp_mul(zz, a->z, b->z);
  fp_mul(mixed, a->x, b->z), fp_mul(t, a->z, b->x), fp_sum(mixed, mixed, t);
  fp_load(t, CURVE_A), fp_mul(t, t, zz), fp_add(t, t, mixed), fp_ready(t, 3);
  fp_mul(left, t, c->z), fp_mul(t, zz, c->x), fp_sum(left, left, t);
  fp_sum(t, c->x, c->x), fp_mul(t, t, xx), fp_sum(t, t, t), fp_mul(left, left, t);
  fp_difference(t, zz, xx), fp_mul(right, t, c->z);
  fp_mul(t, mixed, c->x), fp_difference(right, right, t);
  return fp_is_product(left, right, right);
}

/* The appendix's way, which takes no root: [t]B by the comb and [c]Q by the ladder. The v of [t]B
 * then gives R's, and through [c]Q gives Q's, so both signs and Q's order are checked as well.
 *
 * A product of ordinates is 0, and the claim refused, only if t is 0 or c is -1. As c is a hash of
 * R and Q, nobody can find a signature of either kind that the other ways accept. */
OUTLINE bool holds_by_ladder_vartime(const claim *claim, const uint8_t *public_key,
                                     uint32_t features) {
  compressed key;
  packed point;
  tau_parts parts;
  abscissa sum, r, q, rungs[2];
  if (!compressed_read(&key, public_key)) return false;
  BEST(comb)->comb(&point, base_comb(), &claim->t);
  tau_parts_of(&parts, &point);
  fp_copy(sum.x, parts.under), fp_copy(sum.z, parts.over);
  fp_one(r.x), fp_copy(r.z, claim->r.squared);
  fp_one(q.x), fp_copy(q.z, key.squared);
  number c;
  scalar_store((uint8_t *)c, &claim->c);
  climb(rungs, c, &key, features);
  abscissa *shifted = &rungs[~c[0] & 1]; /* the odd multiple, which holds (0, 0) */
  fp_swap(shifted->x, shifted->z, limb_mask(1));
  if (!are_collinear(&sum, &r, &rungs[0])) return false;

  /* v(R) v([t]B), from [t]B - R = [c]Q. */
  fp over, under, w, t;
  ordinate_product(t, &sum, &r, &rungs[0]);
  fp_mul(t, t, rungs[0].z), fp_mul(t, t, parts.sign), fp_mul(t, t, claim->r.tau);
  fp_negate_if(t, ~0u);
  if (!fp_is_square(t, features)) return false;

  /* w = v(Q) tau^3 = over/under, from Q + [c]Q and [t]B - [c]Q = R, with v = c u/x for [t]B. */
  ordinate_product(over, &q, &rungs[0], &rungs[1]);
  fp_load(t, EDWARDS_C), fp_mul(over, over, t), fp_mul(over, over, r.z);
  fp_mul(over, over, sum.x), fp_mul(over, over, sum.z);
  packed_get(t, &point, 2), fp_mul(over, over, t), fp_negate_if(over, ~0u);
  ordinate_product(under, &sum, &rungs[0], &r);
  packed_get(t, &point, 1), fp_mul(under, under, t);
  fp_mul(under, under, key.tau), fp_mul(under, under, rungs[1].z);
  /* Times under^2, which changes no symbol: w must be a square, a root of W, and show order q. */
  fp_mul(w, over, under), fp_sqr(under, under), fp_sqr(over, over);
  fp_one(t), fp_difference(t, t, key.squared), fp_mul(t, t, under), fp_sum(t, t, w);
  return fp_is_product(over, under, key.w_squared) && fp_is_square(w, features) &&
         fp_is_square(t, features);
}
