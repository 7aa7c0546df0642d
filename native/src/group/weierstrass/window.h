/* Multiplication on a Weierstrass curve, by signed windows of 5 bits: of one point, or in a unit of
 * lanes of one in each. */
#pragma once
#include "../../scalar/words.h"
#include "entries.h"

enum { WINDOW_BITS = 5, MULTIPLES = 1 << (WINDOW_BITS - 1) };

/* The multiple that one window stands for, from -16 to 16. A window whose top bit is set counts
 * as negative, and the next one reads that bit again as its carry. */
INLINE void window_select(projective *r, const entry *table, const scalar_word *k, int window) {
  scalar_word bits = {0};
  KEEP_LOOP for (int i = !window, at = WINDOW_BITS * window - 1 + i;
                 i <= WINDOW_BITS && at < SCALAR_BITS; i++, at++) {
    bits |= (k[at / 64] >> at % 64 & 1) << i;
  }
  const scalar_word negative = bits >> WINDOW_BITS;
  const scalar_word size = (LOW(bits ^ scalar_mask(negative), WINDOW_BITS) + 1) >> 1;
  entry_select(r, table, MULTIPLES + 1, size, negative);
}

/* [k]P in place, for k of SCALAR_BITS bits. It starts from the window that holds the bits left
 * over and the last carry, which is never negative. */
INLINE void window_multiply(entry *point, const scalar_word k[FP_WORDS]) {
  _Alignas(MAX(32, _Alignof(entry))) entry table[MULTIPLES + 1];
  projective sum, addend;
  fp b3;
  fp_load(b3, CURVE_3B);
  projective_identity(&sum), entry_store(&table[0], &sum);
  table[1] = *point, entry_load(&addend, point);
  KEEP_LOOP for (int i = 2; i <= MULTIPLES; i++) {
    if (i % 2) {
      projective_add(&sum, &addend, b3);
    } else {
      entry_load(&sum, &table[i / 2]), projective_double(&sum, b3);
    }
    entry_store(&table[i], &sum);
  }
  window_select(&sum, table, k, SCALAR_BITS / WINDOW_BITS);
  KEEP_LOOP for (int window = SCALAR_BITS / WINDOW_BITS - 1; window >= 0; window--) {
    window_select(&addend, table, k, window);
    KEEP_LOOP for (int i = 0; i < WINDOW_BITS; i++) projective_double(&sum, b3);
    projective_add(&sum, &addend, b3);
  }
  entry_store(point, &sum);
}
