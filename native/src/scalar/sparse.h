/* Public scalars as sparse rows of signed digits. These branch on the scalar. */
#pragma once
#include "scalar.h"

LOCAL size_t integer_length_vartime(const scalar *k) {
  for (size_t i = LIMBS; i--;) {
    if (k->limb[i]) return i * LIMB_WIDTH + 64 - (size_t)__builtin_clzll(k->limb[i]);
  }
  return 0;
}

/* A product as a sparse row of odd digits, with the odd multiples of its point. The digits are as
 * sparse as a w-NAF's, but come from the top down, so only the next is stored (Okeya et al., 2004).
 */
typedef struct {
  const void *table;
  const scalar *k;
  int width, unread; /* of a window, and the places below the last one */
  int place, value;  /* of the next digit; the place is -1 if there is none */
} sparse_term;

/* Place i counts for bit i - 1 less bit i, and a window opens where that is not 0. */
LOCAL void sparse_advance_vartime(sparse_term *term) {
  term->place = -1;
  while (term->unread > 0) {
    /* Up to 15 places, from `low` on, over the bit below them. */
    int low = MAX(term->unread - 15, 0), count = term->unread - low;
    uint32_t bits =
        low ? scalar_bits(term->k, (size_t)low - 1, 16) : scalar_bits(term->k, 0, 15) << 1;
    uint32_t changes = (bits ^ bits >> 1) & ((1u << count) - 1);
    int top = changes ? 32 - __builtin_clz(changes) : 0;
    term->unread = low + top;
    if (!top || (low && top < term->width)) continue;
    int width = MIN(term->width, top);
    int32_t window = (int32_t)(bits << (31 - top)) >> (31 - width);
    int value = (window + 1) >> 1, zeros = __builtin_ctz((uint32_t)value);
    term->unread -= width;
    term->place = term->unread + zeros, term->value = value >> zeros;
    return;
  }
}

/* The digits index 2^bits odd multiples. k must last as long as the term. */
INLINE void sparse_begin_vartime(sparse_term *term, const void *table, size_t bits,
                                 const scalar *k) {
  *term = (sparse_term){table, k, (int)bits + 2, (int)integer_length_vartime(k) + 1, 0, 0};
  sparse_advance_vartime(term);
}
