/* Multiplying a fixed Edwards point by its combs. */
#pragma once
#include "../comb_digits.h"
#include "edwards.h"

INLINE void comb_multiply(packed *out, const comb_table *table, const void *k) {
  comb_digits digits;
  edwards p;
  comb_recode(&digits, k);
  edwards_identity(&p);
  KEEP_LOOP for (int column = COMB_SPACING - 1; column >= 0; column--) {
    KEEP_LOOP for (int j = 0; j < COMBS; j++) {
      packed addend;
      digit d = comb_digit(&digits, j, column);
      packed_select(&addend, table->entries + j * COMB_ENTRIES, COMB_ENTRIES, d.index);
      edwards_add(&p, &addend, d.negative & 1, true);
    }
    if (column) edwards_double(&p);
  }
  edwards_pack(out, &p);
}
