/* The formulas of edwards.h, one product after another. */
#pragma once
#include "../../field/prime/packed.h"

/* Hamburg's extensible coordinates: T = t1 t2 is multiplied out only when an addition needs it. */
typedef struct {
  fp x, y, z, t1, t2;
} edwards;

INLINE void edwards_finish(edwards *p, const fp f, const fp g) {
  fp_mul(p->x, p->t1, f), fp_mul(p->y, p->t2, g), fp_mul(p->z, f, g);
}

INLINE void edwards_identity(edwards *p) {
  fp_zero(p->x), fp_one(p->y), fp_one(p->z), fp_zero(p->t1), fp_zero(p->t2);
}

OUTLINE void edwards_double(edwards *p) {
  fp xx, yy, f, g;
  fp_sum(g, p->x, p->y);
  fp_sqr(xx, p->x), fp_sqr(yy, p->y), fp_sqr(f, p->z), fp_sqr(g, g);
  fp_sub(g, g, xx), fp_sub(p->t1, g, yy), fp_ready(p->t1, 5);
  fp_sum(p->t2, xx, yy), fp_difference(g, yy, xx);
  fp_add(f, f, f), fp_add(f, f, xx), fp_sub(f, f, yy), fp_ready(f, 5);
  edwards_finish(p, f, g);
}

OUTLINE void edwards_add(edwards *p, const packed *addend, uint32_t negative, bool from_table) {
  fp a, b, c, f, g;
  limb swap = limb_mask(negative);
  packed_get(b, addend, 0), packed_get(a, addend, 1), packed_get(c, addend, 3);
  fp_swap(a, b, swap);
  fp_sum(g, p->y, p->x), fp_difference(f, p->y, p->x);
  fp_mul(p->t1, p->t1, p->t2), fp_mul(b, b, g), fp_mul(a, a, f), fp_mul(c, c, p->t1);
  if (!from_table) packed_get(f, addend, 2), fp_mul(p->z, p->z, f);
  fp_sum(p->t2, b, a), fp_difference(p->t1, b, a);
  fp_sum(g, p->z, c), fp_difference(f, p->z, c);
  fp_swap(f, g, swap);
  edwards_finish(p, f, g);
}

LOCAL void edwards_pack(packed *to, const edwards *p) {
  fp t;
  fp_mul(t, p->t1, p->t2);
  packed_set(to, 0, p->y), packed_set(to, 1, p->x), packed_set(to, 2, p->z), packed_set(to, 3, t);
}

LOCAL void edwards_unpack(edwards *p, const packed *from) {
  packed_get(p->y, from, 0), packed_get(p->x, from, 1), packed_get(p->z, from, 2);
  packed_get(p->t1, from, 3), fp_one(p->t2);
}

LOCAL void edwards_addend(packed *to, const edwards *p) {
  fp t;
  fp_add(t, p->y, p->x), packed_set(to, 0, t);
  fp_sub(t, p->y, p->x), packed_set(to, 1, t);
  fp_add(t, p->z, p->z), packed_set(to, 2, t);
  fp_load(t, EDWARDS_D), fp_mul(t, t, p->t1), fp_mul(t, t, p->t2);
  fp_add(t, t, t), packed_set(to, 3, t);
}
