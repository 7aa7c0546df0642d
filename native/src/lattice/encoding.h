/* Polynomials as bytes, with and without loss: section 4.2.1 of FIPS 203. */
#pragma once
#include "ntt.h"

enum { EXACT_WIDTH = 12, ENCODED_BYTES = RING_DEGREE * EXACT_WIDTH / 8 };

STEP void add_polynomial(polynomial *sum, const polynomial *term) {
  for (size_t i = 0; i < RING_DEGREE; i += VEC_LANES) {
    store_vec(sum, i, add16(load_vec(sum, i), load_vec(term, i)));
  }
}

/* Reduces coefficients of any magnitude to the range 0 to Q - 1, in place, and encodes them. */
OUTLINE void encode_polynomial(uint8_t bytes[ENCODED_BYTES], polynomial *p) {
  for (size_t i = 0; i < RING_DEGREE; i += VEC_LANES) {
    /* The quotient of 1 is exact to within 1/6, so the magnitude is below 2 Q / 3. */
    const vec reduced = multiply_by_factor(load_vec(p, i), MAKE_FACTOR(1));
    store_vec(p, i, add16(reduced, get_sign_mask(reduced) & splat16(Q)));
  }
  check_magnitude(p, Q - 1);
  pack_bits(bytes, p, EXACT_WIDTH);
}

/* The modulus check of section 7.2. Returns a mask that is set if each coefficient is below Q. */
OUTLINE uint32_t decode_polynomial(polynomial *p, const uint8_t bytes[ENCODED_BYTES]) {
  unpack_bits(p, bytes, EXACT_WIDTH);
  vec excess = splat16(0);
  for (size_t i = 0; i < RING_DEGREE; i += VEC_LANES)
    excess |= sub16(splat16(Q - 1), load_vec(p, i));
#if VEC_LANES == 1
  return ~(uint32_t)get_sign_mask(excess);
#else
  return mask_if_zero(get_sign_bits(excess));
#endif
}

/* A width of 1, 4 or 10 bits, and the BARRETT_QUOTIENT of 2^width. */
typedef struct {
  uint16_t width;
  int16_t quotient;
} compression;
#define COMPRESSION(width) ((compression){width, BARRETT_QUOTIENT(1 << (width))})

/* Compress, for coefficients of any magnitude, and then ByteEncode. It overwrites `p`. */
OUTLINE void compress_polynomial(uint8_t *bytes, polynomial *p, compression format) {
  const vec scale = splat16(1 << format.width);
  const vec quotient = splat16(format.quotient);
  const vec mask = splat16((1 << format.width) - 1);
  const vec half = splat16(Q / 2);
  for (size_t i = 0; i < RING_DEGREE; i += VEC_LANES) {
    const vec x = load_vec(p, i);
    /* The estimate of x 2^width / Q is off by at most 1, so the remainder is at most Q. */
    const vec estimate = mul16_q15(x, quotient);
    const vec remainder = sub16(mul16(x, scale), mul16(estimate, splat16(Q)));
    const vec is_low = get_sign_mask(sub16(half, remainder));
    const vec is_high = get_sign_mask(add16(half, remainder));
    store_vec(p, i, add16(sub16(estimate, is_low), is_high) & mask);
  }
  pack_bits(bytes, p, format.width);
}

/* ByteDecode, and then Decompress. The coefficients are from 0 to Q - 1. */
OUTLINE void decompress_polynomial(polynomial *p, const uint8_t *bytes, size_t width) {
  unpack_bits(p, bytes, width);
  const vec scale = splat16(0x8000 >> width);
  for (size_t i = 0; i < RING_DEGREE; i += VEC_LANES) {
    store_vec(p, i, mul16_q15(mul16(load_vec(p, i), scale), splat16(Q)));
  }
  check_magnitude(p, Q - 1);
}
