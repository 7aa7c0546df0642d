/* Points and scalars as bytes, one in each lane. A point is x and then y. The NIST curves write
 * numbers big-endian, and Curve13318 little-endian. Masks are those of limbs. */
#pragma once
#include "../../field/prime/number.h"
#include "../../field/prime/powers.h"
#include "../../group/weierstrass/multiply.h"
#include "../../scalar/words.h"

#if FAMILY_NIST
#define BYTE_AT(i) (FP_BYTES - 1 - (i))
#else
#define BYTE_AT(i) (i)
#endif

/* Between the curve's order of bytes and little-endian. */
OUTLINE void reorder(uint8_t *to, const uint8_t *from) {
  KEEP_LOOP for (int i = 0; i < FP_BYTES; i++) to[i] = from[BYTE_AT(i)];
}

/* Returns whether the number was below p. */
OUTLINE limb read_element(fp r, strings bytes) {
  limb words[FP_WORDS] = {0}, again[FP_WORDS];
  KEEP_LOOP FOR_WAYS(w) {
    number little = {0};
    reorder((uint8_t *)little, bytes.way[w]);
    FOR_WORDS(i) LANE(words[i], w) = little[i];
  }
  fp_from_words(r, words), fp_to_words(again, r);
  return words_equal(words, again);
}

/* From an operand. */
OUTLINE void write_element(strings bytes, const fp a) {
  limb words[FP_WORDS];
  fp_to_words(words, a);
  KEEP_LOOP FOR_WAYS(w) {
    number little;
    FOR_WORDS(i) little[i] = LANE(words[i], w);
    reorder(bytes.way[w], (const uint8_t *)little);
  }
}

/* x^3 - 3x + b, from weight 0 to 0. */
LOCAL void right_side(fp r, const fp x) {
  fp t;
  triple(t, x), fp_settle(t);
  fp_times(r, x, x), fp_times(r, r, x), fp_sub(r, r, t);
  fp_load(t, CURVE_B), fp_add(r, r, t), fp_settle(r);
}

LOCAL limb is_on_curve(const fp x, const fp y) {
  fp left, right;
  fp_times(left, y, y), right_side(right, x), fp_sub(left, left, right);
  return fp_zero_lanes(left);
}

LOCAL limb read_point(fp x, fp y, strings bytes) {
  const limb canonical = read_element(x, bytes) & read_element(y, strings_skip(bytes, FP_BYTES));
  return canonical & is_on_curve(x, y);
}

/* Reduces any FP_BYTES bytes modulo the order. Returns whether they were below it. */
LOCAL uint32_t read_scalar(number k, const uint8_t *bytes) {
  uint8_t little[FP_BYTES];
  uint32_t below = ~0u;
  reorder(little, bytes), number_from_bytes(k, little);
  KEEP_LOOP for (int shift = 8 * FP_BYTES - SCALAR_BITS; shift >= 0; shift--) {
    number multiple, difference;
    FOR_WORDS(i) multiple[i] = ORDER[i] << shift | (i ? ORDER[i - 1] >> 1 >> (63 - shift) : 0);
    uint32_t borrow = number_subtract(difference, k, multiple, ~0u);
    bytes_take((uint8_t *)k, (const uint8_t *)difference, sizeof difference, ~borrow);
    below &= borrow;
  }
  return below;
}

LOCAL uint32_t is_nonzero(const number k) {
  return ~bytes_are_zero((const uint8_t *)k, sizeof(number));
}

/* Gives only x and y, as operands. */
LOCAL void to_affine(projective *p) {
  fp_invert(p->z, p->z), fp_times(p->x, p->x, p->z), fp_times(p->y, p->y, p->z);
}
