/* The Montgomery ladder with four products at a time: Algorithm 7.1 of Nath's thesis. */
#pragma once
#include "../../field/prime/quad.h"
#include "../../scalar/words.h"

INLINE void swap_rungs(fp s, uint32_t bit) {
  fp swapped;
  quad_permute(swapped, s, 2, 3, 0, 1);
  fp_take(s, swapped, limb_mask(splat(bit)));
}

/* Gives (x2, z2, x3, z3), as ladder_in_sequence does. */
INLINE void ladder_in_quads(packed *out, const uint64_t k[FP_WORDS], const fp u) {
  fp s, fixed, a24, m, g, t;
  uint32_t previous = 0;
  if (!SMALL_A24) fp_load(a24, CURVE_A24);
  fp_one(t);
  quad_pick(fixed, t, u, 0, 1, 2, 7);
  quad_pick(s, t, u, 0, 1, 6, 3);
  quad_keep(s, 1, 0, 1, 1);
  KEEP_LOOP for (int at = SCALAR_BITS - 1; at >= 0; at--) {
    uint32_t bit = number_bit(k, at);
    swap_rungs(s, bit ^ previous);
    previous = bit;
    quad_hadamard(s, s), fp_ready(s, 3); /* A, B, C, D */
    quad_permute(t, s, 0, 1, 1, 0);
    quad_mul(m, s, t); /* AA, BB, CB, DA */
    quad_alternate(g, m), quad_keep(g, 0, 1, 1, 1);
    quad_permute(t, m, 1, 0, 3, 2);
    fp_add(g, g, t), fp_ready(g, 3); /* BB, E = AA - BB, CB + DA, CB - DA */
    if (SMALL_A24) {
      quad_sqr(t, g);
      fp_scale(m, g, (limb){0, SMALL_A24, 0, 0}, m);
      quad_pick(s, m, t, 0, 1, 6, 7);
      fp_carry(s);
    } else { /* a lane that the squaring leaves idle takes the product by a24 */
      quad_pick(t, g, a24, 0, 5, 2, 3);
      quad_mul(t, t, g);
      quad_keep(t, 0, 1, 1, 1), quad_keep(m, 1, 1, 0, 0);
      fp_sum(s, m, t);
    } /* AA, BB + a24 E, and the two squares */
    quad_pick(t, g, fixed, 0, 1, 6, 7);
    quad_mul(s, s, t);
  }
  swap_rungs(s, previous);
  quad_pack(out, s);
}
