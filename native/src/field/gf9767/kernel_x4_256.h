/* Four elements in five AVX2 registers. Element e is in 64-bit lane e, and vector k holds
 * coefficients 4k to 4k + 3. */
#pragma once
#include "../../simd/x86.h"

enum { VECS = 5, OPERAND_LIMIT = 16383 };
#define PAIRS_PER_LANE 2
#define mask_vector(mask) _mm256_cvtepi32_epi64((__m128i)(mask))
#include "vector.h"

#define INLINE_FIELD
#define SUBFIELD_PRODUCTS

typedef int16_t words __attribute__((vector_size(32)));
typedef int64_t ALIASED __attribute__((aligned(4))) coefficient_group;

/* Shuffles the four words of each lane. Index -1 selects zero. */
#define WORD(w, base) ((w) < 0 ? (int16_t)0x8080 : 0x0202 * ((w) + (base)) + 0x0100)
#define LANE_WORDS(a, b, c, d, base) WORD(a, base), WORD(b, base), WORD(c, base), WORD(d, base)
#define HALF_WORDS(...) LANE_WORDS(__VA_ARGS__, 0), LANE_WORDS(__VA_ARGS__, 4)
#define SHUFFLE_WORDS(x, ...)                                                                      \
  ({                                                                                               \
    static const words PATTERN = {HALF_WORDS(__VA_ARGS__), HALF_WORDS(__VA_ARGS__)};               \
    shuffle_bytes(x, &PATTERN);                                                                    \
  })

/* clang would split a shuffle of words into two instructions if it saw the pattern. */
INLINE vec shuffle_bytes(vec x, const words *pattern) {
#if defined(__clang__) && !defined(C9767_NO_ASM)
  __asm__("vpshufb %2, %1, %0" : "=x"(x) : "x"(x), "m"(*pattern));
  return x;
#else
  return _mm256_shuffle_epi8(x, (vec)*pattern);
#endif
}

#define SHUFFLE_LANES(x, y, a, b, c, d) __builtin_shufflevector(x, y, a, b, c, d)

INLINE vec splat_lanes(word values) { return SHUFFLE_WORDS(mask_vector(values), 0, 0, 0, 0); }

INLINE vec broadcast_group(const coefficients *from, int k) {
  return _mm256_set1_epi64x(((const coefficient_group *)from)[k]);
}

INLINE void raw_load(raw *r, const coefficients *from) {
  FOR_VECS(k) r->v[k] = broadcast_group(from, k);
}

INLINE void raw_load_lanes(raw *r, const coefficients *const from[WAYS]) {
  FOR_VECS(k) {
    vec low = _mm256_blend_epi32(broadcast_group(from[0], k), broadcast_group(from[1], k), 0x0c);
    vec high = _mm256_blend_epi32(broadcast_group(from[2], k), broadcast_group(from[3], k), 0xc0);
    r->v[k] = _mm256_blend_epi32(low, high, 0xf0);
  }
}

#define permute_slots _mm256_permutevar8x32_epi32

INLINE vec arrange_slots(word first, word second) {
  return (vec)__builtin_shufflevector(first, second, 0, 1, 4, 5, 2, 3, 6, 7);
}

INLINE void raw_from_slots(raw *first, raw *second, const vec pairs[PADDED / 2]) {
  UNROLL for (size_t k = 0; k < VECS; k++) {
    first->v[k] = zip32_low(pairs[2 * k], pairs[2 * k + 1]);
    second->v[k] = zip32_high(pairs[2 * k], pairs[2 * k + 1]);
  }
}

INLINE void raw_swap_pairs_if(raw *r, const raw *a, word mask) {
  const vec identity = (vec)(words){HALF_WORDS(0, 1, 2, 3), HALF_WORDS(0, 1, 2, 3)};
  const vec pattern = identity ^ (mask_vector(mask) & _mm256_set1_epi8(8));
  FOR_VECS(k) r->v[k] = _mm256_shuffle_epi8(a->v[k], pattern);
}

INLINE word raw_is_zero(const raw *a) {
  vec any = a->v[0];
  FOR_VECS(k) any |= a->v[k];
  __v8si halves = (__v8si)(any | _mm256_srli_epi64(any, 32));
  return word_is_zero((word)__builtin_shufflevector(halves, halves, 0, 2, 4, 6));
}

/* Reduces the sums for coefficients 4k and 4k + 1, and for 4k + 2 and 4k + 3. */
INLINE vec reduce_group(const vec sums[2], const raw *minus, size_t k) {
  vec low = sums[0], high = sums[1];
  if (minus) {
    const vec pairs = SHUFFLE_WORDS(minus->v[k], 0, 2, 1, 3);
    low = dot_add(low, pairs, constant32(PAIR(-R, 0)));
    high = dot_add(high, pairs, constant32(PAIR(0, -R)));
  }
  vec fractions = join_halves(_mm256_srli_epi32(mul32(low, constant32(P_INVERSE)), 16),
                              mul32(high, constant32(P_INVERSE)));
  return mul16_high(k == VECS - 1 ? SHUFFLE_WORDS(fractions, 0, 2, 1, -1)
                                  : SHUFFLE_WORDS(fractions, 0, 2, 1, 3),
                    constant16(P));
}

/* T[2d], T[2d - 1], T[2d + 1], T[2d], for d from -9 to 9, where T[j] = b[j] and
 * T[j - 19] = 2 b[j]. */
INLINE vec get_row(const raw *b, int d) {
  if (!d) {
    return SHUFFLE_WORDS(_mm256_blend_epi32(b->v[0], add16(b->v[4], b->v[4]), 0xaa), 0, 2, 1, 0);
  }
  const int first = (2 * d - 1 + DEGREE) % DEGREE, k = first / 4;
  const vec window = first % 4 < 2 ? b->v[k] : _mm256_blend_epi32(b->v[k + 1], b->v[k], 0xaa);
  const vec row = first % 4 == 0   ? SHUFFLE_WORDS(window, 1, 0, 2, 1)
                  : first % 4 == 1 ? SHUFFLE_WORDS(window, 2, 1, 3, 2)
                  : first % 4 == 2 ? SHUFFLE_WORDS(window, 3, 2, 0, 3)
                                   : SHUFFLE_WORDS(window, 0, 3, 1, 0);
  return d < 0 ? add16(row, row) : row;
}

/* Coefficients 2m and 2m + 1, twice in each lane. */
INLINE vec get_column(const raw *a, int m) {
  return m % 2 ? _mm256_shuffle_epi32(a->v[m / 2], 0xf5) : _mm256_shuffle_epi32(a->v[m / 2], 0xa0);
}

/* Adds a Toeplitz block of five columns to five sums, one diagonal at a time. The block is
 * rows[-4] to rows[4], minus the same range of `center`. */
INLINE void add_block(vec sums[5], const vec columns[5], const vec *rows, const vec *center) {
  UNROLL for (int d = -4; d <= 4; d++) {
    const vec row = sub16(rows[d], center[d]);
    UNROLL for (int j = MAX(d, 0); j < MIN(d + 5, 5); j++) {
      sums[j] = dot_add(sums[j], columns[j - d], row);
      pin(sums[j]);
    }
  }
}

/* The three half-size Toeplitz products of lanes_products.h, with the same bounds. Each sum holds
 * two adjacent coefficients of each element. The order of the steps minimises spills. */
INLINE void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus) {
  vec rows[DEGREE], columns[10], folded[5], sums[10];
  UNROLL for (int d = 1; d <= 9; d++) rows[9 + d] = get_row(b, d);
  UNROLL for (int d = -9; d <= 0; d++) rows[9 + d] = get_row(b, d);
  UNROLL for (int m = 0; m < 5; m++) {
    columns[m] = get_column(a, m), columns[m + 5] = get_column(a, m + 5);
    folded[m] = add16(columns[m], columns[m + 5]);
  }
  UNROLL for (int j = 0; j < 5; j++) {
    sums[j] = constant32(CENTRE);
    UNROLL for (int m = 0; m < 5; m++) {
      sums[j] = dot_add(sums[j], folded[m], rows[9 + j - m]);
      pin(sums[j]);
    }
    sums[j + 5] = sums[j];
  }
  add_block(sums, columns + 5, rows + 4, rows + 9);
  add_block(sums + 5, columns, rows + 14, rows + 9);
  UNROLL for (size_t k = 0; k < VECS; k++) r->v[k] = reduce_group(sums + 2 * k, minus, k);
}

INLINE void raw_mul(raw *r, const raw *a, const raw *b) { raw_mul_sub(r, a, b, NULL); }
INLINE void raw_sqr(raw *r, const raw *a) { raw_mul(r, a, a); }

/* Coefficient 0 of the product is a[0] b[0], plus twice each a[i] b[19 - i]. */
INLINE void raw_mul_to_subfield(raw *r, const raw *a, const raw *b) {
  vec sum = dot(a->v[0], SHUFFLE_WORDS(b->v[0], 0, -1, -1, -1));
  FOR_VECS(k) sum = dot_add(sum, add16(a->v[k], a->v[k]), SHUFFLE_WORDS(b->v[4 - k], 3, 2, 1, 0));
  sum = add32(add32(sum, _mm256_srli_epi64(sum, 32)), constant32(CENTRE));
  const vec fraction = SHUFFLE_WORDS(mul32(sum, constant32(P_INVERSE)), 1, -1, -1, -1);
  *r = (raw){{mul16_high(fraction, constant16(P))}};
}

INLINE void raw_mul_by_subfield(raw *r, const raw *k, const raw *a) {
  const vec even = SHUFFLE_WORDS(k->v[0], 0, -1, 0, -1), odd = SHUFFLE_WORDS(k->v[0], -1, 0, -1, 0);
  FOR_VECS(i) {
    r->v[i] = reduce_interleaved(dot_add(constant32(CENTRE), a->v[i], even),
                                 dot_add(constant32(CENTRE), a->v[i], odd));
  }
}
