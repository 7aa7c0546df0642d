/* Tables of affine multiples. */
#pragma once
#include "affine.h"

/* Makes points affine. If any is the neutral, all give the neutral. */
LOCAL void points_to_affine(affine *r, const point *p, size_t count) {
  for (size_t i = 0; i < count; i++) r[i].y = p[i].z;
  invert_slots(r, count);
  for (size_t i = 0; i < count; i++) point_scale_down(&r[i], &p[i], &r[i].u);
}

/* Sets table[count + i] to table[i] + step, for each i below count. `step` must differ from each
 * entry and its opposite, unless all are the neutral. */
INLINE void table_extend(affine *table, size_t count, const affine *step) {
  affine_add_each(table + count, table, step, 0, count);
}

enum { MOST_TABLE_BITS = 4 };

/* An element of 16 ways takes 640 bytes. Where assembly fixes the frames of its products, a wipe
 * needs fewer to spare, and a batch stays within 48 KiB. */
#if WAYS == 16 && defined(ASSEMBLY)
enum { TIGHT_STACK = 1 };
#else
enum { TIGHT_STACK = 0 };
#endif

/* The most points whose tables share their inversions. A small core saves its stack instead. */
enum { TABLES_TOGETHER = SMALL_CORE ? 1 : TOGETHER };

/* p, 3p, 5p and so on: 2^bits entries for each of n points, by turns. n bits is at most
 * MOST_TABLE_BITS. p may start the table. */
OUTLINE void odd_multiples(affine *table, const affine *p, size_t n, size_t bits) {
  CHECK(n <= TABLES_TOGETHER && n * bits <= MOST_TABLE_BITS);
#if COMPACT_BUILD /* It uses only the formulas that a multiplication links anyway. */
  (void)n;
  point multiple;
  affine step;
  point_from_finite(&multiple, p); /* the neutral has y = 0, so doubling gives z = 0 */
  affine_copy(&table[0], p);
  point_double(&multiple, 1);
  point_to_affine(&step, &multiple);
  for (size_t i = 1; i < (size_t)1 << bits; i++) {
    point_from_finite(&multiple, &table[i - 1]);
    point_add_distinct(&multiple, &step); /* two neutrals have the same u, which gives z = 0 */
    point_to_affine(&table[i], &multiple);
  }
#elif SMALL_CORE
  (void)n;
  affine step = *p;
  table[0] = step;
  for (size_t i = 0; i < bits; i++) {
    affine_add(&step, &step);
    table_extend(table, (size_t)1 << i, &step);
  }
#else
  point doubled;
  affine steps[MOST_TABLE_BITS];
  affine *parked = table + n; /* the steps' u and y wait in the empty entries, to save stack */
  FOR_ELEMENTS(j) {
    affine_copy(&table[j], &p[j]);
    point_from_finite(&doubled, &p[j]); /* the neutral has y = 0, so doubling gives z = 0 */
    KEEP_LOOP for (size_t i = j; i < n * bits; i += n) {
      point_double(&doubled, 1);
      fe_copy(&parked[i].u, &doubled.u), fe_copy(&parked[i].y, &doubled.y);
      fe_copy(&steps[i].y, &doubled.z);
    }
  }
  invert_slots(steps, n * bits);
  KEEP_LOOP for (size_t i = 0; i < n * bits; i++) {
    fe_copy(&doubled.u, &parked[i].u), fe_copy(&doubled.y, &parked[i].y);
    point_scale_down(&steps[i], &doubled, &steps[i].u);
  }
  KEEP_LOOP for (size_t i = 0; i < bits; i++) {
    affine_add_each(table + (n << i), table, &steps[n * i], n - 1, n << i);
  }
#endif
}
