/* Jacobian formulas for y^2 = x^3 + a x + b, in every lane. They are incomplete: each function
 * states its precondition, and its callers prove it.
 *
 * (X, Y, Z) is the point (X / Z^2, Y / 2Z^3). Storing twice the usual Y saves additions.
 * Points that share a Z are affine points of an isomorphic curve, whose coefficient is a Z^4. */
#pragma once
#include "entries.h"

/* Both coordinates are operands of weight at most 1. */
typedef struct {
#ifdef FP_SATURATED
  _Alignas(32) /* for select_entry */
#endif
      fp x;
  fp y;
} affine;

/* z is an operand too. */
typedef struct {
  affine xy;
  fp z;
} jacobian;

/* Field operations that are calls in WebAssembly, where inlined copies enlarge the download. */
FP_RARE_STEP void add_elements(fp r, const fp a, const fp b) { fp_add(r, a, b); }
FP_RARE_STEP void subtract_elements(fp r, const fp a, const fp b) { fp_sub(r, a, b); }
FP_RARE_STEP void carry_element(fp a) { fp_carry(a); }

INLINE void make_operand(fp a, int weight) {
  CHECK(a->weight <= weight);
  if (weight > FP_OPERAND_WEIGHT) carry_element(a);
}

/* As fp_times, but inlined, for the formulas of the main loops. */
INLINE void multiply_operands(fp r, const fp a, const fp b) { fp_mul(r, a, b), make_operand(r, 1); }
INLINE void square_operand(fp r, const fp a) { fp_sqr(r, a), make_operand(r, 1); }

/* Rewrites p for a Z that is `factor` times as large. */
OUTLINE void rescale_point(affine *r, const affine *p, const fp factor) {
  fp square, y;
  square_operand(square, factor), multiply_operands(y, p->y, factor);
  multiply_operands(r->x, p->x, square), multiply_operands(r->y, y, square);
}

/* p = [2^count]p, on the curve whose coefficient is -negated_a, for count >= 1. p must not be the
 * identity. A doubling takes 4 products and 4 squares, with w = -a Z^4 carried from one to the
 * next. Independent products are adjacent, so that they overlap. */
OUTLINE void double_jacobian(jacobian *p, int count, const fp negated_a) {
  fp w, slope, yy, xyy, y4, t;
  square_operand(w, p->z), square_operand(w, w), multiply_operands(w, w, negated_a);
  KEEP_LOOP while (count--) {
    fp_sqr(t, p->xy.x), square_operand(yy, p->xy.y);
    add_elements(slope, t, t), add_elements(slope, slope, t);
    multiply_operands(p->z, p->z, p->xy.y);
    subtract_elements(slope, slope, w), make_operand(slope, 5);
    fp_mul(xyy, p->xy.x, yy), fp_sqr(t, slope), square_operand(y4, yy);
    subtract_elements(t, t, xyy), subtract_elements(p->xy.x, t, xyy); /* weight 5 */
    carry_element(p->xy.x);
    subtract_elements(t, xyy, p->xy.x), make_operand(t, 3), fp_mul(t, t, slope);
    if (count) multiply_operands(w, w, y4);
    add_elements(t, t, t), subtract_elements(p->xy.y, t, y4); /* weight 4 */
    carry_element(p->xy.y);
  }
}

/* sum = p + q, for points that share a Z and have different x. The sum's Z is `ratio` times theirs,
 * and `ratio` is 0 if their x is the same. Rewrites p for that Z. sum may alias q. */
OUTLINE void add_co_z(affine *sum, fp ratio, affine *p, const affine *q) {
  fp dx, dy, square, cube, t;
  subtract_elements(dx, q->x, p->x), carry_element(dx);
  add_elements(ratio, dx, dx), make_operand(ratio, 2);
  subtract_elements(dy, q->y, p->y), make_operand(dy, 3);
  square_operand(square, ratio), fp_sqr(t, dy);
  multiply_operands(cube, square, dx), multiply_operands(p->x, p->x, square);
  subtract_elements(t, t, cube), add_elements(cube, cube, cube), make_operand(cube, 2);
  subtract_elements(t, t, p->x), subtract_elements(sum->x, t, p->x); /* weight 7 */
  carry_element(sum->x);
  subtract_elements(t, p->x, sum->x), make_operand(t, 3);
  fp_mul(t, t, dy), multiply_operands(p->y, p->y, cube);
  add_elements(t, t, t), subtract_elements(sum->y, t, p->y); /* weight 4 */
  carry_element(sum->y);
}

/* p += q, where p is not the identity. If q is p or -p, the result is wrong and its Z is 0. */
LOCAL void add_affine(jacobian *p, const affine *q) {
  affine addend;
  fp ratio;
  rescale_point(&addend, q, p->z);
  add_co_z(&p->xy, ratio, &addend, &p->xy);
  multiply_operands(p->z, p->z, ratio);
}

/* As add_affine, but q may equal p. It always computes the doubling too, and selects by a mask. */
LOCAL void add_or_double(jacobian *p, const affine *q, const fp negated_a) {
  jacobian doubled = *p;
  double_jacobian(&doubled, 1, negated_a), add_affine(p, q);
  const limb is_equal = fp_zero_lanes(p->z);
  fp_take(p->xy.x, doubled.xy.x, is_equal), fp_take(p->xy.y, doubled.xy.y, is_equal);
  fp_take(p->z, doubled.z, is_equal);
}

/* r = 3 z^4, which is -a for points that share this z on a curve with a = -3. */
LOCAL void compute_negated_a(fp r, const fp z) {
  fp t;
  fp_times(t, z, z), fp_times(t, t, t), triple(r, t), carry_element(r);
}

LOCAL void convert_to_jacobian(jacobian *r, const projective *p) {
  fp t;
  add_elements(t, p->y, p->y), make_operand(t, 2), fp_copy(r->z, p->z);
  fp_times(r->xy.x, p->x, p->z);
  fp_times(t, t, p->z), fp_times(r->xy.y, t, p->z);
}

/* The coordinates of r are operands of weight at most 1. */
LOCAL void convert_to_projective(projective *r, const jacobian *p) {
  fp twice_z, square;
  add_elements(twice_z, p->z, p->z), make_operand(twice_z, 2), fp_times(square, p->z, p->z);
  fp_times(r->x, p->xy.x, twice_z), fp_times(r->z, square, twice_z);
  fp_copy(r->y, p->xy.y);
}
