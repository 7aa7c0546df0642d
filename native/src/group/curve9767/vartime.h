/* Sums of multiples whose points and scalars are all public. These branch on both. */
#pragma once
#include "comb.h"

/* Adds q and returns true, unless p is the neutral, q or its opposite. */
FORMULA bool point_try_add_vartime(point *p, const affine *q) {
  fe rise, run;
  chord(&rise, &run, p, q);
  if (fe_is_zero(&run) | fe_is_zero(&p->z)) return false;
  follow_line(p, &rise, &run, NULL);
  return true;
}

/* Whether p is q, given that it is q or its opposite. */
OUTLINE bool point_is_vartime(const point *p, const affine *q) {
  fe rise, run;
  chord(&rise, &run, p, q);
  return fe_is_zero(&rise);
}

OUTLINE void point_add_rare_vartime(point *p, const affine *q) {
  if (fe_is_zero(&p->z)) {
    point_from_finite(p, q);
  } else if (point_is_vartime(p, q)) {
    point_double(p, 1);
  } else {
    point_zero(p);
  }
}

/* Adds q, which must not be the neutral, to any p. Its parts take turns on the stack. */
INLINE void point_add_vartime(point *p, const affine *q) {
  if (!point_try_add_vartime(p, q)) point_add_rare_vartime(p, q);
}

/* A product of a point that has combs: its columns' sums where the stack has room for them. */
#define HOLDS_SUMS (SUMS_COLUMNS && !SMALL_CORE)
typedef struct {
  const comb_table *table;
  signed_bits k;
  affine sums[HOLDS_SUMS ? sizeof(column_space) / sizeof(affine) : 0];
} comb_term;

OUTLINE void comb_prepare_vartime(comb_term *term, const comb_table *table, const scalar *k) {
  term->table = table;
  to_signed_bits(&term->k, k, ORDER_BITS);
  if (HOLDS_SUMS) comb_sum_columns_vartime(term->sums, table, &term->k);
}

/* A sum under way, with the doublings that it is owed: a run of them is cheaper than one by one. */
typedef struct {
  point *sum;
  size_t doublings;
  bool begun;
} running_sum;

INLINE void running_settle_vartime(running_sum *r) {
  if (r->begun && r->doublings) point_double(r->sum, r->doublings);
  r->doublings = 0;
}

FORMULA void running_add_vartime(running_sum *r, const affine *entry, word negative) {
  affine term, *q = &term;
  fe_copy(&q->u, &entry->u);
  fe_negate_if(&q->y, &entry->y, negative);
  running_settle_vartime(r);
  if (r->begun) {
    point_add_vartime(r->sum, q);
  } else {
    point_from_finite(r->sum, q);
  }
  r->begun = true;
}

/* The sum of all the terms, which share their doublings (Straus). Uses up the sparse ones,
 * whose tables have `stride` between their entries, and no neutral. */
OUTLINE void sum_terms_vartime(point *r, sparse_term *sparse, size_t sparse_count, size_t stride,
                               const comb_term *combs, size_t comb_count) {
  running_sum running = {r, 0, false};
  affine entry;
  point_zero(r);
  for (size_t at = 258; at;) {
    /* On to the next place that has a digit, as every place of a comb has. */
    int next = (int)MIN(at, COMB_SPACING) - 1;
    for (size_t i = 0; i < sparse_count; i++) next = MAX(next, sparse[i].place);
    running.doublings += at - (size_t)next, at = (size_t)next;
    for (size_t i = 0; i < sparse_count; i++) {
      if (sparse[i].place != (int)at) continue;
      int value = sparse[i].value;
      sparse_advance_vartime(&sparse[i]);
      const affine *table = sparse[i].table;
      running_add_vartime(&running, &table[(size_t)(value < 0 ? -value : value) / 2 * stride],
                          (word)(value >> 8));
    }
    for (size_t i = 0; at < COMB_SPACING && i < comb_count; i++) {
      if (HOLDS_SUMS) running_add_vartime(&running, &combs[i].sums[at], 0);
      for (size_t comb = 0; !HOLDS_SUMS && comb < COMBS; comb++) {
        comb_select_vartime(&entry, combs[i].table->entry[comb], comb_digit(&combs[i].k, comb, at));
        running_add_vartime(&running, &entry, 0);
      }
    }
  }
  running_settle_vartime(&running);
}
