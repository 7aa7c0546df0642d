/* A kernel of ML-KEM against plain integers. UNIT_FILE is the unit that has it. */
/* NOLINTNEXTLINE(bugprone-suspicious-include): the kernel's functions are static */
#include UNIT_FILE

#include "../support/native/program.h"

static int32_t reduce_exactly(int64_t x) { return (int32_t)(((x % Q) + Q) % Q); }

static uint32_t read_field(const uint8_t *bytes, size_t index, size_t width) {
  uint32_t field = 0;
  for (size_t bit = 0; bit < width; bit++) {
    const size_t position = (index * width) + bit;
    field |= (uint32_t)(bytes[position / 8] >> (position % 8) & 1) << bit;
  }
  return field;
}

static void fill_consecutive(polynomial *p, int32_t first) {
  for (int32_t i = 0; i < RING_DEGREE; i++) p->coefficients[i] = (int16_t)(first + i);
}

/* Every 16-bit input of Compress and ByteEncode, and so every input of Decompress and ByteDecode.
 */
static void check_encodings(void) {
  const compression formats[] = {COMPRESSION(1), COMPRESSION(V_WIDTH), COMPRESSION(U_WIDTH)};
  polynomial p;
  uint8_t bytes[ENCODED_BYTES];
  for (int32_t first = INT16_MIN; first <= INT16_MAX; first += RING_DEGREE) {
    for (size_t k = 0; k < sizeof formats / sizeof *formats; k++) {
      const size_t width = formats[k].width;
      fill_consecutive(&p, first);
      compress_polynomial(bytes, &p, formats[k]);
      decompress_polynomial(&p, bytes, width);
      for (int32_t i = 0; i < RING_DEGREE; i++) {
        const int32_t rounded = ((reduce_exactly(first + i) << (width + 1)) + Q) / (2 * Q);
        const int32_t compressed = rounded % (1 << width);
        EXPECT(read_field(bytes, (size_t)i, width) == (uint32_t)compressed);
        EXPECT(p.coefficients[i] == ((2 * Q * compressed) + (1 << width)) / (2 << width));
      }
    }
    fill_consecutive(&p, first);
    encode_polynomial(bytes, &p);
    EXPECT(decode_polynomial(&p, bytes));
    for (int32_t i = 0; i < RING_DEGREE; i++) {
      EXPECT(read_field(bytes, (size_t)i, EXACT_WIDTH) == (uint32_t)reduce_exactly(first + i));
      EXPECT(p.coefficients[i] == reduce_exactly(first + i));
    }
  }
}

/* A value from `low` to `high`. Round 0 has only `high`, and odd rounds have only the extremes. */
static int16_t choose_coefficient(int round, int32_t low, int32_t high) {
  if (round % 2) return (int16_t)(random_below(2) ? low : high);
  return (int16_t)(round ? low + (int32_t)random_below((uint32_t)(high - low + 1)) : high);
}

/* The transforms and the product, against the schoolbook product modulo X^256 + 1. */
static void check_product(int round) {
  polynomial row[RANK];
  multiplicand column[RANK];
  int64_t expected[RING_DEGREE] = {0};
  for (size_t k = 0; k < RANK; k++) {
    for (size_t i = 0; i < RING_DEGREE; i++) {
      row[k].coefficients[i] = choose_coefficient(round, -NTT_INPUT_BOUND, NTT_INPUT_BOUND);
      column[k].plain.coefficients[i] =
          choose_coefficient(round, -NTT_INPUT_BOUND, NTT_INPUT_BOUND);
    }
    for (size_t i = 0; i < RING_DEGREE; i++) {
      for (size_t j = 0; j < RING_DEGREE; j++) {
        const int64_t term = (int64_t)row[k].coefficients[i] * column[k].plain.coefficients[j];
        expected[(i + j) % RING_DEGREE] += i + j < RING_DEGREE ? term : -term;
      }
    }
    uint8_t unused_bytes[ENCODED_BYTES];
    compute_ntt(&row[k]);
    encode_polynomial(unused_bytes, &row[k]);
    compute_ntt(&column[k].plain);
    prepare_multiplicand(&column[k]);
  }
  polynomial product;
  multiply_row(&product, row, 1, column);
  compute_inverse_ntt(&product);
  for (size_t i = 0; i < RING_DEGREE; i++) {
    EXPECT(reduce_exactly(product.coefficients[i]) == reduce_exactly(expected[i]));
  }
}

/* Operands at their stated bounds, which no real input reaches. The checked build asserts the rest,
 * and an overflow in the inverse transform would change the result of a reduced operand. */
static void check_extremes(int round) {
  polynomial row[RANK];
  multiplicand column[RANK];
  polynomial product;
  for (size_t k = 0; k < RANK; k++) {
    for (size_t i = 0; i < RING_DEGREE; i++) {
      row[k].coefficients[i] = choose_coefficient(round, 0, STORED_BOUND);
      column[k].plain.coefficients[i] =
          choose_coefficient(round, -NTT_OUTPUT_BOUND, NTT_OUTPUT_BOUND);
    }
    prepare_multiplicand(&column[k]);
  }
  multiply_row(&product, row, 1, column);
  check_magnitude(&product, PRODUCT_BOUND);

  polynomial reduced;
  for (size_t i = 0; i < RING_DEGREE; i++) {
    product.coefficients[i] = (int16_t)(PRODUCT_BOUND - round);
    reduced.coefficients[i] = (int16_t)reduce_exactly(product.coefficients[i]);
  }
  compute_inverse_ntt(&product);
  compute_inverse_ntt(&reduced);
  for (size_t i = 0; i < RING_DEGREE; i++) {
    EXPECT(reduce_exactly(product.coefficients[i] - reduced.coefficients[i]) == 0);
  }
}

MAIN {
  check_encodings();
  for (int round = 0; round < 16; round++) check_product(round);
  for (int round = 0; round < Q; round++) check_extremes(round);
  puts("checked");
  return 0;
}
