/* The kernel of poly1305.h in 64-bit general registers: one block at a time, in radix 2^64.
 *
 * It uses no vector unit, so it runs in parallel with ChaCha20's rounds, and it needs no power of
 * r.
 */
#pragma once

typedef struct {
  uint64_t low, middle, top; /* top is at most 2^63 */
} poly_sum;

typedef struct {
  poly_sum sum;
  /* Both halves of r are below 2^60. As 4 divides r_high and 2^130 = 5, r_high * 2^128 is congruent
   * to r_folded = 5 * r_high / 4. */
  uint64_t r_low, r_high, r_folded;
} poly1305;

INLINE size_t poly_start(poly1305 *mac, const uint32_t r[4], [[maybe_unused]] size_t block_count) {
  const uint64_t r_high = r[2] | (uint64_t)r[3] << 32;
  *mac = (poly1305){{0}, r[0] | (uint64_t)r[1] << 32, r_high, r_high + (r_high >> 2)};
  return 0;
}

/* Returns (sum + block + 2^128) * r. First the bits of `top` above two are folded into `low`, times
 * 5, which is below 2^64. With the block and two carries, `top` is then at most 6, so:
 *   low * r_low + middle * r_folded                         < 2.25 * 2^124
 *   top * r_folded + the high word of that                  < 2^64
 *   low * r_high + middle * r_low + that                    < 2^125 + 2^64
 *   top * r_low + the high word of that                     <= 2^63 */
INLINE poly_sum poly_absorb_block(poly_sum sum, const poly1305 *mac, const uint8_t *block) {
  CHECK(sum.top <= (uint64_t)1 << 63);
#if UNIT_AVX2 && !defined(C9767_NO_ASM)
  /* Compilers spill these carry chains when they are interleaved with vector code. */
  typedef const uint64_t ALIASED __attribute__((aligned(1))) block_half;
  uint64_t a, b, c, d, e;
  __asm__ volatile(
      "mov %[top], %[a]\n"
      "and $3, %k[top]\n"
      "shr $2, %[a]\n"
      "lea (%[a], %[a], 4), %[a]\n"
      "add %[block_low], %[low]\n"
      "adc %[block_high], %[middle]\n"
      "adc $1, %[top]\n"
      "add %[a], %[low]\n"
      "adc $0, %[middle]\n"
      "adc $0, %[top]\n"
      "mulx %[r_high], %[c], %[d]\n"
      "mulx %[r_low], %[a], %[b]\n"
      "mov %[middle], %[low]\n"
      "mulx %[r_low], %[middle], %[e]\n"
      "add %[middle], %[c]\n"
      "adc %[e], %[d]\n"
      "mulx %[r_folded], %[low], %[e]\n"
      "mov %[r_folded], %[middle]\n"
      "imul %[top], %[middle]\n"
      "imul %[r_low], %[top]\n"
      "add %[b], %[middle]\n"
      "add %[a], %[low]\n"
      "adc %[e], %[middle]\n"
      "add %[c], %[middle]\n"
      "adc %[d], %[top]"
      : [low] "+&d"(sum.low), [middle] "+&r"(sum.middle), [top] "+&r"(sum.top), [a] "=&r"(a),
        [b] "=&r"(b), [c] "=&r"(c), [d] "=&r"(d), [e] "=&r"(e)
      : [block_low] "m"(((block_half *)block)[0]), [block_high] "m"(((block_half *)block)[1]),
        [r_low] "m"(mac->r_low), [r_high] "m"(mac->r_high), [r_folded] "m"(mac->r_folded)
      : "cc");
  return sum;
#else
  __extension__ typedef unsigned __int128 uint128;
  uint64_t halves[2];
  copy_bytes(halves, block, sizeof halves);
  uint128 carry = (uint128)sum.low + halves[0] + (uint64_t)(5 * (sum.top >> 2));
  const uint64_t low = (uint64_t)carry;
  carry = (carry >> 64) + sum.middle + halves[1];
  const uint64_t middle = (uint64_t)carry;
  const uint64_t top = (sum.top & 3) + 1 + (uint64_t)(carry >> 64);
  CHECK(top <= 6);

  const uint128 column_0 = ((uint128)low * mac->r_low) + ((uint128)middle * mac->r_folded);
  const uint128 column_1 = ((uint128)low * mac->r_high) + ((uint128)middle * mac->r_low) +
                           ((top * mac->r_folded) + (uint64_t)(column_0 >> 64));
  return (poly_sum){(uint64_t)column_0, (uint64_t)column_1,
                    (top * mac->r_low) + (uint64_t)(column_1 >> 64)};
#endif
}

/* A position in a run of blocks. It keeps the sum in registers between a caller's other steps. */
typedef struct {
  poly1305 *mac;
  poly_sum sum;
  const uint8_t *block, *end;
} poly_cursor;

/* `size` is a multiple of POLY_BLOCK. If it is 0, only the sum of `mac` has to be initialised. */
INLINE poly_cursor poly_begin_blocks(poly1305 *mac, const uint8_t *blocks, size_t size) {
  return (poly_cursor){mac, mac->sum, blocks, blocks + size};
}

/* Absorbs one block, if any remains. */
INLINE void poly_absorb_next(poly_cursor *cursor) {
  if (cursor->block == cursor->end) return;
  cursor->sum = poly_absorb_block(cursor->sum, cursor->mac, cursor->block);
  cursor->block += POLY_BLOCK;
}

/* Absorbs the remaining blocks, and stores the sum. */
INLINE void poly_end_blocks(poly_cursor *cursor) {
  KEEP_LOOP while (cursor->block != cursor->end) poly_absorb_next(cursor);
  cursor->mac->sum = cursor->sum;
}

INLINE void poly_group(poly1305 *mac, const uint8_t *group) {
  mac->sum = poly_absorb_block(mac->sum, mac, group);
}

/* Each limb is below 2^27. */
INLINE void poly_limbs(uint32_t h[5], poly1305 *mac) {
  const poly_sum sum = mac->sum;
  const uint64_t folded = 5 * (sum.top >> 2);
  h[0] = (sum.low & LOW_26) + (folded & LOW_26);
  h[1] = (sum.low >> 26 & LOW_26) + (folded >> 26 & LOW_26);
  h[2] = (uint32_t)(((sum.low >> 52 | sum.middle << 12) & LOW_26) + (folded >> 52));
  h[3] = sum.middle >> 14 & LOW_26;
  h[4] = (uint32_t)(sum.middle >> 40 | (sum.top & 3) << 24);
}
