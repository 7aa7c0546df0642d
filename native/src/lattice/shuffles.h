/* The moves between lanes that kernel_vector.h and ntt.h require, for each instruction set. A
 * 256-bit vector is two independent halves of 128 bits.
 *
 *   load_halves(low, high)       16 bytes from each address; a 128-bit vector takes only `low`
 *   shuffle_bytes(x, indices)    within each half
 *   get_sign_bits(x)             bit i is the sign of coefficient i
 *   exchange_halves(a, b)        the high half of *a with the low half of *b, if there are two
 *   unzip_slots(a, b, first)     every second slot of a half of a and then of b, from `first`
 *   repeat_slots(x, count)       each half repeats the next `count` slots of x */
#pragma once

#ifdef __x86_64__

INLINE vec load_halves(const void *low, const void *high) {
  return _mm256_loadu2_m128i((const __m128i_u *)high, (const __m128i_u *)low);
}

#define shuffle_bytes _mm256_shuffle_epi8

INLINE uint32_t get_sign_bits(vec x) {
  return (uint32_t)_mm_movemask_epi8(
      _mm_packs_epi16(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1)));
}

INLINE void exchange_halves(vec *a, vec *b) {
  const vec low_halves = _mm256_permute2x128_si256(*a, *b, 0x20);
  *b = _mm256_permute2x128_si256(*a, *b, 0x31);
  *a = low_halves;
}

#define unzip_slots(a, b, first)                                                                   \
  ((vec)_mm256_shuffle_ps((__m256)(a), (__m256)(b), (first) ? 0xdd : 0x88))
#define repeat_slots(x, count)                                                                     \
  ((vec)__builtin_shufflevector((vec_u32)(x), (vec_u32)(x), 0, 1 % (count), 2 % (count),           \
                                3 % (count), count, (count) + 1 % (count), (count) + 2 % (count),  \
                                (count) + 3 % (count)))

#else

INLINE vec load_halves(const void *low, __attribute__((unused)) const void *high) {
  return *(const unaligned_vec *)low;
}

#ifdef __wasm__
/* V8's baseline compiler has the fault here that simd/wasm.h describes for mul16_q15. */
INLINE vec shuffle_bytes(vec x, vec indices) {
  vec shuffled;
  __asm__("local.get %1\n local.get %1\n v128.or\n"
          "local.get %2\n i8x16.swizzle\n local.set %0"
          : "=r"(shuffled)
          : "r"(x), "r"(indices));
  return shuffled;
}

#define get_sign_bits wasm_i16x8_bitmask
#else
#define shuffle_bytes(x, indices) ((vec)vqtbl1q_u8((uint8x16_t)(x), (uint8x16_t)(indices)))
INLINE uint32_t get_sign_bits(vec x) {
  return vaddvq_u16((uint16x8_t)get_sign_mask(x) & (uint16x8_t){1, 2, 4, 8, 16, 32, 64, 128});
}
#endif

INLINE void exchange_halves(__attribute__((unused)) vec *a, __attribute__((unused)) vec *b) {}

#define unzip_slots(a, b, first)                                                                   \
  ((vec)__builtin_shufflevector((vec_u32)(a), (vec_u32)(b), first, (first) + 2, (first) + 4,       \
                                (first) + 6))
#define repeat_slots(x, count)                                                                     \
  ((vec)__builtin_shufflevector((vec_u32)(x), (vec_u32)(x), 0, 1 % (count), 2 % (count),           \
                                3 % (count)))

#endif
