/* Variable-base multiplication on a curve of prime order n with a = -3, by odd signed digits of 5
 * bits and Jacobian formulas.
 *
 * Exceptional cases. recode_signed turns 0 < k < n into an odd k' = k mod n with |k'| < n, and into
 * odd digits d_i with |d_i| < 32. The accumulator holds [s_i]P, where s_i = 32 s_(i+1) + d_i and
 * s_0 = k'. Each s_i is odd and |s_i| < n / 32^i + 1, so it is not 0 mod n, and as n is prime no
 * doubling meets the identity. Addition i is exceptional only if n divides s_i or s_i - 2 d_i.
 * For i > 0 the latter is odd and smaller than n in size, so it is not a multiple of n. For i = 0
 * it can be, if k or n - k is at most 62. The two points are then equal, which add_or_double
 * handles.
 *
 * For k = 0 or a point off the curve, the result is unspecified, and the handlers discard it. */
#pragma once
#include "odd_multiples.h"

enum {
  WINDOW_BITS = 5,
  WINDOW_COUNT = (SCALAR_BITS + WINDOW_BITS - 1) / WINDOW_BITS,
  WINDOW_PARTS = SIGNED_PARTS(WINDOW_COUNT * WINDOW_BITS),
  ODD_MULTIPLE_COUNT = 1 << (WINDOW_BITS - 1),
  ENTRY_WEIGHT = MIN(FP_OPERAND_WEIGHT, 1), /* the largest weight of a coordinate in the table */
};

OUTLINE void select_window(affine *r, const affine *table, const word *signed_bits, int index) {
  const digit d = get_window_digit(signed_bits, index, WINDOW_BITS);
  select_entry(r, table, sizeof *table, ODD_MULTIPLE_COUNT, d.index);
  IF_CHECKED(for (int i = 0; i < ODD_MULTIPLE_COUNT; i++) {
    CHECK(table[i].x->weight <= ENTRY_WEIGHT && table[i].y->weight <= ENTRY_WEIGHT);
  })
  set_weight(r->x, ENTRY_WEIGHT), set_weight(r->y, ENTRY_WEIGHT);
  negate_affine_if(r, d.negative);
}

/* [k]P in place. The loop runs on the isomorphic curve where the table is affine, which takes no
 * inversion. */
INLINE void window_multiply(entry *point, const scalar_word k[FP_WORDS]) {
  affine table[ODD_MULTIPLE_COUNT], addend;
  fp ratios[ODD_MULTIPLE_COUNT], table_z, negated_a;
  word signed_bits[WINDOW_PARTS] = {0};
  projective unpacked;
  jacobian sum;
  KEEP_LOOP FOR_WAYS(lane) {
    uint64_t words[FP_WORDS];
    FOR_WORDS(i) words[i] = LANE(k[i], lane);
    recode_signed(signed_bits, lane, WINDOW_PARTS, words, ORDER, sizeof words,
                  (size_t)WINDOW_COUNT * WINDOW_BITS);
  }
  entry_load(&unpacked, point), convert_to_jacobian(&sum, &unpacked);
  build_odd_multiples(table, ODD_MULTIPLE_COUNT, table_z, &sum, ratios);
  compute_negated_a(negated_a, table_z);
  select_window(&sum.xy, table, signed_bits, WINDOW_COUNT - 1), fp_one(sum.z);
  KEEP_LOOP for (int index = WINDOW_COUNT - 2; index >= 0; index--) {
    select_window(&addend, table, signed_bits, index);
    double_jacobian(&sum, WINDOW_BITS, negated_a);
    if (index) add_affine(&sum, &addend);
  }
  add_or_double(&sum, &addend, negated_a);
  fp_times(sum.z, sum.z, table_z);
  convert_to_projective(&unpacked, &sum), entry_store(point, &unpacked);
}
