/* The group law of y^2 = x^3 - 3x + 2048 z^9, in constant time.
 *
 * Points hold u = 3x in place of x. That removes every multiplication by a constant from the
 * longest chain of a doubling. "Size" bounds the coefficients, as field.h explains. */
#pragma once
#include "../../field/gf9767/powers.h"

/* Both coordinates are reduced. No point of the curve has y = 0, so (0, 0) is the neutral. */
typedef struct {
  fe u, y;
} affine;

/* Jacobian coordinates: (u / z^2, y / z^3), or the neutral if z = 0. u is at most JACOBIAN_U in
 * size, and the rest are reduced. Every formula starts from zz = z^2, so the one before computes
 * it, while it waits for other products. */
typedef struct {
  fe u, y, z, zz;
} point;

enum { JACOBIAN_U = 6617, THIRD = 3256, SIXTH = 1628, EIGHTEENTH = 7054, TWENTY_SEVENTH = 1447 };

static const coefficients CURVE_B = MONOMIAL(2048, 9), NINE = MONOMIAL(9, 0);

INLINE void point_check(point *p) {
  fe_within(&p->u, JACOBIAN_U), fe_within(&p->y, REDUCED);
  fe_within(&p->z, REDUCED), fe_within(&p->zz, REDUCED);
}

LOCAL void point_zero(point *r) {
  fe_zero(&r->u), fe_zero(&r->y), fe_zero(&r->z), fe_zero(&r->zz);
  point_check(r);
}

/* Replaces r by p where the mask is set. */
OUTLINE void point_take(point *r, const point *p, word mask) {
  fe_take(&r->u, &p->u, mask), fe_take(&r->y, &p->y, mask);
  fe_take(&r->z, &p->z, mask), fe_take(&r->zz, &p->zz, mask);
}

LOCAL void affine_base(affine *r) {
  static const coefficients Y = MONOMIAL(32, 14);
  fe_zero(&r->u), fe_load(&r->y, &Y);
  fe_within(&r->u, REDUCED);
}

/* `q` must not be the neutral. */
OUTLINE void point_from_finite(point *r, const affine *q) {
  fe_copy(&r->u, &q->u), fe_copy(&r->y, &q->y), fe_one(&r->z), fe_one(&r->zz);
  point_check(r);
}

OUTLINE void point_from_affine(point *r, const affine *q) {
  point zero;
  point_zero(&zero);
  point_from_finite(r, q);
  point_take(r, &zero, fe_is_zero(&q->y));
}

/* The affine form of p, given 1/z, or 0 for the neutral. */
OUTLINE void point_scale_down(affine *r, const point *p, const fe *inverse) {
  fe square, y;
  fe_sqr(&square, inverse);
  fe_mul(&y, &p->y, inverse);
  fe_mul(&r->u, &p->u, &square);
  fe_mul(&r->y, &y, &square);
}

LOCAL void point_to_affine(affine *r, const point *p) {
  fe inverse;
  fe_invert(&inverse, &p->z);
  point_scale_down(r, p, &inverse);
}

/* 9 z^4, the part of a tangent's slope that comes from the curve's -3x. */
INLINE void tangent_term(fe *r, const fe *zz) {
  fe_scale(r, zz, FRACTION(3));
  fe_sqr(r, r);
}

/* Doubles `count` times, at least once, for four products and four squares each. Any point will
 * do. The tangent's slope is m / (y z). */
FORMULA void point_double(point *p, size_t count) {
  fe held_u, held_y, held_z, held_w, m, s, t;
  /* Copies can stay in vector registers. A small core has none, and saves its stack. */
  fe *u = SMALL_CORE ? &p->u : &held_u, *y = SMALL_CORE ? &p->y : &held_y;
  fe *z = SMALL_CORE ? &p->z : &held_z, *w = SMALL_CORE ? &p->zz : &held_w;
  if (!SMALL_CORE) fe_copy(u, &p->u), fe_copy(y, &p->y), fe_copy(z, &p->z);
  tangent_term(w, &p->zz);
  KEEP_LOOP for (;;) {
    fe_sqr(&m, u);
    fe_sqr(&t, y);
    fe_mul(z, z, y);
    fe_sub(&m, &m, w);
    fe_scale(&m, &m, FRACTION(SIXTH));
    fe_mul(&s, u, &t);
    fe_sqr(u, &m);
    fe_sqr(&t, &t);    /* y^4 */
    fe_sub(&s, &s, u); /* size 9768 */
    fe_mul_sub(y, &s, &m, &t);
    fe_sub(u, u, &s);
    fe_sub(u, u, &s); /* size 24420 */
    fe_shrink(u, u);
    fe_within(u, JACOBIAN_U);
    if (!--count) break;
    fe_mul(w, w, &t);
  }
  fe_sqr(&p->zz, z);
  if (!SMALL_CORE) fe_copy(&p->u, u), fe_copy(&p->y, y), fe_copy(&p->z, z);
  point_check(p);
}

/* The line through p and q has the slope 3 rise / (z run). Both are reduced. */
STEP void chord(fe *rise, fe *run, const point *p, const affine *q) {
  fe_mul(rise, &q->y, &p->z);
  fe_mul_sub(run, &q->u, &p->zz, &p->u);
  fe_mul_sub(rise, rise, &p->zz, &p->y);
}

/* Follows that line from p to the sum. A tangent has no gap between its two points' u, so the mask
 * at `tangent`, if there is one, takes that gap out. */
STEP void follow_line(point *p, const fe *rise, const fe *run, const word *tangent) {
  fe v, cube, u;
  fe_sqr(&cube, run);
  fe_mul(&p->z, &p->z, run);
  fe_sqr(&u, rise);
  fe_mul(&v, &p->u, &cube);
  fe_mul(&cube, run, &cube);
  fe_sqr(&p->zz, &p->z);
  fe_scale(&u, &u, FRACTION(27));
  fe_sub(&u, &u, &v);
  fe_sub(&u, &u, &v);
  if (tangent) fe_copy(&p->u, &u);
  fe_sub(&u, &u, &cube); /* size 19536 */
  if (tangent) fe_take(&u, &p->u, *tangent);
  fe_mul(&cube, &p->y, &cube);
  if (SMALL_CORE) { /* where a full reduction costs no more */
    fe_scale(&p->u, &u, FRACTION(1));
    fe_sub(&v, &v, &p->u); /* size 9768 */
  } else {
    fe_sub(&v, &v, &u); /* size 24420 */
    fe_shrink(&v, &v);
    fe_shrink(&p->u, &u);
  }
  fe_mul_sub(&p->y, &v, rise, &cube);
  point_check(p);
}

/* Adds q, for eight products and three squares, where neither is the neutral and p is not q. If p
 * is the neutral or q, the result has z = 0. */
FORMULA void point_add_distinct(point *p, const affine *q) {
  fe rise, run;
  chord(&rise, &run, p, q);
  follow_line(p, &rise, &run, NULL);
}

/* Replaces the line by the tangent at p, where the mask is set. */
STEP void take_tangent(fe *rise, fe *run, const point *p, word mask) {
  fe t, uu;
  tangent_term(&t, &p->zz);
  fe_sqr(&uu, &p->u);
  fe_sub(&t, &uu, &t);
  fe_scale(&t, &t, FRACTION(EIGHTEENTH));
  fe_take(rise, &t, mask), fe_take(run, &p->y, mask);
}

/* Adds any q to any p, for two more squares. */
OUTLINE void point_add(point *p, const affine *q) {
  point trivial; /* the sum, if either is the neutral */
  fe rise, run;
  word only_p = fe_is_zero(&q->y), only_q = fe_is_zero(&p->z);
  point_from_finite(&trivial, q);
  point_take(&trivial, p, only_p);
  chord(&rise, &run, p, q);
  word same = fe_is_zero(&rise) & fe_is_zero(&run);
  take_tangent(&rise, &run, p, same);
  follow_line(p, &rise, &run, &same);
  point_take(p, &trivial, only_p | only_q);
}

/* x^3 - 3x + b = u^3 / 27 - u + b, reduced. */
OUTLINE void curve_equation(fe *r, const fe *u) {
  fe t, b;
  fe_sqr(&t, u);
  fe_scale(&t, &t, FRACTION(TWENTY_SEVENTH));
  fe_load(&b, &CURVE_B);
  fe_sub(&b, u, &b);
  fe_mul_sub(r, &t, u, &b);
}
