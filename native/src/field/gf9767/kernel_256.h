/* One element in two AVX2 registers.
 *
 * The product is that of kernel_512.h. Here each of five sums has four outputs; its low half takes
 * columns 4i and 4i + 1, its high half columns 4i + 2 and 4i + 3, and the halves meet at the end.
 */
#pragma once
#include "../../simd/x86.h"

enum { VECS = 2, OPERAND_LIMIT = 16383 };
#include "vector.h"

#define INLINE_FIELD

typedef int16_t words __attribute__((vector_size(32)));

/* Byte shuffles, given by words. */
#define WORD(w) (0x0202 * (w) + 0x0100)
#define FOUR_PAIRS(w)                                                                              \
  WORD(w), WORD(w - 1), WORD(w + 1), WORD(w), WORD(w + 2), WORD(w + 1), WORD(w + 3), WORD(w + 2)

/* The row for T[j], from eight words that have T[j] at position `at`, which is 3 or 4. */
#define ROW(window, at)                                                                            \
  _mm256_shuffle_epi8(window, (vec)(words){FOUR_PAIRS(at), FOUR_PAIRS(at - 2)})

INLINE void raw_load(raw *r, const coefficients *from) {
  r->v[0] = _mm256_loadu_si256((const vec *)from);
  r->v[1] = _mm256_zextsi128_si256(_mm_loadl_epi64((const __m128i *)(from->c + 16)));
}

/* The low half of the result sums the halves of `a`, and the high half those of `b`. */
INLINE vec fold_halves(vec a, vec b) {
  return add32(_mm256_blend_epi32(a, b, 0xf0), _mm256_permute2x128_si256(a, b, 0x21));
}

/* Outputs 0-3 and 8-11 are in `sums[0]`, 4-7 and 12-15 in `sums[1]`, and 16-18 in `sums[2]`. */
INLINE void reduce_sums(raw *r, const vec sums[3]) {
  vec t[3];
  UNROLL for (int i = 0; i < 3; i++) t[i] = mul32(sums[i], constant32(P_INVERSE));
  vec head = _mm256_packs_epi32(_mm256_srai_epi32(t[0], 16), _mm256_srai_epi32(t[1], 16));
  vec tail = _mm256_shuffle_epi8(t[2], (vec)(words){WORD(1), WORD(3), WORD(5)});
  r->v[0] = mul16_high(head, constant16(P));
  r->v[1] = mul16_high(tail, (vec)(words){P, P, P});
}

INLINE void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus) {
  vec b0 = _mm256_permute2x128_si256(b->v[0], b->v[0], 0x00);
  vec b8 = _mm256_permute2x128_si256(b->v[0], b->v[0], 0x11);
  vec b16 = _mm256_permute2x128_si256(b->v[1], b->v[1], 0x00);
  vec window[4] = {b0, _mm256_alignr_epi8(b8, b0, 8), b8, _mm256_alignr_epi8(b16, b8, 8)};
  vec row[9]; /* row[q] is for T[4q - 16] */
  UNROLL for (int q = 0; q < 4; q++) {
    row[q] = ROW(add16(window[q], window[q]), 3);
    row[q + 5] = ROW(window[q], 4);
  }
  row[4] = ROW(_mm256_alignr_epi8(b0, _mm256_slli_si256(add16(b16, b16), 10), 10), 3);

  vec sum[5];
  UNROLL for (int i = 0; i < 5; i++) {
    vec pairs = (vec)(__v8si){0, 0, 0, 0, 1, 1, 1, 1};
    vec column = _mm256_permutevar8x32_epi32(a->v[i / 4], add32(pairs, splat32(i % 4 * 2)));
    UNROLL for (int k = 0; k < 5; k++) {
      sum[k] = i ? dot_add(sum[k], column, row[4 + k - i]) : dot(column, row[4 + k]);
      pin(sum[k]);
    }
  }
  vec sums[3] = {fold_halves(sum[0], sum[2]), fold_halves(sum[1], sum[3]),
                 add32(sum[4], _mm256_permute2x128_si256(sum[4], sum[4], 0x01))};
  UNROLL for (int i = 0; i < 3; i++) {
    sums[i] = add32(sums[i], constant32(CENTRE));
    if (!minus) continue;
    vec c = minus->v[i / 2];
    c = i == 1 ? _mm256_unpackhi_epi16(c, c) : _mm256_unpacklo_epi16(c, c);
    sums[i] = dot_add(sums[i], c, constant32(PAIR(-R, 0)));
  }
  reduce_sums(r, sums);
}

INLINE void raw_mul(raw *r, const raw *a, const raw *b) { raw_mul_sub(r, a, b, NULL); }
INLINE void raw_sqr(raw *r, const raw *a) { raw_mul(r, a, a); }
