/* Multiplying a fixed point by a secret scalar, with signed combs (Hamburg, 2012).
 *
 * The scalar's signed bits are dealt to COMBS combs of COMB_TEETH teeth, COMB_SPACING bits apart.
 * Each comb has a table of every signed sum of its teeth, so a product takes COMBS * COMB_SPACING
 * additions and only COMB_SPACING - 1 doublings. */
#pragma once
#include "comb_table.h"
#include "randomise.h"
#include "table.h"
#ifdef X4
#include "x4/conversions.h"
#endif

INLINE digit comb_digit(const signed_bits *k, size_t comb, size_t column) {
  return digit_at(k->part, comb * COMB_SPAN + column, COMB_SPACING, COMB_TEETH);
}

/* Finds an entry by reading all those of its comb. */
HOT void comb_select(affine *r, const comb_entry *entries, digit d) {
#ifdef LOOK_UP
  raw_look_up(r, entries, COMB_ENTRIES, d.index);
  fe_negate_if(&r->y, &r->y, d.negative);
#elif defined(SCAN_ENTRIES)
  raw_scan_entries(&r->u.raw, &r->y.raw, entries, COMB_ENTRIES, d.index);
  fe_bounded(&r->u, REDUCED), fe_bounded(&r->y, REDUCED);
  fe_negate_if(&r->y, &r->y, d.negative);
#else
  affine found, entry;
  fe_zero(&found.u), fe_zero(&found.y);
  KEEP_LOOP for (uint32_t i = 0; i < COMB_ENTRIES; i++) {
    word hit = word_is_zero(d.index ^ i);
    fe_load(&entry.u, &entries[i].u), fe_load(&entry.y, &entries[i].y);
    fe_gather(&found.u, &entry.u, hit), fe_gather(&found.y, &entry.y, hit);
  }
  fe_copy(&r->u, &found.u);
  fe_negate_if(&r->y, &found.y, d.negative);
#endif
}

/* Takes in the entries of a product one by one, with `left` more to come.
 *
 * Two points that meet in an addition are signed sums of different powers of 2, so they can be
 * equal or opposite only if all those powers add up to n or -n. That takes bit 0, which comes last.
 */
INLINE void comb_add(point *r, const affine *entry, size_t left) {
  if (left) {
    point_add_distinct(r, entry);
  } else {
    point_add(r, entry);
  }
}

/* The same entry, for a public digit. */
INLINE void comb_select_vartime(affine *r, const comb_entry *entries, digit d) {
  const comb_entry *found = &entries[WAY(d.index, 0)];
  fe_load(&r->u, &found->u), fe_load(&r->y, &found->y);
  fe_negate_if(&r->y, &r->y, d.negative);
}

/* Affine additions that share an inversion take the fewest products. So the entries of
 * COLUMNS_HELD columns are added up first, from ROWS_HELD combs at a time, as the stack allows. */
#if SMALL_CORE
enum { COLUMNS_HELD = 2 - COMB_SPACING % 2, ROWS_HELD = 2 };
#elif defined(X4)
enum { COLUMNS_HELD = COMB_SPACING, ROWS_HELD = 1 }; /* the x4 unit holds the other rows */
#else
enum { COLUMNS_HELD = COMB_SPACING, ROWS_HELD = WAYS == 1 ? COMBS : 2 };
#endif
#ifndef SUMS_COLUMNS
#define SUMS_COLUMNS (COLUMNS_HELD > 1)
#endif
typedef affine column_space[(2 * ROWS_HELD - 1) * COLUMNS_HELD];

/* The stack of an operation that uses the combs, in elements. */
#ifdef X4
enum { COMB_STACK = 196 };
#else
enum {
  COMB_STACK =
      (TIGHT_STACK ? 20 : 40) + (SUMS_COLUMNS ? 2 * sizeof(column_space) / sizeof(affine) : 0)
};
#endif

#ifdef X4
/* Sums each column with one of the x4 unit's two functions. */
INLINE void sum_columns_x4(column_summer *sum_columns, column_space sums, const comb_table *table,
                           const signed_bits *bits) {
  column_terms terms = {};
  comb_entry results[COMB_SPACING];
  UNROLL for (size_t i = 0; i < COMB_TERMS; i++) {
    const digit d = comb_digit(bits, i / COMB_SPACING, i % COMB_SPACING);
    terms.index[i] = i / COMB_SPACING * COMB_ENTRIES + d.index, terms.negative[i] = d.negative;
  }
  sum_columns(results, table, &terms);
  load_entries(sums, results, COMB_SPACING);
}

OUTLINE void comb_sum_columns(column_space sums, const comb_table *table, const signed_bits *bits,
                              [[maybe_unused]] size_t first) {
  sum_columns_x4(X4(sum_columns), sums, table, bits);
}

INLINE void comb_sum_columns_vartime(column_space sums, const comb_table *table,
                                     const signed_bits *bits) {
  sum_columns_x4(X4(sum_columns_vartime), sums, table, bits);
}
#else
/* Leaves the sums of the columns from `first` on at the start of `sums`. No sum spans enough bits
 * to reach n. */
INLINE void sum_columns_with(void (*select)(affine *, const comb_entry *, digit), column_space sums,
                             const comb_table *table, const signed_bits *bits, size_t first) {
  size_t rows = 0;
  KEEP_LOOP for (size_t comb = 0; comb < COMBS; comb++) {
    KEEP_LOOP for (size_t i = 0; i < COLUMNS_HELD; i++) {
      select(&sums[rows * COLUMNS_HELD + i], table->entry[comb], comb_digit(bits, comb, first + i));
    }
    if (++rows < ROWS_HELD) continue;
    affine_sum_rows(sums, ROWS_HELD, COLUMNS_HELD);
    rows = 1;
  }
}
_Static_assert(ROWS_HELD == 2 || ROWS_HELD == COMBS, "the last comb must fill the rows");

OUTLINE void comb_sum_columns(column_space sums, const comb_table *table, const signed_bits *bits,
                              size_t first) {
  sum_columns_with(comb_select, sums, table, bits, first);
}

INLINE void comb_sum_columns_vartime(column_space sums, const comb_table *table,
                                     const signed_bits *bits) {
  sum_columns_with(comb_select_vartime, sums, table, bits, 0);
}
#endif

INLINE void comb_multiply_by_columns(point *r, const comb_table *table, const signed_bits *bits) {
  column_space sums;
  KEEP_LOOP for (size_t column = COMB_SPACING; column--;) {
    size_t held = column % COLUMNS_HELD;
    if (held == COLUMNS_HELD - 1) comb_sum_columns(sums, table, bits, column - held);
    if (column == COMB_SPACING - 1) {
      point_from_finite(r, &sums[held]);
    } else {
      point_double(r, 1);
      comb_add(r, &sums[held], column);
    }
  }
}

/* k times the table's point, which must not be the neutral. With `random`, every entry goes
 * straight into the randomised sum. */
OUTLINE void comb_multiply(point *r, const comb_table *table, const scalar k[WAYS],
                           const strings *random) {
  signed_bits bits;
  to_signed_bits(&bits, k, ORDER_BITS);
  if (SUMS_COLUMNS && !(RANDOMISES && random)) {
    comb_multiply_by_columns(r, table, &bits);
    return;
  }
  for (size_t column = COMB_SPACING; column--;) {
    for (size_t comb = COMBS; comb--;) {
      affine entry;
      comb_select(&entry, table->entry[comb], comb_digit(&bits, comb, column));
      if (column == COMB_SPACING - 1 && comb == COMBS - 1) {
        point_randomised(r, &entry, random);
      } else {
        comb_add(r, &entry, column + comb);
      }
    }
    if (column) point_double(r, 1);
  }
}

/* comb_build makes the table of p. Entry i of a comb has + for its top tooth and for each set bit
 * of i. */
#if SMALL_CORE && WAYS == 1
/* Adds a tooth to an entry, or takes it away. */
OUTLINE void comb_step(comb_entry *to, const comb_entry *from, const affine *tooth, word negative) {
  affine sum, term = *tooth;
  fe_load(&sum.u, &from->u), fe_load(&sum.y, &from->y);
  fe_negate_if(&term.y, &term.y, negative);
  affine_add(&sum, &term);
  fe_get(&to->u, &sum.u), fe_get(&to->y, &sum.y);
}

/* An entry at a time, for the stack's sake. Each tooth doubles the sums of those below it. */
LOCAL void comb_build(comb_table *table, const affine *p) {
  affine tooth = *p;
  for (size_t comb = 0; comb < COMBS; comb++) {
    comb_entry *entries = table->entry[comb];
    zero_bytes(entries, sizeof *entries); /* the neutral */
    for (size_t count = 1; count <= COMB_ENTRIES; count *= 2) {
      const bool is_top = count == COMB_ENTRIES;
      for (size_t i = 0; i < count; i++) {
        if (!is_top) comb_step(&entries[count + i], &entries[i], &tooth, 0);
        comb_step(&entries[i], &entries[i], &tooth, is_top ? 0 : ~0u);
      }
      for (size_t bit = 0; bit < COMB_SPACING; bit++) affine_add(&tooth, &tooth);
    }
  }
}
#endif

#if WAYS == 1
/* Writes `comb_count` combs of COMB_ENTRIES entries, with teeth `spacing` bits apart. */
LOCAL void build_combs(comb_entry *output, const affine *p, size_t comb_count, size_t spacing) {
  point tooth;
  point_from_affine(&tooth, p);
  for (size_t comb = 0; comb < comb_count; comb++) {
    point chain[2 * COMB_TEETH], first; /* each tooth, then its double */
    affine teeth[2 * COMB_TEETH], entries[COMB_ENTRIES];
    for (size_t i = 0; i < 2 * COMB_TEETH; i++) {
      chain[i] = tooth;
      point_double(&tooth, i % 2 ? spacing - 1 : 1);
    }
    points_to_affine(teeth, chain, 2 * COMB_TEETH);
    first = chain[2 * COMB_TEETH - 2];
    for (size_t i = 0; i < COMB_TEETH - 1; i++) {
      fe_negate_if(&teeth[2 * i].y, &teeth[2 * i].y, ~0u);
      point_add_distinct(&first, &teeth[2 * i]);
    }
    point_to_affine(&entries[0], &first);
    for (size_t i = 0; i < COMB_TEETH - 1; i++) table_extend(entries, 1u << i, &teeth[2 * i + 1]);
    for (size_t i = 0; i < COMB_ENTRIES; i++, output++) {
      fe_get(&output->u, &entries[i].u), fe_get(&output->y, &entries[i].y);
    }
  }
}
#endif

#if !SMALL_CORE && WAYS == 1
LOCAL void comb_build(comb_table *table, const affine *p) {
  build_combs((comb_entry *)table, p, COMBS, COMB_SPACING);
}
#endif
