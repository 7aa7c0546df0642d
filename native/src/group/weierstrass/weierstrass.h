/* The complete formulas of Renes, Costello and Batina for y^2 = x^3 - 3x + b of odd order, one
 * product after another, in every lane. A packed point is (X, X + Z, Y, Z).
 *
 * With xx = X1 X2, xy = X1 Y2 + X2 Y1 and so on, and
 *   u = 3 xz - 3b zz,  v = 3b xz - 9 zz - 3 xx,  w = 3 xx - 3 zz,
 * the sum is
 *   X = xy (u + yy) - yz v,  Y = w v - (u + yy)(u - yy),  Z = xy w - yz (u - yy).
 * For a doubling, Z is also 4 yz yy. */
#pragma once
#include "../../field/prime/packed.h"

/* Each coordinate has weight 0. */
typedef struct {
  fp x, y, z;
} projective;

/* The products of like coordinates, and the sums of those of unlike ones. All are operands but xx,
 * and in an addition yy. */
typedef struct {
  fp xx, yy, zz, xy, yz, xz;
} products;

INLINE void times_3b(fp r, const fp a, const fp b3) {
  if (SMALL_B) {
    fp_zero(r), fp_scale(r, a, splat(3 * SMALL_B), r), fp_settle(r);
  } else {
    fp_mul(r, a, b3);
  }
}

/* From weight 1 to 3. */
OUTLINE void triple(fp r, const fp a) { fp_add(r, a, a), fp_add(r, r, a); }

/* r = a b - c d, from operands to weight 0. */
OUTLINE void cross(fp r, const fp a, const fp b, const fp c, const fp d) {
  fp t;
  fp_mul(t, c, d), fp_mul(r, a, b), fp_sub(r, r, t), fp_settle(r);
}

OUTLINE void projective_finish(projective *p, const products *m, const fp b3, bool doubling) {
  fp u, v, w, zz3, plus, minus, t;
  triple(u, m->xz), times_3b(t, m->zz, b3), fp_sub(u, u, t), fp_settle(u);
  fp_sum(plus, u, m->yy), fp_difference(minus, u, m->yy);
  triple(zz3, m->zz), fp_settle(zz3);
  triple(w, m->xx), triple(t, zz3), fp_add(t, t, w), fp_settle(t); /* weight 6 before it */
  times_3b(v, m->xz, b3), fp_difference(v, v, t);
  fp_sub(w, w, zz3), fp_settle(w);
  cross(p->x, m->xy, plus, m->yz, v), cross(p->y, w, v, plus, minus);
  if (doubling) {
    fp_mul(t, m->yz, m->yy), triple(p->z, t), fp_add(p->z, p->z, t), fp_settle(p->z);
  } else {
    cross(p->z, m->xy, w, m->yz, minus);
  }
}

OUTLINE void twice_product(fp r, const fp a, const fp b) { fp_mul(r, a, b), fp_sum(r, r, r); }

INLINE void projective_double(projective *p, const fp b3) {
  products m;
  fp_sqr(m.xx, p->x), fp_sqr(m.yy, p->y), fp_sqr(m.zz, p->z);
  fp_ready(m.yy, 1), fp_ready(m.zz, 1);
  twice_product(m.xy, p->x, p->y), twice_product(m.yz, p->y, p->z), twice_product(m.xz, p->x, p->z);
  projective_finish(p, &m, b3, true);
}

/* r = a1 b2 + a2 b1, given aa = a1 a2 and bb = b1 b2. */
OUTLINE void mixed_products(fp r, const fp a1, const fp b1, const fp a2, const fp b2, const fp aa,
                            const fp bb) {
  fp t;
  fp_sum(r, a1, b1), fp_sum(t, a2, b2), fp_mul(r, r, t);
  fp_sub(r, r, aa), fp_sub(r, r, bb), fp_settle(r); /* weight 5 before it */
}

OUTLINE void projective_add(projective *p, const projective *q, const fp b3) {
  products m;
  fp_mul(m.xx, p->x, q->x), fp_mul(m.yy, p->y, q->y), fp_mul(m.zz, p->z, q->z);
  mixed_products(m.xy, p->x, p->y, q->x, q->y, m.xx, m.yy);
  mixed_products(m.yz, p->y, p->z, q->y, q->z, m.yy, m.zz);
  mixed_products(m.xz, p->x, p->z, q->x, q->z, m.xx, m.zz);
  fp_ready(m.zz, 1);
  projective_finish(p, &m, b3, false);
}

INLINE void projective_identity(projective *p) { fp_zero(p->x), fp_one(p->y), fp_zero(p->z); }

INLINE void projective_negate_if(projective *p, limb mask) {
  fp negated;
  fp_negate(negated, p->y), fp_take(p->y, negated, mask), fp_settle(p->y);
}

#if FP_WAYS == 1
INLINE void projective_unpack(projective *p, const packed *from) {
  packed_get(p->x, from, 0), packed_get(p->z, from, 3), packed_get(p->y, from, 2);
}

LOCAL void projective_pack(packed *to, const projective *p) {
  fp sum;
  fp_add(sum, p->x, p->z);
  packed_set(to, 0, p->x), packed_set(to, 1, sum), packed_set(to, 2, p->y), packed_set(to, 3, p->z);
}
#endif
