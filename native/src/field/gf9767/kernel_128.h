/* One element in three 128-bit vectors, for WebAssembly and NEON.
 *
 * A product is a Toeplitz matrix times a vector: c[k] = sum of a[i] T[k - i], where T[j] = b[j]
 * and T[j - 19] = 2 b[j]. Each dot product takes two columns for four outputs. */
#pragma once

enum { VECS = 3, OPERAND_LIMIT = 16383 };
#include "vector.h"

INLINE void raw_load(raw *r, const coefficients *from) {
  typedef int64_t halves __attribute__((vector_size(16)));
  int64_t last;
  copy_bytes(&r->v[0], from->c, 16);
  copy_bytes(&r->v[1], from->c + 8, 16);
  copy_bytes(&last, from->c + 16, 8);
  r->v[2] = (vec)(halves){last, 0};
}

/* Finds one of `count` stored pairs of elements by reading them all. A pair is five whole vectors.
 */
#define SCAN_ENTRIES
INLINE void raw_scan_entries(raw *u, raw *y, const void *table, uint32_t count, word index) {
  typedef int32_t stored __attribute__((vector_size(16), aligned(4), may_alias));
  const stored *entry = table;
  vec none = splat32(0), found[5] = {none, none, none, none, none};
  vec distance = splat32(index), one = constant32(1);
  KEEP_LOOP for (; count; count -= 2) {
    UNROLL for (int twice = 0; twice < 2; twice++, entry += 5) {
      vec hit = (vec)(distance == none);
      pin(hit);
      UNROLL for (int i = 0; i < 5; i++) found[i] |= (vec)entry[i] & hit;
      distance = sub32(distance, one);
    }
  }
  *u = (raw){{found[0], found[1], found[2] & constant(-1, -1, 0, 0)}};
  *y =
      (raw){{slide(found[2], found[3], 4), slide(found[3], found[4], 4), slide(found[4], none, 4)}};
}

/* The sum of `count` bytes, a multiple of 8, each times its weight. */
#define WEIGHS_BYTES
INLINE int32_t raw_weigh_bytes(const uint8_t *bytes, const int16_t *weights, int count) {
  typedef uint8_t eight_bytes __attribute__((vector_size(8)));
  typedef int16_t eight_words __attribute__((vector_size(16)));
  vec sum = splat32(0), factors;
  UNROLL for (int i = 0; i < count; i += 8) {
    eight_bytes narrow;
    copy_bytes(&narrow, bytes + i, 8), copy_bytes(&factors, weights + i, 16);
    sum = dot_add(sum, (vec) __builtin_convertvector(narrow, eight_words), factors);
  }
  sum = add32(sum, slide(sum, sum, 4));
  return sum[0] + sum[1];
}

/* rows[q] holds (T[j], T[j - 1]) for the four j from 4q - 24. The compiler drops unused ones. */
INLINE void matrix_rows(vec rows[12], const raw *b) {
  vec d0 = add16(b->v[0], b->v[0]), d1 = add16(b->v[1], b->v[1]), d2 = add16(b->v[2], b->v[2]);
  vec t[6] = {slide(d0, d0, 3), slide(d0, d1, 3), slide(d1, d2, 3), b->v[0], b->v[1], b->v[2]};
  vec before[6] = {slide(d0, d0, 2),     slide(d0, d1, 2),     slide(d1, d2, 2),
                   slide(t[2], t[3], 7), slide(t[3], t[4], 7), slide(t[4], t[5], 7)};
  UNROLL for (int i = 0; i < 6; i++) {
    rows[2 * i] = zip_low(t[i], before[i]);
    rows[2 * i + 1] = zip_high(t[i], before[i]);
  }
}

/* The factors of columns 2m and 2m + 1 for outputs 4k to 4k + 3. */
INLINE vec matrix_tile(const vec rows[12], int k, int m) {
  int q = 6 + k - (m + 1) / 2;
  return m % 2 ? slide(rows[q], rows[q + 1], 4) : rows[q];
}

INLINE vec column_pair(const raw *a, int m) {
  vec column = splat32(*raw_pair(a, 0, m));
  pin(column);
  return column;
}

INLINE void reduce_sums(raw *r, const vec sum[5]) {
  vec inverse = constant32(P_INVERSE), p = constant32(P << 16), high[4];
  UNROLL for (int k = 0; k < 4; k++) high[k] = dot(mul32(sum[k], inverse), p);
  vec last = dot(mul32(sum[4], inverse), constant(P << 16, P << 16, P << 16, 0));
  r->v[0] = pack_high_halves(high[0], high[1]);
  r->v[1] = pack_high_halves(high[2], high[3]);
  r->v[2] = pack_high_halves(last, splat32(0));
}

OUTLINE void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus) {
  vec rows[12], sum[5], centre = constant32(CENTRE);
  staged vec done[5];
  matrix_rows(rows, b);
  UNROLL for (int step = 0; step < 10; step++) {
    int m = step % 5 * 2 + step / 5; /* even columns first: odd ones then replace their rows */
    vec column = column_pair(a, m);
    UNROLL for (int k = 0; k < 5; k++) {
      sum[k] = dot_add(step ? sum[k] : centre, column, matrix_tile(rows, k, m));
      pin(sum[k]);
      if (step == 4) done[k] = sum[k];
    }
  }
  (void)done;
  if (minus) {
    vec factor = constant32(PAIR(-R, 0));
    UNROLL for (int k = 0; k < 5; k++) {
      vec c = minus->v[k / 2];
      sum[k] = dot_add(sum[k], k % 2 ? zip_high(c, c) : zip_low(c, c), factor);
    }
  }
  reduce_sums(r, sum);
}

INLINE void raw_mul(raw *r, const raw *a, const raw *b) { raw_mul_sub(r, a, b, NULL); }

/* The terms of c[k] mirror each other around i = k/2 and i = (k + 19)/2, so the columns between
 * those, doubled, are enough. For outputs 4k to 4k + 3 they are pairs k to k + 5, and the first and
 * last pair count 0, 1 or 2 times, depending on the output. */
OUTLINE void raw_sqr(raw *r, const raw *a) {
  vec rows[12], sum[5], column[10];
  staged vec done[5];
  matrix_rows(rows, a);
  UNROLL for (int k = 0; k < 5; k++) {
    UNROLL for (int m = k ? k + 5 : 0; m <= k + 5; m++) column[m] = column_pair(a, m);
    vec middle = dot(column[k + 4], matrix_tile(rows, k, k + 4));
    UNROLL for (int m = k + 3; m > k; m--) middle =
        dot_add(middle, column[m], matrix_tile(rows, k, m));
    vec end = mul16(column[k + 5], constant(PAIR(0, 0), PAIR(1, 0), PAIR(2, 0), PAIR(2, 1)));
    vec ends = dot_add(constant32(CENTRE), end, matrix_tile(rows, k, k + 5));
    end = mul16(column[k], constant(PAIR(1, 2), PAIR(0, 2), PAIR(0, 1), PAIR(0, 0)));
    ends = dot_add(ends, end, matrix_tile(rows, k, k));
    sum[k] = add32(add32(middle, middle), ends);
    if (k < 4) done[k] = sum[k];
  }
  (void)done;
  reduce_sums(r, sum);
}
