/* Multiplying a fixed Weierstrass point by its combs, whose entries are projective. */
#pragma once
#include "../../base/once.h"
#include "../comb_digits.h"
#include "entries.h"

INLINE void comb_multiply(packed *out, const comb_table *table, const void *k) {
  comb_digits digits;
  projective sum, addend;
  fp b3;
  fp_load(b3, CURVE_3B);
  comb_recode(&digits, k);
  KEEP_LOOP for (int column = COMB_SPACING - 1; column >= 0; column--) {
    KEEP_LOOP for (int j = 0; j < COMBS; j++) {
      const bool is_first = column == COMB_SPACING - 1 && !j;
      const digit d = comb_digit(&digits, j, column);
      entry_select(is_first ? &sum : &addend, table->entries + j * COMB_ENTRIES, COMB_ENTRIES,
                   d.index, d.negative & 1);
      if (!is_first) projective_add(&sum, &addend, b3);
    }
    if (column) projective_double(&sum, b3);
  }
  projective_pack(out, &sum);
}

#if FP_WAYS == 1
OUTLINE void comb_build(comb_table *table, projective *tooth) {
  projective sum, step;
  packed twice[TEETH];
  fp b3;
  fp_load(b3, CURVE_3B);
  for (packed *entries = table->entries; entries < table->entries + COMBS * COMB_ENTRIES;
       entries += COMB_ENTRIES) {
    projective_identity(&sum);
    for (int i = 0; i < TEETH; i++) {
      step = *tooth;
      projective_negate_if(&step, limb_mask(i < TEETH - 1));
      projective_add(&sum, &step, b3);
      for (int bit = 0; bit < COMB_SPACING; bit++) {
        projective_double(tooth, b3);
        if (!bit) projective_pack(&twice[i], tooth);
      }
    }
    projective_pack(&entries[0], &sum);
    for (int e = 1; e < COMB_ENTRIES; e++) {
      projective_unpack(&sum, &entries[e & (e - 1)]),
          projective_unpack(&step, &twice[__builtin_ctz(e)]);
      projective_add(&sum, &step, b3), projective_pack(&entries[e], &sum);
    }
  }
}

/* The base point's table is built at first use, which keeps it out of the package. */
LOCAL const comb_table *base_comb(void) {
  static _Alignas(64) comb_table table;
  static once state;
  if (once_begin(&state)) {
    projective base;
    fp_load(base.x, BASE_X), fp_load(base.y, BASE_Y), fp_one(base.z);
    comb_build(&table, &base);
    once_end(&state);
  }
  return &table;
}
#endif
