/* The layout of a table of signed combs. comb.h explains it. */
#pragma once
#include "../../field/gf9767/params.h"
#include "order.h"

#ifndef COMBS
#define COMBS 7
#define COMB_TEETH 6
#endif
enum {
  COMB_SPACING = ORDER_BITS / (COMBS * COMB_TEETH),
  COMB_SPAN = COMB_TEETH * COMB_SPACING,
  COMB_ENTRIES = 1 << (COMB_TEETH - 1),
};
_Static_assert(COMBS *COMB_SPAN == ORDER_BITS, "the combs must cover a scalar exactly");

/* Reduced coordinates, in a form that every back end reads. */
typedef struct {
  coefficients u, y;
} comb_entry;

typedef struct {
  comb_entry entry[COMBS][COMB_ENTRIES];
} comb_table;
