/* The hooks of hooks.h in plain C, one coefficient at a time. */
#pragma once
#include "../../base/ways.h"
#include "params.h"

enum { OPERAND_LIMIT = 16383 };

typedef coefficients raw;
typedef uint32_t ALIASED coefficient_pair;

#define FOR_COEFFICIENTS(i) for (int i = 0; i < PADDED; i++)
#define FOR_PAIRS(m) for (size_t m = 0; m < PADDED / 2; m++)

INLINE coefficient_pair *raw_pair(const raw *a, size_t way, size_t m) {
  (void)way;
  return (coefficient_pair *)a + m;
}

/* Four coefficients at a time. Their top bits are set aside, so that no carry passes between them.
 */
typedef uint64_t ALIASED __attribute__((aligned(4))) coefficient_quad;
#define FOR_QUADS(m) UNROLL for (size_t m = 0; m < PADDED / 4; m++)
#define QUAD(a, m) (((coefficient_quad *)(a))[m])
#define TOP_BITS 0x8000800080008000u

INLINE void raw_copy(raw *r, const raw *a) {
  FOR_QUADS(m) QUAD(r, m) = QUAD(a, m);
}
INLINE void raw_load(raw *r, const coefficients *from) { raw_copy(r, from); }

OUTLINE void raw_add(raw *r, const raw *a, const raw *b) {
  FOR_QUADS(m) {
    uint64_t x = QUAD(a, m), y = QUAD(b, m);
    QUAD(r, m) = ((x & ~TOP_BITS) + (y & ~TOP_BITS)) ^ ((x ^ y) & TOP_BITS);
  }
}

OUTLINE void raw_sub(raw *r, const raw *a, const raw *b) {
  FOR_QUADS(m) {
    uint64_t x = QUAD(a, m), y = QUAD(b, m);
    QUAD(r, m) = ((x | TOP_BITS) - (y & ~TOP_BITS)) ^ ((x ^ ~y) & TOP_BITS);
  }
}

OUTLINE void raw_negate_if(raw *r, const raw *a, word mask) {
  FOR_COEFFICIENTS(i) r->c[i] = (int16_t)((a->c[i] ^ (int32_t)mask) - (int32_t)mask);
}

OUTLINE void raw_shrink(raw *r, const raw *a) {
  FOR_COEFFICIENTS(i) r->c[i] = (int16_t)shrink(a->c[i]);
}

OUTLINE void raw_scale(raw *r, const raw *a, uint32_t fraction) {
  FOR_COEFFICIENTS(i) r->c[i] = (int16_t)scale(a->c[i], fraction);
}

OUTLINE void raw_scale_each(raw *r, const raw *a, const multipliers *by) {
  FOR_COEFFICIENTS(i) {
    uint32_t fraction = ((uint32_t)by->high.c[i] << 15) + (uint32_t)by->low.c[i];
    r->c[i] = (int16_t)scale(a->c[i], fraction);
  }
}

OUTLINE void raw_take(raw *r, const raw *a, word mask) {
  FOR_PAIRS(m) *raw_pair(r, 0, m) ^= (*raw_pair(r, 0, m) ^ *raw_pair(a, 0, m)) & mask;
}

INLINE void raw_gather(raw *r, const raw *a, word mask) {
  FOR_QUADS(m) QUAD(r, m) |= QUAD(a, m) & (uint64_t)(int32_t)mask;
}

OUTLINE word raw_is_zero(const raw *a) {
  uint32_t any = 0;
  FOR_PAIRS(m) any |= *raw_pair(a, 0, m);
  return word_is_zero(any);
}

#ifndef NARROW_PRODUCTS /* which are in native/firmware/kernel_portable.h */

#define SCAN_ENTRIES
OUTLINE void raw_scan_entries(raw *u, raw *y, const void *entries, uint32_t count, word index) {
  enum { QUADS = PADDED / 4 };
  uint64_t found[2 * QUADS] = {0};
  KEEP_LOOP for (uint32_t i = 0; i < count; i++) {
    const uint64_t hit = (uint64_t)(int32_t)word_is_zero(index ^ i);
    ALWAYS_UNROLL for (size_t m = 0; m < 2 * QUADS; m++) {
      found[m] |= QUAD((const raw *)entries + 2 * i, m) & hit;
    }
  }
  ALWAYS_UNROLL for (size_t m = 0; m < QUADS; m++) {
    QUAD(u, m) = found[m], QUAD(y, m) = found[QUADS + m];
  }
}

/* c[k] = sum of a[i] T[k - i], where T[j] = b[j] and T[j - 19] = 2 b[j]. Each sum fits 32 signed
 * bits, so one 64-bit product serves two outputs. */
#define TWO_SUMS(low, high) ((int64_t)(low) + (int64_t)(high) * ((int64_t)1 << 32))

/* Operands widened to 64 bits: pairs[19 + j] holds T[j] and T[j + 1]. */
typedef struct {
  int64_t pairs[2 * DEGREE], column[PADDED];
} operands;

INLINE void widen(operands *to, const raw *a, const raw *b, int reach) {
  int64_t next = 0;
  ALWAYS_UNROLL for (int j = DEGREE - 1; j >= 0; j--) {
    int64_t here = b->c[j], pair = TWO_SUMS(here, next);
    if (j < reach) to->pairs[DEGREE + j] = pair;
    if (DEGREE - j <= reach) to->pairs[j] = 2 * pair;
    to->column[j] = reach < DEGREE ? here : a->c[j];
    next = here;
  }
  to->pairs[DEGREE - 1] += TWO_SUMS(0, next);
  to->column[DEGREE] = 0;
}

INLINE void reduce_two(int16_t *to, int64_t sums) {
  to[0] = (int16_t)reduce((int32_t)sums);
  to[1] = (int16_t)reduce((int32_t)((sums + 0x80000000) >> 32));
}

/* Five running sums fit the registers of every engine. */
OUTLINE void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus) {
  operands wide;
  widen(&wide, a, b, DEGREE);
  KEEP_LOOP for (int32_t half = 0; half < 2; half++) {
    int64_t sums[5] = {0};
    const int64_t *row = wide.pairs + DEGREE + 10 * half, *column = wide.column;
    KEEP_LOOP do { ALWAYS_UNROLL for (size_t k = 0; k < 5; k++) sums[k] += *column * row[2 * k]; }
    while (row--, ++column < wide.column + DEGREE);
    if (minus) {
      const int16_t *c = minus->c + 10 * half;
      ALWAYS_UNROLL for (size_t k = 0; k < 5; k++) sums[k] -= R * TWO_SUMS(c[2 * k], c[2 * k + 1]);
    }
    ALWAYS_UNROLL for (size_t k = 0; k < 5; k++) reduce_two(r->c + 10 * half + 2 * k, sums[k]);
  }
  r->c[DEGREE] = 0;
}

INLINE void raw_mul(raw *r, const raw *a, const raw *b) { raw_mul_sub(r, a, b, NULL); }

/* The terms of c[2m] and c[2m + 1] come in equal twos, apart from one true square each. */
OUTLINE void raw_sqr(raw *r, const raw *a) {
  operands wide;
  staged int64_t so_far;
  widen(&wide, a, a, 9);
  KEEP_LOOP FOR_PAIRS(m) {
    const int64_t *column = wide.column + m, *row = wide.pairs + DEGREE - 9 + m;
    int64_t sum = 0;
    ALWAYS_UNROLL for (size_t d = 1; d < 10; d++) {
      sum += column[d] * row[9 - d];
      if (d % 3 == 0) so_far = sum;
    }
    reduce_two(r->c + 2 * m,
               2 * sum + TWO_SUMS(column[0] * column[0], 2 * column[10] * column[10]));
  }
  (void)so_far;
  r->c[DEGREE] = 0;
}

#endif
