/* Sums of public multiples of Edwards points, over any layout. */
#pragma once
#include "../comb_digits.h"
#include "edwards.h"
#include "terms.h"

/* Whether this layout's 1 is that of the tables, which the portable one builds. */
#if !FP_MONTGOMERY || UNIT_PORTABLE || (UNIT_ADX && !defined(C9767_NARROW_PRODUCTS))
#define SAME_ONE true
#else
#define SAME_ONE false
#endif

/* P, 3P, 5P and so on. */
OUTLINE void odd_addends(packed *addends, int count, edwards p) {
  edwards twice = p;
  packed step;
  edwards_double(&twice), edwards_addend(&step, &twice);
  for (int i = 0; i < count; i++) {
    if (i) edwards_add(&p, &step, 0, false);
    edwards_addend(&addends[i], &p);
  }
}

/* Straus's method: the terms share their doublings. It uses their digits up. */
static void straus_vartime(packed *out, edwards_term *terms, size_t count) {
  edwards p;
  int place = 0;
  edwards_identity(&p);
  for (size_t i = 0; i < count; i++) place = MAX(place, terms[i].digits.place);
  for (;; place--, edwards_double(&p)) {
    for (edwards_term *t = terms; t < terms + count; t++) {
      if (t->digits.place != place) continue;
      const int value = t->digits.value;
      edwards_add(&p, (const packed *)t->digits.table + __builtin_abs(value) / 2,
                  (value < 0) != t->negative, SAME_ONE && t->from_table);
      sparse_advance_vartime(&t->digits);
    }
    if (!place) break;
  }
  edwards_pack(out, &p);
}

/* [s]B - [e]Q, from the combs of both. In a field with a Montgomery factor Q's are stored without
 * it, so to any layout they are projective. */
static void combs_vartime(packed *out, const void *base, const scalar *s, const void *key,
                          const scalar *e) {
  const comb_table *tables[2] = {base, key};
  comb_digits digits[2];
  edwards p;
  comb_recode(&digits[0], s), comb_recode(&digits[1], e);
  edwards_identity(&p);
  KEEP_LOOP for (int column = COMB_SPACING; column--;) {
    KEEP_LOOP for (uint32_t i = 0; i < 2 * COMBS; i++) {
      const uint32_t of_key = i % 2, j = i / 2;
      const digit d = comb_digit(&digits[of_key], j, column);
      edwards_add(&p, &tables[of_key]->entries[j * COMB_ENTRIES + d.index],
                  (d.negative & 1) != of_key, of_key ? !FP_MONTGOMERY : SAME_ONE);
    }
    if (column) edwards_double(&p);
  }
  edwards_pack(out, &p);
}
