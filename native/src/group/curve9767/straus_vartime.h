/* The sum of two public products for the compact build: Straus's method with sliding windows of
 * signed digits, as in vartime.h, but read a bit at a time. It branches on points and scalars. */
#pragma once
#include "table.h"
#include "vartime.h"

enum {
  STRAUS_TABLE_BITS = 2,
  STRAUS_ENTRIES = 1 << STRAUS_TABLE_BITS,
  /* The scalar is read this many bits below the position of the running sum. */
  STRAUS_LOOKAHEAD = STRAUS_TABLE_BITS + 2,
  STRAUS_POSITIONS = ORDER_BITS + STRAUS_LOOKAHEAD,
};
_Static_assert(STRAUS_POSITIONS <= 256,
               "a scalar's top bits are 0, and serve as those below bit 0");

typedef struct {
  /* The bits that are read and in no window yet, as a signed integer. */
  int32_t remainder;
  /* The last window, until it is added. It is in units of 2^(1 - STRAUS_LOOKAHEAD). */
  int32_t window;
} recoder;

/* Returns the digit of k at `position`: 0, or odd and from -7 to 7. `state` starts as zeros, and
 * `position` counts down from STRAUS_POSITIONS - 1.
 *
 * The remainder, rounded to drop its last bit, becomes a window once it reaches 4 in size. It is at
 * most 7 then, so it is added within three steps, and the next takes at least three to fill. */
INLINE int32_t get_next_digit_vartime(recoder *state, const scalar *k, size_t position) {
  const uint32_t bit = scalar_bit(k, (position - STRAUS_LOOKAHEAD) % 256);
  int32_t value = 0;
  state->window *= 2;
  if (state->window % (2 * STRAUS_ENTRIES) == 0) {
    value = state->window >> (STRAUS_TABLE_BITS + 1);
    state->window = 0;
  }
  state->remainder = 2 * state->remainder + (int32_t)bit;
  const int32_t rounded = (state->remainder + 1) >> 1;
  if (rounded >= STRAUS_ENTRIES || rounded <= -STRAUS_ENTRIES) {
    CHECK(!state->window && -2 * STRAUS_ENTRIES < rounded && rounded < 2 * STRAUS_ENTRIES);
    state->window = rounded;
    state->remainder -= 2 * rounded;
  }
  return value;
}

/* Adds `multiple` times a point to any p. `multiple` is odd, and `table` has the odd multiples of
 * that point, which must not be the neutral. */
OUTLINE void add_multiple_vartime(point *p, const affine *table, int32_t multiple) {
  const int32_t sign = multiple >> 31;
  const affine *entry = &table[(multiple ^ sign) >> 1];
  affine term;
  fe_copy(&term.u, &entry->u);
  fe_negate_if(&term.y, &entry->y, (word)sign);
  point_add_vartime(p, &term);
}

/* Sets r to j p + k q, where `tables` has the odd multiples of p and then those of q. */
INLINE void sum_two_products_vartime(point *r, const affine *tables, const scalar *j,
                                     const scalar *k) {
  recoder recoders[2] = {{0, 0}, {0, 0}};
  size_t doubling_count = 0;
  point_zero(r);
  for (size_t position = STRAUS_POSITIONS; position--;) {
    doubling_count++;
    for (size_t i = 0; i < 2; i++) {
      const int32_t multiple = get_next_digit_vartime(&recoders[i], i ? k : j, position);
      if (doubling_count && (multiple || !position)) {
        point_double(r, doubling_count);
        doubling_count = 0;
      }
      if (multiple) add_multiple_vartime(r, &tables[i * STRAUS_ENTRIES], multiple);
    }
  }
}
