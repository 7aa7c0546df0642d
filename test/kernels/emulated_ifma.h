/* Runs the IFMA units on AVX2, with their two instructions in plain C. It comes before every file.
 */
#pragma once
#ifndef __ASSEMBLER__
#define NEEDS_IFMA REAL_NEEDS_IFMA
#include "../../native/src/runtime/cpu.h"
#include "../../native/src/runtime/x86_target.h"
#undef NEEDS_IFMA
#define NEEDS_IFMA (NEEDS_AVX2 | HAS(ADX)) /* which tells it from the back end of AVX2 */
#undef BEGIN_IFMA
#define BEGIN_IFMA BEGIN_AVX2

enum { HALF_lo = 0, HALF_hi = 52 };

OUTLINE void add_halves(int shift, size_t lanes, void *sum, const void *a, const void *b) {
  typedef uint64_t ALIASED lane;
  const uint64_t mask = (1ull << 52) - 1;
  for (size_t w = 0; w < lanes; w++) {
    const unsigned __int128 x = ((const lane *)a)[w] & mask, y = ((const lane *)b)[w] & mask;
    ((lane *)sum)[w] += (uint64_t)(x * y >> shift) & mask;
  }
}

#define IFMA(half, s, a, b) (add_halves(HALF_##half, FP_WAYS, &s, &a, &b), s)
#endif
