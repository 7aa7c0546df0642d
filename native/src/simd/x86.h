/* The vector operations that the kernels share, for AVX2 (VEC_BITS 256) and AVX-512 (512). */
#pragma once
#include "../base/compiler.h"
#include <immintrin.h>

#if VEC_BITS == 512
typedef __m512i vec;
#define OP(name) _mm512_##name
#if defined(__clang__) && !defined(C9767_NO_ASM)
/* clang would split this into a product and a sum. */
INLINE vec dot_add(vec sum, vec a, vec b) {
  __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  return sum;
}
#else
#define dot_add _mm512_dpwssd_epi32
#endif
/* The low halves of `low`'s 32-bit slots with the high halves of `high`'s. */
#define join_halves(low, high) _mm512_mask_blend_epi16(0xaaaaaaaa, low, high)
#define swap_halves(x) _mm512_rol_epi32(x, 16)
#define load_quads(at, i)                                                                          \
  _mm512_inserti64x4(_mm512_castsi256_si512(load_two_quads(at, i)), load_two_quads((at) + 8, i), 1)
#define store_quads(at, i, x)                                                                      \
  (store_two_quads(at, i, _mm512_castsi512_si256(x)),                                              \
   store_two_quads((at) + 8, i, _mm512_extracti64x4_epi64(x, 1)))
#else
typedef __m256i vec;
#define OP(name) _mm256_##name
#define dot_add(sum, a, b) add32(sum, dot(a, b))
#define join_halves(low, high) _mm256_blend_epi16(low, high, 0xaa)
#define swap_halves(x)                                                                             \
  _mm256_shuffle_epi8(x, _mm256_setr_epi64x(0x0504070601000302, 0x0d0c0f0e09080b0a,                \
                                            0x0504070601000302, 0x0d0c0f0e09080b0a))
#define load_quads load_two_quads
#define store_quads store_two_quads
#endif

/* Each 16 bytes of a vector, as the i-th 16 behind every fourth of some pointers. */
#define load_two_quads(at, i)                                                                      \
  _mm256_loadu2_m128i((__m128i_u *)(at)[4] + (i), (__m128i_u *)(at)[0] + (i))
#define store_two_quads(at, i, x)                                                                  \
  _mm256_storeu2_m128i((__m128i_u *)(at)[4] + (i), (__m128i_u *)(at)[0] + (i), x)
#define zip32_low OP(unpacklo_epi32)
#define zip32_high OP(unpackhi_epi32)

#define add16 OP(add_epi16)
#define sub16 OP(sub_epi16)
#define mul16 OP(mullo_epi16)
#define mul16_high OP(mulhi_epi16)
#define mul16_q15 OP(mulhrs_epi16)
#define halve16(x) OP(srai_epi16)(x, 1)
#define add32 OP(add_epi32)
#define sub32 OP(sub_epi32)
#define mul32 OP(mullo_epi32)
#define dot OP(madd_epi16)
#define splat32(x) OP(set1_epi32)((int32_t)(x))
#define constant32 splat32

/* Fixes where a value is computed. MemorySanitizer takes any operand of an asm for a leak. */
#ifdef C9767_NO_ASM
#define pin(x) ((void)0)
#else
#define pin(x) __asm__("" : "+v"(x))
#endif

/* Reduces two vectors of sums that began at CENTRE, into the halves of each 32-bit slot. */
#define reduce_interleaved(even, odd)                                                              \
  mul16_high(join_halves(OP(srli_epi32)(mul32(even, constant32(P_INVERSE)), 16),                   \
                         mul32(odd, constant32(P_INVERSE))),                                       \
             constant16(P))
