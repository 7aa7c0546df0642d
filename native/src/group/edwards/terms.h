/* The terms of public sums on an Edwards curve, which pass from one layout to another. */
#pragma once
#include "../../field/prime/packed.h"
#include "../../scalar/sparse.h"

/* With a table of odd multiples. */
typedef struct {
  sparse_term digits;
  bool negative, from_table; /* as edwards_add takes them */
} edwards_term;

/* With its point alone, as the addend of a table. */
typedef struct ALIASED {
  packed point;
  scalar k;
} term;

/* The table has 2^bits addends. k must last as long as the term. */
OUTLINE void term_begin_vartime(edwards_term *t, const packed *table, size_t bits, bool from_table,
                                const scalar *k, bool negative) {
  sparse_begin_vartime(&t->digits, table, bits, k);
  t->negative = negative, t->from_table = from_table;
}
