/* The Montgomery ladder on Curve25519, with two products at a time. */
#pragma once
#include "../../field/prime/twins.h"
#include "../../scalar/words.h"

/* One of two points, as (x, z), from their x's and their z's. */
INLINE twin_limb twin_choose(twin_limb x, twin_limb z, twin_bits second) {
  const twin_bits low = (twin_bits)twin_pick(x, z, 0, 2), high = (twin_bits)twin_pick(x, z, 1, 3);
  return (twin_limb)(low ^ ((low ^ high) & second));
}

/* Gives x2 and z2, as ladder_in_sequence does. */
INLINE void ladder_in_twins(packed *out, const uint64_t k[FP_WORDS], const uint64_t u[FP_WORDS]) {
  twin_table times_u;
  twins sums, squares, scaled, left, right;
  twins two = {
      {1, 0}}; /* (x2, z2); x3 is in the first lane of `sums`, and z3 in the second of `scaled` */
  uint32_t previous = 0;
  twins_load(sums, u), twin_table_load(times_u, sums);
  EACH_TWIN_LIMB(i) scaled[i] = twin_pick(two[i], two[i], 0, 0);
  twins_carry(sums, sums);
  KEEP_LOOP for (int at = SCALAR_BITS - 1;; at--) {
    const uint32_t bit = number_bit(k, at);
    const twin_bits swap = (twin_bits){0} + limb_mask(bit ^ previous);
    previous = bit;
    FOR_TWIN_LIMBS(i) {
      const twin_limb x = twin_pick(two[i], sums[i], 0, 2), z = twin_pick(two[i], scaled[i], 1, 3);
      const twin_limb plus = x + z, minus = x - z; /* A, C and B, D */
      left[i] = plus, right[i] = twin_pick(minus, minus, 1, 0);
      squares[i] = twin_choose(at < 0 ? x : plus, at < 0 ? z : minus, swap);
    }
    if (at < 0) break;
    twins_mul(sums, left, right); /* DA, CB */
    twins_sqr(squares, squares);  /* AA, BB */
    FOR_TWIN_LIMBS(i) {
      const twin_limb other = twin_pick(sums[i], sums[i], 1, 0);
      left[i] = twin_pick(other + sums[i], other - sums[i], 0, 3);
    }
    twins_sqr(sums, left);
    FOR_TWIN_LIMBS(i) {
      const twin_limb e = squares[i] - twin_pick(squares[i], squares[i], 1, 0);
      right[i] = twin_pick(e, sums[i], 0, 3), left[i] = twin_pick(squares[i], e, 0, 2); /* AA, E */
    }
    twins_scale(scaled, right, SMALL_A24, times_u); /* a24 E, z3 */
    FOR_TWIN_LIMBS(i) {
      right[i] =
          twin_pick(squares[i], squares[i], 1, 1) + twin_pick((twin_limb){0}, scaled[i], 0, 2);
    }
    twins_mul(two, left, right);
  }
  twins_store(out, 0, squares, 0), twins_store(out, 1, squares, 1);
}
