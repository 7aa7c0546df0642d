/* One element in one AVX-512 register.
 *
 * A product is a Toeplitz matrix times a vector: c[k] = sum of a[i] T[k - i], where T[j] = b[j]
 * and T[j - 19] = 2 b[j]. Products are inlined, so those of one formula overlap in the CPU, and
 * those with the same b share its matrix. */
#pragma once
#include "../../simd/x86.h"

enum { VECS = 1, OPERAND_LIMIT = 16383 };
#include "vector.h"

#define INLINE_FIELD

typedef int16_t words __attribute__((vector_size(64)));

#define WORDS4(f, x, w) f(x, w), f(x, w + 1), f(x, w + 2), f(x, w + 3)
#define WORDS16(f, x, w)                                                                           \
  WORDS4(f, x, w), WORDS4(f, x, w + 4), WORDS4(f, x, w + 8), WORDS4(f, x, w + 12)
/* The vector whose 16-bit word w is f(x, w). */
#define WORDS(f, x) ((vec)(words){WORDS16(f, x, 0), WORDS16(f, x, 16)})

/* Slot l of a row holds T[j + l] and T[j + l - 1]. */
#define ROW(j, w) (((j) + (w) / 2 - (w) % 2 + DEGREE) % DEGREE)
/* Block l of a tail row holds the eight factors of c[16 + l] for a[8v] to a[8v + 7]. */
#define TAIL_ROW(v, w) ((16 + (w) / 8 - 8 * (v) - (w) % 8 + DEGREE) % DEGREE)
#define TAIL_ADDEND(unused, w) (16 + (w) / 8)
#define TAIL_FACTOR(k, w) ((w) % 8 ? 0 : (k))
#define HIGH_HALF(unused, w) ((w) < 16 ? 2 * (w) + 1 : 33 + 8 * ((w) % 4))
#define IF_USED(x, w) ((w) < DEGREE ? (x) : 0)

INLINE void raw_load(raw *r, const coefficients *from) {
  r->v[0] = _mm512_maskz_loadu_epi32(0x3ff, from);
}

/* `head` has the sums for c[0] to c[15], and slot 4 l of `tail` the sum for c[16 + l]. */
INLINE vec reduce_sums(vec head, vec tail) {
  vec inverse = constant32(P_INVERSE);
  vec fractions =
      _mm512_permutex2var_epi16(mul32(head, inverse), WORDS(HIGH_HALF, 0), mul32(tail, inverse));
  return mul16_high(fractions, WORDS(IF_USED, P));
}

/* A broadcast from memory needs no shuffle port. clang would take the value from a register. */
INLINE vec dot_add_broadcast(vec sum, vec row, const coefficient_pair *column) {
#ifdef C9767_NO_ASM
  return dot_add(sum, row, splat32(*column));
#else
  __asm__("vpdpwssd %2%{1to16%}, %1, %0" : "+v"(sum) : "v"(row), "m"(*column));
  return sum;
#endif
}

INLINE vec broadcast_block(const __m128i *block) {
#ifdef C9767_NO_ASM
  return _mm512_broadcast_i32x4(*block);
#else
  vec all;
  __asm__("vbroadcasti32x4 %1, %0" : "=v"(all) : "m"(*block));
  return all;
#endif
}

/* Hides a shuffle's pattern from clang, which would merge it with its neighbours into slower ones.
 */
INLINE vec permute_words(vec pattern, vec x) {
#if defined(__clang__) && !defined(C9767_NO_ASM)
  __asm__("vpermw %2, %1, %0" : "=v"(x) : "v"(pattern), "v"(x));
  return x;
#else
  return _mm512_permutexvar_epi16(pattern, x);
#endif
}

INLINE void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus) {
  vec once = b->v[0], twice = add16(once, once), row[10], tail_row[3];
  row[0] = permute_words(WORDS(ROW, 0), once);
  row[0] = _mm512_mask_add_epi16(row[0], 2, row[0], row[0]);
  row[8] = permute_words(WORDS(ROW, -16), twice);
  row[9] = permute_words(WORDS(ROW, -18), twice);
#define BETWEEN(m) row[m] = _mm512_alignr_epi32(row[0], row[8], 16 - 2 * (m))
  BETWEEN(1), BETWEEN(2), BETWEEN(3), BETWEEN(4), BETWEEN(5), BETWEEN(6), BETWEEN(7);
#undef BETWEEN
  tail_row[0] = permute_words(WORDS(TAIL_ROW, 0), once);
  tail_row[1] = permute_words(WORDS(TAIL_ROW, 1), once);
  tail_row[2] = permute_words(WORDS(TAIL_ROW, 2), once);
  tail_row[2] = _mm512_mask_add_epi16(tail_row[2], 0x406, tail_row[2], tail_row[2]);

  raw columns = *a;
#define BLOCK(v) broadcast_block((const __m128i *)&columns + (v))
#define COLUMN(sum, m) sum = dot_add_broadcast(sum, row[m], raw_pair(&columns, 0, m))
  vec first = constant32(CENTRE), second = _mm512_setzero_si512();
  vec tail = _mm512_maskz_set1_epi32(0x1111, (int32_t)CENTRE);
  if (minus) {
    vec c = minus->v[0], factor = constant32(PAIR(-R, 0));
    second = dot(_mm512_cvtepu16_epi32(_mm512_castsi512_si256(c)), factor);
    tail = dot_add(tail, permute_words(WORDS(TAIL_ADDEND, 0), c), WORDS(TAIL_FACTOR, -R));
  }
  /* The last columns come from the register, to start on while the others pass through memory. */
  vec top = _mm512_shuffle_i32x4(a->v[0], a->v[0], 0xaa);
  tail = dot_add(tail, tail_row[2], top);
  UNROLL for (int v = 0; v < 2; v++) tail = dot_add(tail, tail_row[v], BLOCK(v));
  first = dot_add(first, row[8], _mm512_shuffle_epi32(top, 0));
  vec third = dot(row[9], _mm512_shuffle_epi32(top, 0x55));
  COLUMN(first, 1), COLUMN(second, 0), COLUMN(third, 3);
  COLUMN(first, 4), COLUMN(second, 5), COLUMN(third, 6);
  COLUMN(second, 2), COLUMN(third, 7);
  vec head = add32(add32(first, second), third);
#undef COLUMN
#undef BLOCK
  tail = add32(tail, _mm512_shuffle_epi32(tail, _MM_PERM_BADC));
  tail = add32(tail, _mm512_shuffle_epi32(tail, _MM_PERM_CDAB));
  r->v[0] = reduce_sums(head, tail);
}

INLINE void raw_mul(raw *r, const raw *a, const raw *b) { raw_mul_sub(r, a, b, NULL); }
INLINE void raw_sqr(raw *r, const raw *a) { raw_mul(r, a, a); }
