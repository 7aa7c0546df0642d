/* Scalars as signed bits: the sum of +2^i for each set bit and -2^i for each clear one.
 *
 * Any group of such bits is an odd multiple or its opposite, and never zero, so a multiplication
 * meets no neutral on its way. */
#pragma once
#include "../base/ways.h"

#define SIGNED_PARTS(length) (((length) + 31) / 32)

/* Writes k as `length` signed bits into one way of `parts`, which is SIGNED_PARTS(length). k and
 * the order are little-endian numbers of `size` bytes, aligned to 4, and both below 2^length.
 *
 * Signed bits spell only odd integers, so an even k becomes k - order. The order must therefore be
 * odd, and a multiple of the order of the point: a point with a part in a small subgroup would get
 * the wrong product for an even k. It need not be prime, nor above k. */
INLINE void recode_signed(word *bits, size_t way, size_t parts, const void *k, const void *order,
                          size_t size, size_t length) {
  typedef const uint32_t ALIASED piece;
  piece *from = k, *less = order;
  uint32_t even = mask_of_bit(~from[0] & 1), below = 0;
  uint64_t difference = 0;
  CHECK(less[0] & 1 && parts == SIGNED_PARTS(length));
  (void)way;
  for (size_t i = 0; i <= parts; i++) {
    difference = (uint64_t)((int64_t)difference >> 32);
    if (i < size / 4) difference += (uint64_t)from[i] - (less[i] & even);
    if (i) WAY(bits[i - 1], way) = below >> 1 | (uint32_t)difference << 31;
    below = (uint32_t)difference;
  }
  WAY(bits[parts - 1], way) ^= 1u << (length - 1) % 32;
}

/* A group of signed bits, as an entry of a table whose top bit is always positive, and a mask. */
typedef struct {
  word index, negative;
} digit;

/* The group of `count` bits that starts at `first`, `spacing` apart. */
INLINE digit digit_at(const word *parts, size_t first, size_t spacing, size_t count) {
  word bits = {0};
  UNROLL for (size_t i = 0; i < count; i++) {
    size_t at = first + i * spacing;
    bits |= (parts[at / 32] >> at % 32 & 1) << i;
  }
  word negative = word_is_zero(bits >> (count - 1));
  return (digit){(bits ^ negative) & ((1u << (count - 1)) - 1), negative};
}
