/* The formulas of weierstrass.h, four products at a time: three layers of them if b is small, as
 * in Schwabe and Sprenkels's work, and otherwise four. */
#pragma once
#include "../../field/prime/quad.h"

/* (X, X + Z, Y, Z), with weight 0. The order of lanes here and below needs the fewest shuffles. */
typedef struct {
  fp quad;
} projective;

/* k = (v, w, u - yy, u + yy) with weight 0, from m = (xx, xx + xz + zz, yy, zz), which it makes an
 * operand. */
FP_STEP void coefficients(fp k, fp m, const fp b3) {
  enum { B3 = 3 * SMALL_B };
  fp negated, t;
  fp_negate(negated, m);
  fp_ready(negated, 2), fp_ready(m, 1);
  quad_pick(k, negated, m, 0, 4, 2, 6); /* -xx, xx, -yy, yy */
  if (!SMALL_B) {
    fp xz;
    quad_permute(t, m, 1, 1, 1, 1), fp_add(xz, t, negated), quad_keep(xz, 1, 0, 0, 0);
    quad_permute(t, negated, 3, 3, 3, 3);
    fp_add(t, t, xz), fp_ready(t, 5); /* xz, -zz, -zz, -zz */
    quad_mul(t, t, b3), quad_keep(t, 1, 0, 1, 1);
    fp_add(k, k, t);
  }
  quad_permute(t, m, 1, 0, 1, 1), fp_scale(k, t, (limb){B3, 2, 3, 3}, k);
  quad_permute(t, negated, 0, 0, 0, 0), fp_scale(k, t, (limb){B3 + 2, 0, 3, 3}, k);
  quad_permute(t, negated, 3, 3, 3, 3), fp_scale(k, t, (limb){B3 + 9, 3, B3 + 3, B3 + 3}, k);
  fp_carry(k);
}

/* From the products (-, w v, (u - yy)(u + yy), -) and (yz v, -, -, xy (u + yy)), and from Z in
 * every lane with weight at most 5, which it spoils. */
FP_STEP void projective_gather(projective *p, const fp second, const fp third, fp z) {
  fp plus, minus;
  quad_pick(minus, third, second, 0, 5, 6, 3);
  quad_permute(plus, minus, 3, 3, 1, 0), quad_permute(minus, minus, 0, 0, 2, 0);
  fp_sub(plus, plus, minus), quad_keep(z, 0, 1, 0, 1);
  fp_add(p->quad, plus, z), fp_carry(p->quad);
}

OUTLINE void projective_double(projective *p, const fp b3) {
  fp m, k, left, right, second;
  quad_sqr(m, p->quad);
  coefficients(k, m, b3);
  quad_pick(left, p->quad, k, 0, 5, 6, 3);
  quad_pick(right, k, p->quad, 0, 1, 6, 3), quad_permute(right, right, 2, 0, 3, 2);
  quad_mul(second, left, right); /* XY, w v, (u - yy)(u + yy), ZY */
  quad_permute(left, second, 3, 3, 3, 0), fp_sum(left, left, left);
  quad_pick(right, k, m, 0, 1, 6, 3);
  quad_mul(m, left, right); /* yz v, -, yz yy, xy (u + yy) */
  quad_permute(right, m, 2, 2, 2, 2), fp_add(right, right, right), fp_add(right, right, right);
  projective_gather(p, second, m, right);
}

/* (X + Y, -, -, Z + Y), an operand. */
INLINE void sums_with_y(fp r, const projective *p) {
  quad_permute(r, p->quad, 2, 2, 2, 2);
  fp_sum(r, r, p->quad);
}

OUTLINE void projective_add(projective *p, const projective *q, const fp b3) {
  fp m, k, left, right, second;
  quad_mul(m, p->quad, q->quad);
  coefficients(k, m, b3);
  sums_with_y(left, p), quad_pick(left, left, k, 0, 5, 6, 3);
  sums_with_y(right, q), quad_pick(right, right, k, 0, 4, 7, 3);
  quad_mul(second, left, right); /* xx + xy + yy, w v, (u - yy)(u + yy), zz + yz + yy */
  quad_permute(right, m, 2, 2, 2, 2);
  fp_sub(left, second, m), fp_sub(left, left, right), fp_ready(left, 5);
  quad_permute(left, left, 3, 0, 3, 0);
  quad_mul(m, left, k); /* yz v, xy w, yz (u - yy), xy (u + yy) */
  quad_permute(left, m, 1, 1, 1, 1), quad_permute(right, m, 2, 2, 2, 2);
  fp_sub(left, left, right);
  projective_gather(p, second, m, left);
}

INLINE void projective_identity(projective *p) { fp_one(p->quad), quad_keep(p->quad, 0, 0, 1, 0); }

INLINE void projective_negate_if(projective *p, limb mask) {
  fp negated;
  fp_negate(negated, p->quad);
  fp_take(p->quad, negated, mask & (limb){0, 0, UINT64_MAX, 0}), fp_carry(p->quad);
}

INLINE void projective_unpack(projective *p, const packed *from) { quad_unpack(p->quad, from); }
INLINE void projective_pack(packed *to, const projective *p) { quad_pack(to, p->quad); }
