/* The formulas of edwards.h, four products at a time. */
#pragma once
#include "../../field/prime/quad.h"

/* (Y, X, Z, T), with weight 1. */
typedef struct {
  fp quad;
} edwards;

/* From the operand (H, E, G, F). */
INLINE void edwards_finish(edwards *p, const fp u) {
  fp left, right;
  quad_permute(left, u, 0, 1, 2, 0);
  quad_permute(right, u, 2, 3, 3, 1);
  quad_mul(p->quad, left, right);
}

INLINE void edwards_identity(edwards *p) { fp_one(p->quad), quad_keep(p->quad, 1, 0, 1, 0); }

OUTLINE void edwards_double(edwards *p) {
  fp m, u, t, negated;
  quad_permute(m, p->quad, 0, 1, 2, 0);
  quad_permute(t, p->quad, 1, 1, 1, 1), quad_keep(t, 0, 0, 0, 1);
  fp_sum(m, m, t);
  quad_sqr(m, m); /* YY, XX, ZZ, (X + Y)^2 */
  quad_permute(u, m, 0, 3, 0, 1);
  quad_permute(t, m, 1, 1, 1, 0), fp_negate(negated, t);
  quad_pick(t, t, negated, 0, 5, 6, 7), fp_add(u, u, t);
  quad_permute(t, m, 0, 0, 0, 2), fp_negate(negated, t), fp_add(t, t, t);
  quad_pick(t, t, negated, 0, 5, 2, 3), quad_keep(t, 0, 1, 0, 1), fp_add(u, u, t);
  fp_ready(u, 5);
  edwards_finish(p, u);
}

/* (Y + X, Y - X, Z, T), an operand. */
INLINE void edwards_spread(fp r, const edwards *p) {
  quad_hadamard(r, p->quad);
  quad_pick(r, r, p->quad, 0, 1, 6, 7);
  fp_ready(r, 3);
}

OUTLINE void edwards_add(edwards *p, const packed *addend, uint32_t negative, bool from_table) {
  fp q, t;
  (void)from_table;
  quad_unpack(q, addend);
  fp_negate(t, q);
  quad_pick(t, q, t, 1, 0, 2, 7);
  fp_take(q, t, limb_mask(splat(negative))), fp_ready(q, 2);
  edwards_spread(t, p);
  quad_mul(t, t, q);
  quad_hadamard(t, t), fp_ready(t, 3);
  edwards_finish(p, t);
}

INLINE void edwards_pack(packed *to, const edwards *p) { quad_pack(to, p->quad); }
INLINE void edwards_unpack(edwards *p, const packed *from) { quad_unpack(p->quad, from); }

LOCAL void edwards_addend(packed *to, const edwards *p) {
  fp factors, t;
  fp_load(factors, EDWARDS_D), fp_one(t);
  quad_pick(factors, t, factors, 0, 1, 2, 7);
  fp_add(t, factors, factors);
  quad_pick(factors, factors, t, 0, 1, 6, 7);
  fp_ready(factors, 2);
  edwards_spread(t, p);
  fp_mul(t, t, factors);
  quad_pack(to, t);
}
