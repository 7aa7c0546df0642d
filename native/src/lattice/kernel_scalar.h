/* The kernel for plain C and small cores: a `vec` is one coefficient, and no product exceeds 32
 * bits. kernel_vector.h documents the functions that a kernel supplies. */
#pragma once
#include "params.h"

#define VEC_LANES 1
typedef int32_t vec;

#define load_vec(p, index) ((vec)(p)->coefficients[index])
#define store_vec(p, index, x) ((p)->coefficients[index] = (int16_t)(x))
#define splat16(x) ((vec)(x))
#define add16(a, b) ((a) + (b))
#define sub16(a, b) ((a) - (b))
#define mul16(a, b) ((a) * (b))
#define mul16_q15(a, b) (((a) * (b) + 0x4000) >> 15)
#define shift_right16(x, count) ((x) >> (count))
/* An arithmetic shift would let the optimiser use a branch, or WebAssembly's `select`. */
#define get_sign_mask(x) ((vec)mask_of_bit((uint32_t)(x) >> 31))

typedef int16_t twiddle_entry;
#define TWIDDLE_ENTRY(x) x
#define splat_twiddle(entries, index) ((vec)(entries)[index])

/* Returns x / 2^16 modulo Q, of magnitude at most |x| / 2^16 + Q / 2. */
INLINE int32_t reduce_montgomery(int32_t x) {
  return (x - (int16_t)((uint32_t)x * (uint32_t)Q_INVERSE) * Q) >> 16;
}

typedef struct {
  polynomial plain;
} multiplicand;

INLINE void prepare_multiplicand(__attribute__((unused)) multiplicand *b) {}

OUTLINE void multiply_row(polynomial *product, const polynomial *row, size_t stride,
                          const multiplicand column[RANK]) {
#define TIMES_RADIX(gamma) (gamma) * 65536 % Q,
  static const int16_t GAMMAS[RING_DEGREE / 2] = {PRODUCT_TWIDDLES(TIMES_RADIX)};
  for (size_t i = 0; i < RING_DEGREE; i += 2) {
    int32_t low = 0;
    int32_t middle = 0;
    int32_t high = 0;
    for (size_t k = 0; k < RANK; k++) {
      const coefficient *a = row[k * stride].coefficients + i;
      const coefficient *b = column[k].plain.coefficients + i;
      const int32_t a0 = a[0] & STORED_BOUND;
      const int32_t a1 = a[1] & STORED_BOUND;
      low += a0 * b[0];
      middle += a0 * b[1] + a1 * b[0];
      high += a1 * b[1];
    }
    /* The reduced term is below PRODUCT_BOUND * Q, which is less than `high` may be. */
    store_vec(product, i, reduce_montgomery(low + reduce_montgomery(high) * GAMMAS[i / 2]));
    store_vec(product, i + 1, reduce_montgomery(middle));
  }
}

OUTLINE void pack_bits(uint8_t *bytes, const polynomial *p, size_t width) {
  uint32_t pending = 0;
  size_t pending_bits = 0;
  for (size_t i = 0; i < RING_DEGREE; i++) {
    pending |= (uint32_t)load_vec(p, i) << pending_bits;
    for (pending_bits += width; pending_bits >= 8; pending_bits -= 8, pending >>= 8) {
      *bytes++ = (uint8_t)pending;
    }
  }
}

OUTLINE void unpack_bits(polynomial *p, const uint8_t *bytes, size_t width) {
  uint32_t pending = 0;
  size_t pending_bits = 0;
  for (size_t i = 0; i < RING_DEGREE; i++, pending_bits -= width, pending >>= width) {
    for (; pending_bits < width; pending_bits += 8) pending |= (uint32_t)*bytes++ << pending_bits;
    store_vec(p, i, pending & ((1U << width) - 1));
  }
}
