/* The vectors of ChaCha20 and Poly1305. A unit defines ROW_WAYS as 4, 8 or 16 for the widest of its
 * target, or leaves it at 1 for plain C.
 *
 * A `row` is one word of each of ROW_WAYS blocks of ChaCha20. A `wide` is one 64-bit limb of each
 * of POLY_WAYS sums of Poly1305, and `times` multiplies two whose values fit 32 bits, once
 * `operand` has put each in the form that it takes. */
#pragma once
#include "../base/secret.h"

#ifndef ROW_WAYS
#define ROW_WAYS 1
#endif

/* With 16 vector registers, ChaCha20 leaves none for Poly1305, which then uses general registers.
 */
#define POLY_IS_SCALAR (ROW_WAYS == 8)

#if ROW_WAYS == 1 || POLY_IS_SCALAR
#define POLY_WAYS 1
typedef uint64_t wide;
#define WIDE_LANE(x, i) (x)
#else
#define POLY_WAYS (ROW_WAYS / 2)
typedef uint64_t wide __attribute__((vector_size(8 * POLY_WAYS)));
#define WIDE_LANE(x, i) ((x)[i])
#endif

#if ROW_WAYS == 1
typedef uint32_t row;
#else
typedef uint32_t row __attribute__((vector_size(4 * ROW_WAYS)));
#endif
typedef row ALIASED stored_row;
typedef row ALIASED __attribute__((aligned(1))) loose_row;

/* `index` is a macro that gives each lane's source: one of a's, or from ROW_WAYS on, one of b's. */
#define FOUR_LANES(F, i) F(i), F(i + 1), F(i + 2), F(i + 3)
#if ROW_WAYS == 4
#define EACH_LANE(F) FOUR_LANES(F, 0)
#elif ROW_WAYS == 8
#define EACH_LANE(F) FOUR_LANES(F, 0), FOUR_LANES(F, 4)
#else
#define EACH_LANE(F) FOUR_LANES(F, 0), FOUR_LANES(F, 4), FOUR_LANES(F, 8), FOUR_LANES(F, 12)
#endif
#ifdef __clang__
#define PICK(a, b, index) __builtin_shufflevector(a, b, EACH_LANE(index))
#else
#define PICK(a, b, index) __builtin_shuffle(a, b, (row){EACH_LANE(index)})
#endif

/* Within each 128 bits: the low or high words of a and b by turns, singly or in pairs. */
#define LOW_WORDS(i) ((i) / 4 * 4 + (i) % 4 / 2 + (i) % 2 * ROW_WAYS)
#define HIGH_WORDS(i) (LOW_WORDS(i) + 2)
#define LOW_PAIRS(i) ((i) / 4 * 4 + (i) % 2 + (i) % 4 / 2 * ROW_WAYS)
#define HIGH_PAIRS(i) (LOW_PAIRS(i) + 2)

#define ROTATE_BY_SHIFTS(x, bits) ((x) << (bits) | (x) >> (32 - (bits)))

#if UNIT_AVX512
#define rotate(x, bits) ((row)_mm512_rol_epi32((__m512i)(x), bits))
INLINE wide times(wide a, wide b) { return (wide)_mm512_mul_epu32((__m512i)a, (__m512i)b); }

#elif UNIT_AVX2
INLINE row rotate(row x, int bits) {
  if (bits % 8) return ROTATE_BY_SHIFTS(x, bits);
  const row places = (row){0, 4, 8, 12, 0, 4, 8, 12} * 0x01010101;
  return (row)_mm256_shuffle_epi8((__m256i)x,
                                  (__m256i)(places + ROTATE_BY_SHIFTS(0x03020100u, bits)));
}

#elif UNIT_SIMD128 && defined(__aarch64__)
#include <arm_neon.h>
#define rotate(x, bits)                                                                            \
  ((bits) == 16 ? (row)vrev32q_u16((uint16x8_t)(x))                                                \
                : (row)vsriq_n_u32((uint32x4_t)((x) << (bits)), (uint32x4_t)(x), 32 - (bits)))
INLINE wide times(wide a, wide b) {
  return (wide)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
}

#elif UNIT_SIMD128
#include <wasm_simd128.h>
INLINE row rotate(row x, int bits) {
  if (bits != 16) return ROTATE_BY_SHIFTS(x, bits);
  return (row)wasm_i16x8_shuffle((v128_t)x, (v128_t)x, 1, 0, 3, 2, 5, 4, 7, 6);
}
#define operand(x) ((wide)wasm_i32x4_shuffle((v128_t)(x), (v128_t)(x), 0, 2, 0, 2))
#define times(a, b) ((wide)wasm_u64x2_extmul_low_u32x4((v128_t)(a), (v128_t)(b)))

#else
#define rotate ROTATE_BY_SHIFTS
#define times(a, b) ((a) * (b))
#endif

#ifndef operand
#define operand(x) (x)
#endif
