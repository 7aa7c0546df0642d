/* The column sums of a comb product: 36 affine additions in ten vectors, with three inversions.
 *
 * Term i is in lane i % 4 of vector i / 4, and belongs to column i % 6. So three vectors are a row
 * of two combs, and rows can be added lane by lane. Two points that meet are sums of entries from
 * disjoint sets of combs, in the padding lanes too. They are therefore signed sums of different
 * powers of 2 up to 2^246, which cannot reach n, so they are neither equal nor opposite. */
#pragma once
#include "lookup.h"

static_assert(COMBS == 7 && COMB_SPACING == 6, "the schedule is for the hosts' table");

/* `points` holds the terms without their signs, and is overwritten. */
OUTLINE void add_terms(comb_entry sums[COMB_SPACING], affine points[TERM_VECTORS],
                       const column_terms *terms) {
  KEEP_LOOP for (size_t i = 0; i < TERM_VECTORS; i++) {
    fe_negate_if(&points[i].y, &points[i].y, load_word(terms->negative, i));
  }

  /* Vectors 0 to 4 meet vectors 6 to 10. Comb 3 has no partner: it is the second half of vector 4,
   * and vector 5. */
  affine rows[6];
  AFFINE_MERGE(&points[10], &points[10], &points[10], 0, 1, 0, 1);
  affine_add_each(rows, points, points + 6, SIZE_MAX, 5);
  AFFINE_MERGE(&rows[4], &rows[4], &points[4], 0, 1, 6, 7);
  affine_copy(&rows[5], &points[5]);

  affine_add_each(points, rows, rows + 3, SIZE_MAX, 3);

  /* The sums of the even combs meet those of the odd ones. */
  AFFINE_MERGE(&points[3], &points[1], &points[2], 2, 3, 4, 5);
  AFFINE_MERGE(&points[4], &points[2], &points[0], 2, 3, 4, 5);
  affine_add_each(rows, points, points + 3, SIZE_MAX, 2);

  store_entries(sums, &rows[0], WAYS), store_entries(sums + WAYS, &rows[1], COMB_SPACING - WAYS);
}

void X4(sum_columns)(comb_entry sums[COMB_SPACING], const comb_table *table,
                     const column_terms *terms) {
  affine points[TERM_VECTORS];
  look_up_terms(points, table, terms);
  add_terms(sums, points, terms);
}

void X4(sum_columns_vartime)(comb_entry sums[COMB_SPACING], const comb_table *table,
                             const column_terms *terms) {
  affine points[TERM_VECTORS];
  look_up_terms_vartime(points, table, terms);
  add_terms(sums, points, terms);
}
