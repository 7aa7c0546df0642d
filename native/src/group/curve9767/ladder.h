/* Multiplying any point by a secret scalar, with the co-Z ladder of x4/ladder_steps.h: the setup,
 * the recovery of the result, and the exceptional scalars.
 *
 * The ladder reads k' = k + n or k + 2n, whichever is in [2^252, 2^252 + n). After the leading bits
 * j of k', its points are jP and -(j + 1)P, in either order. A step multiplies Z by YR (XR - XQ).
 * No point has y = 0, and XQ = XR means Q = R, as Q + R = -P. So a step fails exactly when its
 * result Q - R is the identity: when the new j is 0 or -1 modulo n. The ranges of j are:
 *
 *   all but the last two steps   2 to 0.54n       no such value
 *   the last step but one        0.56n to 1.07n   n - 1 and n
 *   the last step                1.13n to 2.14n   2n - 1 and 2n
 *
 * The complete list is therefore k' from 2n - 2 to 2n + 1, which is k = -2, -1, 0 and 1. The setup
 * computes 2P, so those four results are selected by masks. */
#pragma once
#include "randomise.h"
#include "x4/interface.h"

/* Sets Q = P and R = -2P. Under the z of `doubled`, P is (u y^2, y^4). */
LOCAL void start_ladder(ladder_state *state, const point *p, const point *doubled) {
  fe yy, t;
  fe_sqr(&yy, &p->y);
  state->x[0] = (coefficients){};
  fe_mul_sub(&t, &p->u, &yy, &doubled->u);
  fe_scale(&t, &t, FRACTION(P - THIRD));
  fe_get(&state->x[1], &t);
  fe_sqr(&t, &t);
  fe_get(&state->gap, &t);
  fe_sqr(&t, &yy);
  fe_scale(&t, &t, FRACTION(2));
  fe_get(&state->y[0], &t);
  fe_scale(&t, &doubled->y, FRACTION(P - 2));
  fe_get(&state->y[1], &t);
}

INLINE void load_ladder_element(fe *r, const coefficients *from) {
  raw_load(&r->raw, from);
  fe_bounded(r, LADDER_BOUND);
}

/* Sets r to Q where `is_q` is set, and otherwise to R.
 *
 * The line through P, Q and R gives UP = 3 xP Z^2 and YP = 2 yP Z^3. The coefficient -3 of the
 * curve then gives Z^4, so Z = Z^4 / Z^3 divides by yP, which is never 0, and not by xP. */
LOCAL void recover_point(point *r, const ladder_state *state, const affine *p, word is_q) {
  enum { HALF = (P + 1) / 2 };
  fe xq, xr, yq, slope, half_slope, up, yp, t, power;
  load_ladder_element(&xq, &state->x[0]), load_ladder_element(&xr, &state->x[1]);
  load_ladder_element(&yq, &state->y[0]), load_ladder_element(&r->y, &state->y[1]);
  load_ladder_element(&slope, &state->slope);
  fe_scale(&half_slope, &slope, FRACTION(HALF));
  fe_add(&t, &xq, &xr); /* bound 13234 */
  fe_mul_sub(&up, &half_slope, &half_slope, &t);
  fe_mul_sub(&yp, &slope, &xq, &yq);
  fe_negate_if(&yp, &yp, ~0U);

  /* 3 Z^4 = UP^2 / 3 - XQ XR - YP M / 2, and Z = r->z / YP. */
  fe_mul(&t, &xq, &xr);
  fe_mul(&power, &yp, &half_slope);
  fe_add(&t, &t, &power); /* bound 9768 */
  fe_scale(&power, &up, FRACTION(THIRD));
  fe_mul_sub(&t, &up, &power, &t);
  fe_scale(&power, &p->y, FRACTION(2 * THIRD));
  fe_mul(&r->z, &t, &power);
  fe_sqr(&r->zz, &r->z);

  fe_take(&xr, &xq, is_q), fe_take(&r->y, &yq, is_q);
  fe_scale(&t, &xr, FRACTION(3));
  fe_add(&t, &t, &up); /* bound 9768 */
  fe_sqr(&power, &yp);
  fe_mul(&r->u, &t, &power);
  fe_scale(&t, &r->y, FRACTION(HALF));
  fe_mul(&t, &t, &yp);
  fe_mul(&r->y, &t, &power);
  point_check(r);
}

/* Replaces r by kP if k is -2, -1, 0 or 1. `single` is P, and is overwritten. */
LOCAL void take_exceptional_product(point *r, const scalar *k, point *single,
                                    const point *doubled) {
  scalar shifted;
  point identity;
  scalar_add(&shifted, k, &(scalar){{2}});
  const uint32_t index = (uint32_t)shifted.limb[0] & 3;
  shifted.limb[0] ^= index;
  point_zero(&identity);
  point_take(single, doubled, mask_if_zero(index));
  fe_negate_if(&single->y, &single->y, mask_if_zero(index >> 1));
  point_take(single, &identity, mask_if_zero(index ^ 2) | fe_is_zero(&doubled->z));
  point_take(r, single, scalar_is_zero(&shifted));
}

/* k p, for any p and k. The identity has y = 0, which gives z = 0 in 2P and in the recovery. */
OUTLINE void point_multiply_ladder(point *r, const affine *p, const scalar *k,
                                   const strings *random) {
  point single, doubled;
  ladder_state state;
  scalar padded, swaps;
  integer_add_if(&padded, k, &MODULUS, ~0U);
  integer_add_if(&padded, &padded, &MODULUS, mask_if_zero(scalar_bit(&padded, ORDER_BITS)));
  /* A clear bit doubles jP, which leaves the points in the opposite order. */
  FOR_SCALAR_LIMBS(i) {
    const scalar_limb above = i + 1 < LIMBS ? padded.limb[i + 1] : 0;
    swaps.limb[i] = padded.limb[i] ^ (padded.limb[i] >> 1 | above << (LIMB_WIDTH - 1));
  }
  point_randomised(&single, p, random);
  doubled = single;
  point_double(&doubled, 1);
  start_ladder(&state, &single, &doubled);
  X4(run_ladder)(&state, &swaps);
  recover_point(r, &state, p, mask_of_bit(scalar_bit(&padded, 0)));
  take_exceptional_product(r, k, &single, &doubled);
}
