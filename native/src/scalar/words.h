/* Scalars as FP_WORDS little-endian words. */
#pragma once
#include "../field/prime/field.h"

/* Bit `at`, or 0 outside the words. */
INLINE uint32_t number_bit(const uint64_t *k, int at) {
  return at >= 0 && at < 64 * FP_WORDS ? k[at / 64] >> at % 64 & 1 : 0;
}

/* `count` bits, from bit `at` up. */
LOCAL uint32_t number_bits(const uint64_t *k, int at, int count) {
  uint32_t bits = 0;
  for (int i = 0; i < count; i++) bits |= number_bit(k, at + i) << i;
  return bits;
}

/* r = a - b if the mask is set, and otherwise a. Returns the borrow as a mask. */
LOCAL uint32_t number_subtract(uint64_t *r, const uint64_t *a, const uint64_t *b, uint32_t mask) {
  uint64_t borrow = 0;
  FOR_WORDS(i) {
    uint64_t x = a[i], y = b[i] & ((uint64_t)mask << 32 | mask);
    r[i] = x - y - borrow;
    borrow = ((~x & y) | (~(x ^ y) & r[i])) >> 63;
  }
  return mask_of_bit((uint32_t)borrow);
}
