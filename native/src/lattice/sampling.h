/* Polynomials from pseudorandom bytes: algorithms 7 and 8 of FIPS 203. */
#pragma once
#include "encoding.h"

enum { NOISE_BYTES = 128, SHAKE128_RATE = 168 };

/* SamplePolyCBD with eta = 2. The coefficients are from -2 to 2. */
OUTLINE void sample_noise(polynomial *p, const uint8_t bytes[NOISE_BYTES]) {
  unpack_bits(p, bytes, 4);
  for (size_t i = 0; i < RING_DEGREE; i += VEC_LANES) {
    const vec bits = load_vec(p, i);
    const vec counts = sub16(bits, shift_right16(bits, 1) & splat16(5));
    store_vec(p, i, sub16(counts & splat16(3), shift_right16(counts, 2)));
  }
  check_magnitude(p, 2);
}

/* Continues SampleNTT, which has `count` coefficients, with one block. Returns the new count.
 * A vector kernel reads up to 4 bytes past the block. The block derives from the public seed. */
OUTLINE size_t sample_uniform_vartime(polynomial *p, size_t count, const uint8_t *block) {
  const uint8_t *end = block + SHAKE128_RATE;
#if VEC_LANES > 1
  for (; block < end && count + VEC_LANES <= RING_DEGREE; block += CANDIDATE_BYTES) {
    count += append_candidates_vartime(p->coefficients + count, block);
  }
#endif
  for (; block < end && count < RING_DEGREE; block += 3) {
    const uint32_t bits = block[0] | (uint32_t)block[1] << 8 | (uint32_t)block[2] << 16;
    p->coefficients[count] = (int16_t)(bits & 0xfff);
    count += (bits & 0xfff) < Q;
    if (count == RING_DEGREE) break;
    p->coefficients[count] = (int16_t)(bits >> 12);
    count += bits >> 12 < Q;
  }
  return count;
}
