/* Hamburg's signed multi-comb, on a prime field, for a fixed point whose order is the odd ORDER. A
 * curve has COMBS combs of TEETH teeth, COMB_SPACING bits apart. */
#pragma once
#include "../field/prime/packed.h"
#include "../scalar/digits.h"
#include "../scalar/words.h"

enum {
  COMB_ENTRIES = 1 << (TEETH - 1),
  COMB_DIGITS = COMBS * TEETH * COMB_SPACING,
};

/* Entry e of comb j is the sum over its teeth i of ±2^((TEETH j + i) COMB_SPACING) P, with +
 * for the top tooth and where bit i of e is set. */
typedef struct {
  packed entries[COMBS * COMB_ENTRIES];
} ALIASED comb_table;

typedef struct {
  word part[SIGNED_PARTS(COMB_DIGITS)];
} comb_digits;

/* k is FP_WORDS little-endian words, and below 2^COMB_DIGITS. */
LOCAL void comb_recode(comb_digits *r, const void *k) {
  recode_signed(r->part, 0, SIGNED_PARTS(COMB_DIGITS), k, ORDER, 8 * FP_WORDS, COMB_DIGITS);
}

/* The entry of comb j that stands for one column of digits. */
INLINE digit comb_digit(const comb_digits *digits, size_t j, size_t column) {
  return digit_at(digits->part, j * TEETH * COMB_SPACING + column, COMB_SPACING, TEETH);
}
