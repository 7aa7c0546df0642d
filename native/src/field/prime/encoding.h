/* Single elements as numbers and little-endian bytes. */
#pragma once
#include "number.h"

/* Writes an operand's value, below p. */
LOCAL void fp_encode(uint8_t bytes[FP_BYTES], const fp a) {
  number words;
  fp_to_words(words, a);
  copy_bytes(bytes, words, FP_BYTES);
}

/* Returns whether the bytes were below p. */
LOCAL uint32_t fp_decode(fp r, const uint8_t bytes[FP_BYTES]) {
  number words;
  uint8_t again[FP_BYTES];
  number_from_bytes(words, bytes);
  fp_load(r, words);
  fp_encode(again, r);
  return bytes_equal(again, bytes, FP_BYTES);
}

LOCAL uint32_t fp_is_zero(const fp a) {
  number words;
  fp_pack(words, a);
  return bytes_are_zero((const uint8_t *)words, sizeof words);
}

/* b has at most weight 1. */
LOCAL uint32_t fp_equal(const fp a, const fp b) {
  fp difference;
  fp_sub(difference, a, b);
  return fp_is_zero(difference);
}

/* Takes weight 1 to 0, so that it can be subtracted again. */
LOCAL void fp_negate_if(fp a, uint32_t mask) {
  fp negated;
  fp_negate(negated, a);
  fp_take(a, negated, limb_mask(mask & 1));
  fp_carry(a);
}
