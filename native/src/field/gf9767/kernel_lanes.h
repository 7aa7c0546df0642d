/* One element in each 32-bit lane, for batches. Vector m holds coefficients 2m and 2m + 1 of every
 * element, so nothing crosses a lane. */
#pragma once

enum { VECS = 10, OPERAND_LIMIT = 16383 };
#include "vector.h"

INLINE void raw_load(raw *r, const coefficients *from) {
  FOR_VECS(m) r->v[m] = splat32(((const coefficient_pair *)from)[m]);
}

#if defined(VEC_BITS) && defined(__ELF__) && !defined(C9767_NO_ASM) && !defined(C9767_C_KERNELS)
#include "lanes_assembly.h"
#else
#include "lanes_products.h"
#endif
