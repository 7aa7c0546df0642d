/* The kernel for AVX2, NEON and WebAssembly SIMD, over a header of native/src/simd. A `vec` is 16
 * or 8 consecutive coefficients, and a slot is two. Every polynomial is in the standard's order, so
 * all kernels read the same tables. */
#pragma once
#include "params.h"

#ifdef __x86_64__
#define VEC_LANES 16
#else
#define VEC_LANES 8
#endif

#define VECTOR_OF(type) type __attribute__((vector_size(2 * VEC_LANES)))
typedef VECTOR_OF(int16_t) vec_i16;
typedef VECTOR_OF(uint16_t) vec_u16;
typedef VECTOR_OF(uint32_t) vec_u32;
typedef VECTOR_OF(uint64_t) vec_u64;
typedef vec ALIASED __attribute__((aligned(1))) unaligned_vec;

#define load_vec(p, index) (*(const unaligned_vec *)((p)->coefficients + (index)))
#define store_vec(p, index, x) (*(unaligned_vec *)((p)->coefficients + (index)) = (x))
#define splat16(x) ((vec)((vec_i16){0} + (int16_t)(x)))
#define shift_right16(x, count) ((vec)((vec_u16)(x) >> (count)))
#define get_sign_mask(x) ((vec)((vec_i16)(x) >> 15))

/* A twiddle fills a slot, so that a 32-bit load spreads it. */
typedef uint32_t twiddle_entry;
#define TWIDDLE_ENTRY(x) ((uint16_t)(x) * 0x10001U)
#define splat_twiddle(entries, index) splat32((entries)[index])

#include "shuffles.h"

/* The right operand of products in the NTT domain. In `twisted`, each odd coefficient is multiplied
 * by its slot's twiddle, so that both halves of a product are dot products. */
typedef struct {
  polynomial plain, twisted;
} multiplicand;

/* Completes `b` from b->plain. A twisted coefficient has a magnitude of at most Q. */
OUTLINE void prepare_multiplicand(multiplicand *b) {
#define TWIST_VALUE(gamma) 1, gamma,
#define TWIST_QUOTIENT(gamma) BARRETT_QUOTIENT(1), BARRETT_QUOTIENT(gamma),
  static const polynomial VALUES = {{PRODUCT_TWIDDLES(TWIST_VALUE)}};
  static const polynomial QUOTIENTS = {{PRODUCT_TWIDDLES(TWIST_QUOTIENT)}};
  const vec modulus = splat16(Q);
  for (size_t i = 0; i < RING_DEGREE; i += VEC_LANES) {
    const vec x = load_vec(&b->plain, i);
    const vec quotient = mul16_q15(x, load_vec(&QUOTIENTS, i));
    store_vec(&b->twisted, i, sub16(mul16(x, load_vec(&VALUES, i)), mul16(quotient, modulus)));
  }
}

/* The sum of row[k * stride] times column[k] in the NTT domain, divided by 2^16. It reads 12 bits
 * of the row's coefficients. Magnitudes: NTT_OUTPUT_BOUND in the column, and PRODUCT_BOUND out. */
OUTLINE void multiply_row(polynomial *product, const polynomial *row, size_t stride,
                          const multiplicand column[RANK]) {
  const vec mask = splat16(STORED_BOUND);
  const vec inverse = splat16(Q_INVERSE);
  const vec modulus = splat32(Q);
  for (size_t i = 0; i < RING_DEGREE; i += VEC_LANES) {
    vec even = splat16(0);
    vec odd = even;
    UNROLL for (size_t k = 0; k < RANK; k++) {
      const vec a = load_vec(&row[k * stride], i) & mask;
      even = add32(even, dot(a, load_vec(&column[k].twisted, i)));
      odd = add32(odd, dot(swap_halves(a), load_vec(&column[k].plain, i)));
    }
    /* Montgomery's reduction clears the low half of each slot. */
    even = sub32(even, dot(mul16(even, inverse), modulus));
    odd = sub32(odd, dot(mul16(odd, inverse), modulus));
    store_vec(product, i, (vec)((vec_u32)even >> 16) | odd);
  }
}

enum { MAX_PACKED_BYTES = RING_DEGREE * 12 / 8, VECTOR_SLACK_BYTES = 16 };

/* ByteEncode. Each coefficient is from 0 to 2^width - 1, and `width` is at most 12. */
OUTLINE void pack_bits(uint8_t *bytes, const polynomial *p, size_t width) {
  uint8_t padded[MAX_PACKED_BYTES + VECTOR_SLACK_BYTES];
  uint8_t *next = padded;
  const vec weights = splat32(1 | 0x10000 << width);
  for (size_t i = 0; i < RING_DEGREE; i += VEC_LANES) {
    const vec_u64 pairs = (vec_u64)dot(load_vec(p, i), weights);
    const vec_u64 fours = (pairs & 0xffffffff) | pairs >> 32 << 2 * width;
    UNROLL for (size_t k = 0; k < VEC_LANES / 4; k += 2, next += width) {
      const uint64_t low = fours[k] | fours[k + 1] << 4 * width;
      const uint64_t high = fours[k + 1] >> (64 - 4 * width);
      copy_bytes(next, &low, 8);
      copy_bytes(next + 8, &high, 8);
    }
  }
  copy_bytes(bytes, padded, RING_DEGREE / 8 * width);
}

/* For 8 fields of one width: the two bytes that hold each, and the factor that aligns it left. */
typedef struct {
  uint16_t byte_indices[8], factors[8];
} field_layout;

#define FIELD_BYTES(width, i) ((width) * (i) / 8 * 0x101 + 0x100)
#define FIELD_FACTOR(width, i) (1 << (16 - (width) - (width) * (i) % 8))
#define FOR_FIELDS(F, width)                                                                       \
  {F(width, 0), F(width, 1), F(width, 2), F(width, 3),                                             \
   F(width, 4), F(width, 5), F(width, 6), F(width, 7)}
#define FIELD_LAYOUT(width) {FOR_FIELDS(FIELD_BYTES, width), FOR_FIELDS(FIELD_FACTOR, width)}

/* Indexed by width / 3, for the widths 1, 4, 10 and 12. */
static const field_layout FIELD_LAYOUTS[] = {
    FIELD_LAYOUT(1), FIELD_LAYOUT(4), [3] = FIELD_LAYOUT(10), FIELD_LAYOUT(12)};

/* Returns VEC_LANES fields. It reads up to VECTOR_SLACK_BYTES past the start of the last 8. */
INLINE vec unpack_vec(const uint8_t *bytes, size_t width, vec byte_indices, vec factors) {
  const vec windows = shuffle_bytes(load_halves(bytes, bytes + width), byte_indices);
  return shift_right16(mul16(windows, factors), 16 - width);
}

/* ByteDecode, without its reduction. */
OUTLINE void unpack_bits(polynomial *p, const uint8_t *bytes, size_t width) {
  uint8_t padded[MAX_PACKED_BYTES + VECTOR_SLACK_BYTES];
  copy_bytes(padded, bytes, RING_DEGREE / 8 * width);
  zero_bytes(padded + RING_DEGREE / 8 * width, VECTOR_SLACK_BYTES);
  const field_layout *layout = &FIELD_LAYOUTS[width * 11 >> 5];
  const vec byte_indices = load_halves(layout->byte_indices, layout->byte_indices);
  const vec factors = load_halves(layout->factors, layout->factors);
  const uint8_t *next = padded;
  for (size_t i = 0; i < RING_DEGREE; i += VEC_LANES, next += VEC_LANES / 8 * width) {
    store_vec(p, i, unpack_vec(next, width, byte_indices, factors));
  }
}

enum { CANDIDATE_BYTES = VEC_LANES * 12 / 8 };

/* Appends those of the VEC_LANES 12-bit values at `bytes` that are below Q, and returns their
 * count. It may write all VEC_LANES coefficients. */
INLINE size_t append_candidates_vartime(coefficient *output, const uint8_t *bytes) {
  /* For each set of accepted lanes out of four, the byte indices that move them to the front. */
  static const uint64_t COMPRESSIONS[16] = {
      0x0000,     0x0100,         0x0302,         0x03020100,        0x0504,     0x05040100,
      0x05040302, 0x050403020100, 0x0706,         0x07060100,        0x07060302, 0x070603020100,
      0x07060504, 0x070605040100, 0x070605040302, 0x0706050403020100};
  const field_layout *layout = &FIELD_LAYOUTS[12 / 3];
  const vec candidates =
      unpack_vec(bytes, 12, load_halves(layout->byte_indices, layout->byte_indices),
                 load_halves(layout->factors, layout->factors));
  const uint32_t accepted = get_sign_bits(sub16(candidates, splat16(Q)));
  vec_u64 indices;
  UNROLL for (size_t k = 0; k < VEC_LANES / 4; k++) {
    indices[k] = COMPRESSIONS[accepted >> 4 * k & 15] + k % 2 * 0x0808080808080808;
  }
  const vec_u64 compressed = (vec_u64)shuffle_bytes(candidates, (vec)indices);
  size_t count = 0;
  UNROLL for (size_t k = 0; k < VEC_LANES / 4; k++) {
    const uint64_t four = compressed[k];
    copy_bytes(output + count, &four, sizeof four);
    count += (size_t)__builtin_popcount(accepted >> 4 * k & 15);
  }
  return count;
}
