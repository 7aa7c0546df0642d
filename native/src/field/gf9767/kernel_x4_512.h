/* Four elements in three AVX-512 registers. Element e is in 128-bit lane e, and vector k holds
 * coefficients 8k to 8k + 7. Those from 19 on are 0. */
#pragma once
#include "../../simd/x86.h"

enum { VECS = 3, OPERAND_LIMIT = 16383 };
#define PAIRS_PER_LANE 4
#define mask_vector(mask)                                                                          \
  _mm512_permutexvar_epi32(_mm512_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3),      \
                           _mm512_zextsi128_si512((__m128i)(mask)))
#include "vector.h"

#define INLINE_FIELD

typedef int16_t words __attribute__((vector_size(64)));

/* Shuffles the eight words of each lane. Index -1 selects zero. */
#define WORD(w) ((w) < 0 ? (int16_t)0x8080 : 0x0202 * (w) + 0x0100)
#define LANE_WORDS(a, b, c, d, e, f, g, h)                                                         \
  WORD(a), WORD(b), WORD(c), WORD(d), WORD(e), WORD(f), WORD(g), WORD(h)
#define SHUFFLE_WORDS(x, ...)                                                                      \
  _mm512_shuffle_epi8(x, (vec)(words){LANE_WORDS(__VA_ARGS__), LANE_WORDS(__VA_ARGS__),            \
                                      LANE_WORDS(__VA_ARGS__), LANE_WORDS(__VA_ARGS__)})

#define LANE_HALVES(lane) 2 * (lane), 2 * (lane) + 1
#define SHUFFLE_LANES(x, y, a, b, c, d)                                                            \
  __builtin_shufflevector(x, y, LANE_HALVES(a), LANE_HALVES(b), LANE_HALVES(c), LANE_HALVES(d))

INLINE vec splat_lanes(word values) {
  return SHUFFLE_WORDS(mask_vector(values), 0, 0, 0, 0, 0, 0, 0, 0);
}

INLINE __m128i load_group(const coefficients *from, int k) {
  const __m128i_u *group = (const __m128i_u *)from + k;
  return k < VECS - 1 ? _mm_loadu_si128(group) : _mm_loadl_epi64(group);
}

INLINE void raw_load(raw *r, const coefficients *from) {
  FOR_VECS(k) r->v[k] = _mm512_broadcast_i32x4(load_group(from, k));
}

INLINE void raw_load_lanes(raw *r, const coefficients *const from[WAYS]) {
  FOR_VECS(k) {
    __m256i low = _mm256_setr_m128i(load_group(from[0], k), load_group(from[1], k));
    __m256i high = _mm256_setr_m128i(load_group(from[2], k), load_group(from[3], k));
    r->v[k] = _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
  }
}

#define permute_slots(x, indices) _mm512_permutexvar_epi32(indices, x)

INLINE vec arrange_slots(word first, word second) {
  return zip32_low(mask_vector(first), mask_vector(second));
}

INLINE void raw_from_slots(raw *first, raw *second, const vec pairs[PADDED / 2]) {
  UNROLL for (size_t k = 0; k < VECS; k++) {
    const vec low = zip32_low(pairs[4 * k], pairs[4 * k + 1]);
    const vec high = k < VECS - 1 ? zip32_low(pairs[4 * k + 2], pairs[4 * k + 3]) : splat32(0);
    first->v[k] = _mm512_unpacklo_epi64(low, high);
    second->v[k] = _mm512_unpackhi_epi64(low, high);
  }
}

INLINE void raw_swap_pairs_if(raw *r, const raw *a, word mask) {
  const vec pattern =
      _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7) ^ (mask_vector(mask) & _mm512_set1_epi64(2));
  FOR_VECS(k) r->v[k] = _mm512_permutexvar_epi64(pattern, a->v[k]);
}

INLINE word raw_is_zero(const raw *a) {
  vec any = a->v[0] | a->v[1] | a->v[2];
  any |= _mm512_shuffle_epi32(any, _MM_PERM_BADC);
  __v16si pairs = (__v16si)(any | _mm512_srli_epi64(any, 32));
  return word_is_zero((word)__builtin_shufflevector(pairs, pairs, 0, 4, 8, 12));
}

/* Sum k holds coefficients 4k to 4k + 3. */
INLINE void reduce_sums(raw *r, const vec sums[5]) {
  UNROLL for (size_t k = 0; k < 2; k++) {
    vec low = _mm512_srai_epi32(mul32(sums[2 * k], constant32(P_INVERSE)), 16);
    vec high = _mm512_srai_epi32(mul32(sums[2 * k + 1], constant32(P_INVERSE)), 16);
    r->v[k] = mul16_high(_mm512_packs_epi32(low, high), constant16(P));
  }
  const vec last = mul32(sums[4], constant32(P_INVERSE));
  r->v[2] = mul16_high(SHUFFLE_WORDS(last, 1, 3, 5, -1, -1, -1, -1, -1), constant16(P));
}

/* The row for T[j], from eight words that have T[j] at position `w`. */
#define ROW(window, w)                                                                             \
  SHUFFLE_WORDS(window, w, (w) - 1, (w) + 1, w, (w) + 2, (w) + 1, (w) + 3, (w) + 2)

/* Sets rows[9 + d] to the four pairs (T[j], T[j - 1]) from j = 2d on, where T[j] = b[j] and
 * T[j - 19] = 2 b[j]. */
INLINE void build_rows(vec rows[18], const raw *b) {
  vec windows[4] = {b->v[0], _mm512_alignr_epi8(b->v[1], b->v[0], 8), b->v[1],
                    _mm512_alignr_epi8(b->v[2], b->v[1], 8)};
  UNROLL for (size_t k = 0; k < 4; k++) {
    vec doubled = add16(windows[k], windows[k]);
    rows[2 * k] = ROW(doubled, 1), rows[2 * k + 1] = ROW(doubled, 3);
    rows[10 + 2 * k] = ROW(windows[k], 2), rows[11 + 2 * k] = ROW(windows[k], 4);
  }
  vec middle = add16(b->v[2], b->v[2]) | _mm512_bslli_epi128(b->v[0], 6);
  rows[8] = ROW(middle, 1), rows[9] = ROW(middle, 3);
}

/* Coefficients 2m and 2m + 1, four times in each lane. */
INLINE vec get_column(const raw *a, int m) {
  switch (m % 4) {
  case 0:
    return _mm512_shuffle_epi32(a->v[m / 4], _MM_PERM_AAAA);
  case 1:
    return _mm512_shuffle_epi32(a->v[m / 4], _MM_PERM_BBBB);
  case 2:
    return _mm512_shuffle_epi32(a->v[m / 4], _MM_PERM_CCCC);
  default:
    return _mm512_shuffle_epi32(a->v[m / 4], _MM_PERM_DDDD);
  }
}

/* The Toeplitz product of kernel_512.h. Each output has two chains of five dot products, which
 * hides their latency. */
INLINE void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus) {
  vec rows[18], chains[2][5], sums[5];
  build_rows(rows, b);
  UNROLL for (int m = 0; m < 10; m++) {
    vec column = get_column(a, m);
    UNROLL for (int k = 0; k < 5; k++) {
      vec row = rows[9 + 2 * k - m], *chain = &chains[m % 2][k];
      *chain = m == 1 ? dot(column, row) : dot_add(m ? *chain : constant32(CENTRE), column, row);
    }
  }
  UNROLL for (int k = 0; k < 5; k++) {
    if (minus) {
      vec c = minus->v[k / 2];
      c = k % 2 ? _mm512_unpackhi_epi16(c, c) : _mm512_unpacklo_epi16(c, c);
      chains[0][k] = dot_add(chains[0][k], c, constant32(PAIR(-R, 0)));
    }
    sums[k] = add32(chains[0][k], chains[1][k]);
  }
  reduce_sums(r, sums);
}

INLINE void raw_mul(raw *r, const raw *a, const raw *b) { raw_mul_sub(r, a, b, NULL); }
INLINE void raw_sqr(raw *r, const raw *a) { raw_mul(r, a, a); }
