/* The functions that an x4 unit exports to its unit of single calls. Both define X4(name), which
 * gives the symbols. The two units have different layouts of `fe`, so they exchange `coefficients`.
 */
#pragma once
#include "../comb_table.h"

/* The ladder keeps points Q and R with P + Q + R = 0, for its input P, under one implicit Z. */
typedef struct {
  coefficients x[2];  /* (x - xP) Z^2, of Q and of R */
  coefficients y[2];  /* 2 y Z^3, likewise */
  coefficients gap;   /* (x[1] - x[0])^2 */
  coefficients slope; /* 2 Z times the slope of the line through the three points; output only */
} ladder_state;

/* The bound on the coefficients of a ladder_state. */
enum { LADDER_BOUND = 6617 };

enum { COMB_TERMS = COMBS * COMB_SPACING, TERM_VECTORS = (COMB_TERMS + 3) / 4 };

/* The entry for each column of each comb, at comb * COMB_SPACING + column. The padding is 0. */
typedef struct {
  uint32_t index[4 * TERM_VECTORS];    /* in the whole table */
  uint32_t negative[4 * TERM_VECTORS]; /* masks */
} column_terms;

/* Runs ORDER_BITS steps, for i from ORDER_BITS - 1 down to 0. Each exchanges Q and R if bit i of
 * `swaps` is set, and then maps (Q, R) to (Q - R, 2R). */
[[gnu::visibility("hidden")]] void X4(run_ladder)(ladder_state *state, const scalar *swaps);

/* Adds up the terms of each column. The results are reduced. */
typedef void column_summer(comb_entry sums[COMB_SPACING], const comb_table *table,
                           const column_terms *terms);
[[gnu::visibility("hidden")]] column_summer X4(sum_columns), X4(sum_columns_vartime);

enum { X4_TABLE_BITS = 3, X4_TABLE_ENTRIES = 2 << X4_TABLE_BITS };

/* Sets entry 2i + j to (2i + 1) times entry j. Neither of the first two may be the identity. */
[[gnu::visibility("hidden")]] void X4(build_odd_multiples)(comb_entry table[X4_TABLE_ENTRIES]);
