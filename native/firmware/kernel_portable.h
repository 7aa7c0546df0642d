/* The small build in plain C, for processors that have no assembly here. No product is wider than
 * 32 bits: libgcc's 64-bit one branches on a carry, and a Cortex-M3's ends early on small factors.
 */
#pragma once
#define NARROW_PRODUCTS
#include "../src/field/gf9767/kernel_scalar.h"

/* c[k] = sum of a[i] T[k - i], where T[j] = b[j] and T[j - 19] = 2 b[j]. field.h asserts that b is
 * at most 8191 in size, so that 2 b fits 16 bits, and that no sum can pass SUM_LIMIT. */
OUTLINE void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus) {
  int16_t diagonals[2 * DEGREE];
  raw product;
  for (int j = 0; j < DEGREE; j++) {
    diagonals[j] = (int16_t)(2 * b->c[j]), diagonals[DEGREE + j] = b->c[j];
  }
  for (int k = 0; k < DEGREE; k++) {
    const int16_t *row = diagonals + k;
    int32_t sum = minus ? -R * minus->c[k] : 0;
    ALWAYS_UNROLL for (int i = 0; i < DEGREE; i++) sum += a->c[i] * row[DEGREE - i];
    product.c[k] = (int16_t)reduce(sum);
  }
  product.c[DEGREE] = 0;
  raw_copy(r, &product);
}

INLINE void raw_mul(raw *r, const raw *a, const raw *b) { raw_mul_sub(r, a, b, NULL); }
INLINE void raw_sqr(raw *r, const raw *a) { raw_mul(r, a, a); }

/* From four 16-bit products, whose factors are hidden so that no compiler can join them again.
 * Each sum is at most (2^16 - 1)^2 + 2 (2^16 - 1), which is below 2^32. */
#define limb_product product_by_halves
OUTLINE uint64_t product_by_halves(uint32_t a, uint32_t b) {
  uint32_t a0 = opaque(a & 0xffff), a1 = opaque(a >> 16);
  uint32_t b0 = opaque(b & 0xffff), b1 = opaque(b >> 16);
  uint32_t low = a0 * b0, first = a1 * b0 + (low >> 16), second = a0 * b1 + (first & 0xffff);
  uint32_t high = a1 * b1 + (first >> 16) + (second >> 16);
  return (uint64_t)high << 32 | (second << 16 | (low & 0xffff));
}

#include "permutation.h"
