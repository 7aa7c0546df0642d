/* What limbs are made of: FP_WAYS words of 64 bits, and a multiplier of FP_MULTIPLIER bits. */
#pragma once
#include "../../base/secret.h"

/* Under a sanitizer, inlined and unrolled code would take many minutes to compile. */
#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer)
#define SANITIZED 1
#endif
#endif

#if FP_WAYS == 1
typedef uint64_t limb;
#define LANE(x, w) (x)
#define splat(x) ((limb)(x))
#define pin(x) ((void)0)

/* As `opaque`. A compiler may branch on any value that it knows to be one bit, even a factor. */
INLINE limb limb_opaque(limb x) {
#ifdef C9767_NO_ASM
  volatile limb hidden = x;
  return hidden;
#else
  __asm__("" : "+r"(x));
  return x;
#endif
}

/* As mask_of_bit, which says why the bit is hidden first. */
INLINE limb limb_mask(limb bit) { return 0 - limb_opaque(bit); }
#else
#include <immintrin.h>

/* Fixes where a value is computed. MemorySanitizer takes any operand of an asm for a leak. */
#ifdef C9767_NO_ASM
#define pin(x) ((void)0)
#else
#define pin(x) __asm__("" : "+v"(x))
#endif

typedef uint64_t limb __attribute__((vector_size(8 * FP_WAYS)));
#define LANE(x, w) ((x)[w])
#define splat(x) ((limb){0} + (uint64_t)(x))

INLINE limb limb_mask(limb bit) {
  limb mask = 0 - bit;
  pin(mask);
  return mask;
}
#endif

#define LOW(x, bits) ((x) & (((uint64_t)1 << (bits)) - 1))

/* `operand` cuts a limb to the multiplier's width, which vector multipliers do by themselves. */
#if FP_MULTIPLIER == 64
__extension__ typedef unsigned __int128 wide;
#define operand(x) ((limb)(x))
#define product(a, b) ((wide)(a) * (b))

#elif FP_WAYS == 1
typedef limb wide;
#define operand(x) LOW(x, 32)
#define product(a, b) ((a) * (b))

#elif FP_MULTIPLIER == 32
typedef limb wide;
#define operand(x) (x)
INLINE limb product(limb a, limb b) { return (limb)_mm256_mul_epu32((__m256i)a, (__m256i)b); }

#else
typedef limb wide;
#define operand(x) (x)
#ifdef IFMA /* a test emulates it */
#elif FP_WAYS == 8
#define IFMA(half, s, a, b) (limb) _mm512_madd52##half##_epu64((__m512i)s, (__m512i)a, (__m512i)b)
#else
#define IFMA(half, s, a, b) (limb) _mm256_madd52##half##_epu64((__m256i)s, (__m256i)a, (__m256i)b)
#endif
INLINE limb add_low(limb sum, limb a, limb b) { return IFMA(lo, sum, a, b); }
INLINE limb add_high(limb sum, limb a, limb b) { return IFMA(hi, sum, a, b); }
#endif
