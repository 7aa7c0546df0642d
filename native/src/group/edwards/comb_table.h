/* Builds tables of addends from public points. */
#pragma once
#include "../../base/once.h"
#include "../../field/prime/powers.h"
#include "comb.h"

/* Scales up to a comb table's worth of addends so that each third element is 1, by one inversion.
 */
OUTLINE void normalise_addends(packed *addends, int count) {
  fp before[COMBS * COMB_ENTRIES], running, z, t;
  fp_one(running);
  for (int i = 0; i < count; i++) {
    fp_copy(before[i], running);
    packed_get(z, &addends[i], 2), fp_mul(running, running, z);
  }
  fp_invert(running, running);
  for (int i = count - 1; i >= 0; i--) {
    packed_get(z, &addends[i], 2);
    fp_mul(before[i], before[i], running), fp_mul(running, running, z);
    KEEP_LOOP for (int place = 0; place < 4; place++) {
      packed_get(t, &addends[i], place), fp_mul(t, t, before[i]), packed_set(&addends[i], place, t);
    }
  }
}

/* Each comb is walked in Gray-code order, so that an entry costs one addition. */
OUTLINE void comb_build(comb_table *table, const edwards *point) {
  edwards tooth = *point;
  for (int j = 0; j < COMBS; j++) {
    packed steps[TEETH];
    edwards sum;
    edwards_identity(&sum);
    for (int i = 0; i < TEETH; i++) {
      edwards_addend(&steps[i], &tooth);
      edwards_add(&sum, &steps[i], i < TEETH - 1, false);
      edwards_double(&tooth);
      edwards_addend(&steps[i], &tooth);
      for (int bit = 1; bit < COMB_SPACING; bit++) edwards_double(&tooth);
    }
    for (int n = 0; n < COMB_ENTRIES; n++) {
      int entry = n ^ n >> 1, changed = n ? __builtin_ctz(n) : 0;
      if (n) edwards_add(&sum, &steps[changed], ~entry >> changed & 1, false);
      edwards_addend(&table->entries[j * COMB_ENTRIES + entry], &sum);
    }
  }
  normalise_addends(table->entries, COMBS * COMB_ENTRIES);
}

LOCAL void edwards_from_affine(edwards *p, const fp x, const fp y) {
  packed point;
  fp t;
  packed_set(&point, 0, y), packed_set(&point, 1, x);
  fp_one(t), packed_set(&point, 2, t);
  fp_mul(t, x, y), packed_set(&point, 3, t);
  edwards_unpack(p, &point);
}

LOCAL void edwards_base(edwards *p) {
  fp x, y;
  fp_load(x, BASE_X), fp_load(y, BASE_Y);
  edwards_from_affine(p, x, y);
}

/* The base point's table is built at first use, which keeps it out of the package. */
LOCAL const comb_table *base_comb(void) {
  static _Alignas(64) comb_table table;
  static once state;
  if (once_begin(&state)) {
    edwards base;
    edwards_base(&base);
    comb_build(&table, &base);
    once_end(&state);
  }
  return &table;
}
