/* Points as one field element, tau = ±1/sqrt(u), whose Legendre symbol is that of v and of x.
 *
 * Of the two roots of a square exactly one is a square, and that is the one meant by sqrt. With
 * W = tau^4 + A tau^2 + 1, tau is on the curve if W has a root w, and its order is then q if
 * 1 - tau^2 + w is a square, for either root, and 2q if not. */
#pragma once
#include "../../field/prime/encoding.h"
#include "../../group/edwards/comb_table.h"
#include "../prime/loops.h"

enum { TAU_BYTES = FP_BYTES };
_Static_assert(FP_OPERAND_WEIGHT >= 1 && FP_TWOS == 1, "scalar code, over p = 3 mod 4");

typedef struct {
  fp tau, squared, w_squared;
} compressed;

/* 1/sqrt(a), if a is a square. For a = b z^2 that is multiplied by z's Legendre symbol, over z. */
OUTLINE void fp_inverse_root(fp r, const fp a, uint32_t features) {
  number words;
  fp_encode((uint8_t *)words, a);
  BEST(inverse_root)->inverse_root(words);
  fp_load(r, words);
}

LOCAL uint32_t fp_is_product(const fp product, const fp a, const fp b) {
  fp t;
  fp_mul(t, a, b);
  return fp_equal(product, t);
}

/* 0 does not count. */
LOCAL uint32_t fp_is_square(const fp a, uint32_t features) {
  fp one, t;
  fp_inverse_root(t, a, features), fp_sqr(t, t), fp_one(one);
  return fp_is_product(one, t, a);
}

/* Returns whether the bytes are below p and not the identity's. */
LOCAL uint32_t compressed_read(compressed *r, const uint8_t bytes[TAU_BYTES]) {
  fp t;
  uint32_t canonical = fp_decode(r->tau, bytes);
  fp_sqr(r->squared, r->tau);
  fp_load(t, CURVE_A), fp_sum(t, t, r->squared), fp_mul(r->w_squared, t, r->squared);
  fp_one(t), fp_add(r->w_squared, r->w_squared, t), fp_carry(r->w_squared);
  return canonical & ~bytes_are_zero(bytes, TAU_BYTES);
}

/* Whether w is a root of W, and the order is q. */
LOCAL uint32_t has_prime_order(const compressed *point, const fp w, uint32_t features) {
  fp t;
  fp_one(t), fp_sub(t, t, point->squared), fp_add(t, t, w), fp_carry(t);
  return fp_is_product(point->w_squared, w, w) & fp_is_square(t, features);
}

/* x = tau c/w and y = (1 - tau^2)/(1 + tau^2), with no inversion. Returns whether the order is q.
 */
OUTLINE uint32_t decompress(edwards *p, const uint8_t bytes[TAU_BYTES], uint32_t features) {
  compressed point;
  fp w, under;
  uint32_t valid = compressed_read(&point, bytes);
  fp_inverse_root(w, point.w_squared, features), fp_mul(w, w, point.w_squared);
  fp_load(p->t1, EDWARDS_C), fp_mul(p->t1, p->t1, point.tau);
  fp_one(under), fp_difference(p->t2, under, point.squared), fp_sum(under, under, point.squared);
  fp_mul(p->x, p->t1, under), fp_mul(p->y, p->t2, w), fp_mul(p->z, under, w);
  return valid & has_prime_order(&point, w, features);
}

/* What tau is made of: tau^2 = over/under, and it has the Legendre symbol of `sign`. */
typedef struct {
  fp over, under, sign;
} tau_parts;

LOCAL void tau_parts_of(tau_parts *r, const packed *point) {
  edwards p;
  edwards_unpack(&p, point);
  fp_difference(r->over, p.z, p.y), fp_sum(r->under, p.z, p.y), fp_mul(r->sign, p.x, p.z);
}

/* The root, the inversion and the sign share one exponentiation. */
OUTLINE void compress(uint8_t bytes[TAU_BYTES], const packed *point, uint32_t features) {
  tau_parts parts;
  fp factor, t;
  tau_parts_of(&parts, point);
  fp_mul(t, parts.over, parts.sign), fp_mul(factor, t, parts.over);
  fp_mul(t, t, factor), fp_mul(t, t, parts.under);
  fp_inverse_root(t, t, features), fp_mul(t, t, factor);
  fp_encode(bytes, t);
}

/* Whether a point other than the identity compresses to this, by one Legendre symbol. */
OUTLINE bool compresses_to_vartime(const packed *point, const compressed *expected,
                                   uint32_t features) {
  tau_parts parts;
  tau_parts_of(&parts, point);
  fp_mul(parts.sign, parts.sign, expected->tau);
  return fp_is_product(parts.over, parts.under, expected->squared) &&
         fp_is_square(parts.sign, features);
}
