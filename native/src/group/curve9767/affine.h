/* Additions in affine coordinates. An inversion costs about seven products, and can be shared. */
#pragma once
#include "point.h"

INLINE void affine_copy(affine *r, const affine *p) {
  fe_copy(&r->u, &p->u), fe_copy(&r->y, &p->y);
}

/* Sets each slot's u to the inverse of its y, with one inversion. If any y is 0, all give 0.
 * A y may be as large as 9768. */
OUTLINE void invert_slots(affine *slots, size_t count) {
  fe running;
  fe_scale(&running, &slots[0].y, FRACTION(1));
  KEEP_LOOP for (size_t i = 1; i < count; i++) {
    fe_copy(&slots[i].u, &running);
    fe_mul(&running, &slots[i].y, &running);
  }
  fe_invert(&running, &running);
  KEEP_LOOP for (size_t i = count - 1; i > 0; i--) {
    fe_mul(&slots[i].u, &slots[i].u, &running);
    fe_mul(&running, &slots[i].y, &running);
  }
  slots[0].u = running;
}

/* The sum of p and q, given a third of the slope through them, as u = 3x. r may be p. */
FORMULA void follow_slope(affine *r, const affine *p, const affine *q, const fe *slope) {
  fe u;
  fe_sqr(&u, slope);
  fe_scale(&u, &u, FRACTION(27));
  fe_sub(&u, &u, &p->u);
  fe_sub(&u, &u, &q->u); /* size 14652 */
  fe_scale(&r->u, &u, FRACTION(1));
  fe_sub(&u, &q->u, &r->u); /* size 9768 */
  fe_mul_sub(&r->y, &u, slope, &q->y);
}

/* Sets each r[i] to p[i] + q[i & mask], with one inversion. r overlaps neither. The two points of a
 * sum must be neither equal nor opposite, unless all are the neutral. */
OUTLINE void affine_add_each(affine *r, const affine *p, const affine *q, size_t mask,
                             size_t count) {
  for (size_t i = 0; i < count; i++) fe_sub(&r[i].y, &p[i].u, &q[i & mask].u);
  invert_slots(r, count);
  KEEP_LOOP for (size_t i = 0; i < count; i++) {
    fe slope;
    fe_sub(&slope, &p[i].y, &q[i & mask].y); /* size 9768 */
    fe_mul(&slope, &slope, &r[i].u);
    follow_slope(&r[i], &p[i], &q[i & mask], &slope);
  }
}

/* Adds up `rows` rows of `width` points, into the first. There must be room for 2 rows - 1. Each
 * round adds half of the rows to the other half, and queues the sums behind what is left. */
INLINE void affine_sum_rows(affine *first, size_t rows, size_t width) {
  affine *front = first;
  KEEP_LOOP for (; rows > 1; rows -= rows / 2) {
    size_t half = rows / 2 * width;
    affine_add_each(front + rows * width, front, front + half, SIZE_MAX, half);
    front += 2 * half;
  }
  KEEP_LOOP for (size_t i = 0; i < width; i++) affine_copy(&first[i], &front[i]);
}

/* Replaces r by p where the mask is set. */
OUTLINE void affine_take(affine *r, const affine *p, word mask) {
  fe_take(&r->u, &p->u, mask), fe_take(&r->y, &p->y, mask);
}

/* A tangent rises by (u^2 - 9) / 18 over a run of y. */
INLINE void tangent_rise(fe *r, const fe *u) {
  fe_load(r, &NINE);
  fe_mul_sub(r, u, u, r);
  fe_scale(r, r, FRACTION(EIGHTEENTH));
}

/* Adds any q to any r. They may be one object. */
COMPACT void affine_add(affine *r, const affine *q) {
  affine sum; /* the rise and the run, at first */
  fe slope;
  fe_sub(&sum.y, &r->y, &q->y), fe_sub(&sum.u, &r->u, &q->u); /* size 9768 */
  fe_shrink(&sum.y, &sum.y), fe_shrink(&sum.u, &sum.u);
  word vertical = fe_is_zero(&sum.u), same = vertical & fe_is_zero(&sum.y);
  fe_take(&sum.u, &r->y, same);
  fe_invert(&sum.u, &sum.u);

  tangent_rise(&slope, &r->u);
  fe_take(&sum.y, &slope, same);
  fe_mul(&slope, &sum.y, &sum.u);
  follow_slope(&sum, r, q, &slope);

  fe_zero(&slope);
  fe_take(&sum.u, &slope, vertical & ~same), fe_take(&sum.y, &slope, vertical & ~same);
  affine_take(&sum, q, fe_is_zero(&r->y));
  affine_take(r, &sum, ~fe_is_zero(&q->y));
}
