/* Where the combs of the base point are. */
#pragma once
#include "comb.h"
#if COMPACT_BUILD
#include "multiply.h"
#endif

#ifdef __wasm__
/* Built at first use: that takes less time than downloading them would. */
const comb_table *c9767_build_base_table(void);
#define BASE_TABLE c9767_build_base_table()
#if WAYS == 1
const comb_table *c9767_build_base_table(void) {
  static comb_table table;
  static bool built;
  if (!built) {
    affine base;
    affine_base(&base);
    comb_build(&table, &base);
    built = true;
  }
  return &table;
}
#endif
#else
extern const coefficients c9767_base_table[COMBS * COMB_ENTRIES * 2];
#define BASE_TABLE ((const comb_table *)c9767_base_table)
#endif

/* k G. The compact build has no combs of the base point, and multiplies it as any other point. */
INLINE void multiply_base(point *r, const scalar k[WAYS], const strings *random) {
#if COMPACT_BUILD
  affine base;
  affine_base(&base);
  point_multiply(r, &base, k, random);
#else
  comb_multiply(r, BASE_TABLE, k, random);
#endif
}
