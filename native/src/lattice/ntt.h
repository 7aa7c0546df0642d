/* The number-theoretic transform and its inverse: algorithms 9 and 10 of FIPS 203, over a kernel.
 */
#pragma once

/* A constant of magnitude at most Q / 2, and its BARRETT_QUOTIENT. */
typedef struct {
  vec value, quotient;
} factor;

#define MAKE_FACTOR(value) ((factor){splat16(value), splat16(BARRETT_QUOTIENT(value))})

/* Barrett's multiplication. The result has a magnitude of at most BARRETT_BOUND(|x|), and so Q. */
INLINE vec multiply_by_factor(vec x, factor f) {
  return sub16(mul16(x, f.value), mul16(mul16_q15(x, f.quotient), splat16(Q)));
}

/* Entry k belongs to block k - 128 / length of the layer whose butterflies span `length`. */
typedef struct {
  twiddle_entry values[RING_DEGREE / 2], quotients[RING_DEGREE / 2];
} twiddle_table;

#define VALUE_ENTRY(zeta) TWIDDLE_ENTRY(zeta),
#define QUOTIENT_ENTRY(zeta) TWIDDLE_ENTRY(BARRETT_QUOTIENT(zeta)),
static const twiddle_table FORWARD_TABLE = {{FORWARD_TWIDDLES(VALUE_ENTRY)},
                                            {FORWARD_TWIDDLES(QUOTIENT_ENTRY)}};
static const twiddle_table INVERSE_TABLE = {{INVERSE_TWIDDLES(VALUE_ENTRY)},
                                            {INVERSE_TWIDDLES(QUOTIENT_ENTRY)}};

INLINE factor get_twiddle(const twiddle_table *table, size_t index) {
  return (factor){splat_twiddle(table->values, index), splat_twiddle(table->quotients, index)};
}

INLINE void run_forward_butterfly(vec *a, vec *b, factor zeta) {
  const vec product = multiply_by_factor(*b, zeta);
  *b = sub16(*a, product);
  *a = add16(*a, product);
}

INLINE void run_inverse_butterfly(vec *a, vec *b, factor zeta) {
  const vec difference = sub16(*a, *b);
  *a = add16(*a, *b);
  *b = multiply_by_factor(difference, zeta);
}

#if VEC_LANES == 1
enum { MIN_VERTICAL_LENGTH = 2 };
#else
/* The layers of lengths 8, 4 and 2 run within two half vectors, which hold a group of 16
 * coefficients. Each zip brings the next layer's pairs face to face, and three restore the order.
 */
enum { MIN_VERTICAL_LENGTH = 16 };

/* For the layer in which a group has `count` blocks. */
#define GET_GROUP_TWIDDLES(table, group, count)                                                    \
  ((factor){                                                                                       \
      repeat_slots(*(const unaligned_vec *)((table).values + (count) * (16 + (group))), count),    \
      repeat_slots(*(const unaligned_vec *)((table).quotients + (count) * (16 + (group))),         \
                   count)})

INLINE void run_butterfly_and_zip(vec *a, vec *b, factor zeta) {
  run_forward_butterfly(a, b, zeta);
  const vec low = zip32_low(*a, *b);
  *b = zip32_high(*a, *b);
  *a = low;
}

INLINE void unzip_and_run_butterfly(vec *a, vec *b, factor zeta) {
  const vec even = unzip_slots(*a, *b, 0);
  *b = unzip_slots(*a, *b, 1);
  *a = even;
  run_inverse_butterfly(a, b, zeta);
}

INLINE void run_group_layers(polynomial *p, bool is_inverse) {
  for (size_t i = 0; i < RING_DEGREE; i += (size_t)2 * VEC_LANES) {
    const size_t group = i / 16;
    vec a = load_vec(p, i);
    vec b = load_vec(p, i + VEC_LANES);
    exchange_halves(&a, &b);
    if (is_inverse) {
      unzip_and_run_butterfly(&a, &b, GET_GROUP_TWIDDLES(INVERSE_TABLE, group, 4));
      unzip_and_run_butterfly(&a, &b, GET_GROUP_TWIDDLES(INVERSE_TABLE, group, 2));
      unzip_and_run_butterfly(&a, &b, GET_GROUP_TWIDDLES(INVERSE_TABLE, group, 1));
    } else {
      run_butterfly_and_zip(&a, &b, GET_GROUP_TWIDDLES(FORWARD_TABLE, group, 1));
      run_butterfly_and_zip(&a, &b, GET_GROUP_TWIDDLES(FORWARD_TABLE, group, 2));
      run_butterfly_and_zip(&a, &b, GET_GROUP_TWIDDLES(FORWARD_TABLE, group, 4));
    }
    exchange_halves(&a, &b);
    store_vec(p, i, a);
    store_vec(p, i + VEC_LANES, b);
  }
}
#endif

/* A layer whose butterflies join whole vectors. It has `block_count` blocks of 2 `length`. */
INLINE void run_vertical_layer(polynomial *p, size_t length, size_t block_count, bool is_inverse) {
  for (size_t block = 0; block < block_count; block++) {
    const factor zeta =
        get_twiddle(is_inverse ? &INVERSE_TABLE : &FORWARD_TABLE, block_count + block);
    for (size_t i = 2 * length * block, end = i + length; i < end; i += VEC_LANES) {
      vec a = load_vec(p, i);
      vec b = load_vec(p, i + length);
      if (is_inverse) {
        run_inverse_butterfly(&a, &b, zeta);
        if (length == 16) a = multiply_by_factor(a, MAKE_FACTOR(1));
      } else {
        run_forward_butterfly(&a, &b, zeta);
      }
      store_vec(p, i, a);
      store_vec(p, i + length, b);
    }
  }
}

/* Native vector code has a constant length in each layer. */
#if VEC_LANES > 1
#define LAYER_LOOP UNROLL_IF_NATIVE
#else
#define LAYER_LOOP
#endif

OUTLINE void compute_ntt(polynomial *p) {
  check_magnitude(p, NTT_INPUT_BOUND);
  LAYER_LOOP for (size_t layer = 0; 128 >> layer >= MIN_VERTICAL_LENGTH; layer++) {
    run_vertical_layer(p, 128 >> layer, (size_t)1 << layer, false);
  }
#if VEC_LANES > 1
  run_group_layers(p, false);
#endif
  check_magnitude(p, NTT_OUTPUT_BOUND);
}

STEP void scale_polynomial(polynomial *p, factor f) {
  for (size_t i = 0; i < RING_DEGREE; i += VEC_LANES) {
    store_vec(p, i, multiply_by_factor(load_vec(p, i), f));
  }
}

/* Takes a result of multiply_row, and cancels its division by 2^16. */
OUTLINE void compute_inverse_ntt(polynomial *p) {
  check_magnitude(p, PRODUCT_BOUND);
  scale_polynomial(p, MAKE_FACTOR(INVERSE_SCALE));
  check_magnitude(p, SCALED_BOUND);
#if VEC_LANES > 1
  run_group_layers(p, true);
#endif
  enum { LAYER_COUNT = VEC_LANES > 1 ? 4 : 7 };
  LAYER_LOOP for (size_t layer = LAYER_COUNT; layer--;) {
    run_vertical_layer(p, 128 >> layer, (size_t)1 << layer, true);
    if (layer == 3) check_magnitude(p, Q);
  }
  check_magnitude(p, INVERSE_OUTPUT_BOUND);
}
