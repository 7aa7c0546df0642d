/* Fixed-base multiplication with one affine table for each window, so that it takes no doubling.
 *
 * Exceptional cases. With B = 2^BASE_WINDOW_BITS, recode_signed turns 0 < k < n into odd digits d_i
 * with |d_i| < B. Addition i adds [d_i B^i]G to [s_i]G, where s_i is the sum of the lower terms,
 * and is odd. It is exceptional only if n divides s_i + d_i B^i or s_i - d_i B^i. Both are odd and
 * smaller than B^(i + 1) in size, which is below n except in the last addition. There the first is
 * k mod n, which is not 0. If n divides the second, the points are equal, which add_or_double
 * handles. For k = 0 the result is unspecified, and the handler discards it. */
#pragma once
#include "../../base/once.h"
#include "../../field/prime/powers.h"
#include "odd_multiples.h"

/* Without vectors a lookup is slower, and WebAssembly's fixed memory limits the tables. */
#ifdef FP_SATURATED
enum { BASE_WINDOW_BITS = 6 };
#else
enum { BASE_WINDOW_BITS = FP_BITS > 384 ? 4 : 5 };
#endif

enum {
  BASE_WINDOW_COUNT = (SCALAR_BITS + BASE_WINDOW_BITS - 1) / BASE_WINDOW_BITS,
  BASE_WINDOW_PARTS = SIGNED_PARTS(BASE_WINDOW_COUNT * BASE_WINDOW_BITS),
  BASE_MULTIPLE_COUNT = 1 << (BASE_WINDOW_BITS - 1),
};

/* An affine point as fp_pack writes it. */
typedef struct {
  _Alignas(table_chunk) uint64_t x[FP_WORDS];
  uint64_t y[FP_WORDS];
} packed_affine;

typedef struct {
  /* multiples[i][j] = [(2j + 1) B^i]G. */
  _Alignas(64) packed_affine multiples[BASE_WINDOW_COUNT][BASE_MULTIPLE_COUNT];
  fp negated_a;
} base_windows;

OUTLINE void build_base_windows(base_windows *windows) {
  fp ratios[BASE_MULTIPLE_COUNT], z;
  affine table[BASE_MULTIPLE_COUNT];
  projective generator;
  jacobian power;
  fp_load(generator.x, BASE_X), fp_load(generator.y, BASE_Y), fp_one(generator.z);
  convert_to_jacobian(&power, &generator), compute_negated_a(windows->negated_a, generator.z);
  KEEP_LOOP for (int i = 0; i < BASE_WINDOW_COUNT; i++) {
    build_odd_multiples(table, BASE_MULTIPLE_COUNT, z, &power, ratios), fp_invert(z, z);
    KEEP_LOOP for (int j = 0; j < BASE_MULTIPLE_COUNT; j++) {
      rescale_point(&table[j], &table[j], z);
      fp_pack(windows->multiples[i][j].x, table[j].x);
      fp_pack(windows->multiples[i][j].y, table[j].y);
    }
    double_jacobian(&power, BASE_WINDOW_BITS, windows->negated_a);
  }
}

/* The tables are built at first use, which keeps them out of the package. */
LOCAL const base_windows *get_base_windows(void) {
  static base_windows windows;
  static once state;
  if (once_begin(&state)) build_base_windows(&windows), once_end(&state);
  return &windows;
}

FP_RARE_STEP void unpack_element(fp r, const uint64_t *words) { fp_unpack(r, words); }

static void multiply_base(packed *out, const uint64_t *k) {
  const base_windows *const windows = get_base_windows();
  word signed_bits[BASE_WINDOW_PARTS];
  affine addend;
  jacobian sum;
  projective result;
  recode_signed(signed_bits, 0, BASE_WINDOW_PARTS, k, ORDER, sizeof(uint64_t[FP_WORDS]),
                (size_t)BASE_WINDOW_COUNT * BASE_WINDOW_BITS);
  fp_one(sum.z);
  KEEP_LOOP for (int i = 0; i < BASE_WINDOW_COUNT; i++) {
    const digit d = get_window_digit(signed_bits, i, BASE_WINDOW_BITS);
    affine *const multiple = i ? &addend : &sum.xy;
    packed_affine selected;
    select_entry(&selected, windows->multiples[i], sizeof selected, BASE_MULTIPLE_COUNT, d.index);
    unpack_element(multiple->x, selected.x), unpack_element(multiple->y, selected.y);
    negate_affine_if(multiple, d.negative);
    if (i && i < BASE_WINDOW_COUNT - 1) add_affine(&sum, &addend);
  }
  add_or_double(&sum, &addend, windows->negated_a);
  convert_to_projective(&result, &sum), projective_pack(out, &result);
}
