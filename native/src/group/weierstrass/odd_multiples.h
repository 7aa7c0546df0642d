/* Tables of P, 3P, 5P and so on, and their constant-time lookup by a signed odd digit. */
#pragma once
#include "../../scalar/digits.h"
#include "jacobian.h"

/* Writes table[i] = [2i + 1]p for i < count, all with the Z that it writes to z. p is on the curve
 * with a = -3, and is not the identity. `ratios` is scratch memory for `count` elements.
 *
 * No addition is exceptional: [2i - 1]p = +-[2]p would make the order divide 2i + 1 or 2i - 3. */
LOCAL void build_odd_multiples(affine *table, int count, fp z, const jacobian *p, fp *ratios) {
  jacobian twice = *p;
  fp factor;
  fp_one(factor), compute_negated_a(factor, factor);
  double_jacobian(&twice, 1, factor);
  rescale_point(&table[0], &p->xy, p->xy.y); /* a doubling multiplies Z by Y */
  KEEP_LOOP for (int i = 1; i < count; i++) {
    add_co_z(&table[i], ratios[i], &twice.xy, &table[i - 1]);
  }
  fp_one(factor);
  KEEP_LOOP for (int i = count - 1; i > 0; i--) {
    fp_times(factor, factor, ratios[i]);
    rescale_point(&table[i - 1], &table[i - 1], factor);
  }
  fp_times(z, twice.z, factor);
}

#if WAYS == 1
#define widen_word(x) ((limb)(x))
#else
#define widen_word(x) __builtin_convertvector(x, limb)
#endif

/* The unit in which tables are read. match_index returns a mask of the lanes where index == i. */
#ifdef FP_SATURATED /* whose unit has AVX2 */
typedef uint32_t table_chunk __attribute__((vector_size(32), may_alias));

INLINE table_chunk match_index(word index, uint32_t i) {
  table_chunk mask = (table_chunk)((table_chunk){0} + index == i);
  __asm__("" : "+x"(mask)); /* as in word_is_zero */
  return mask;
}
#else
typedef limb table_chunk ALIASED;

INLINE table_chunk match_index(word index, uint32_t i) {
  return limb_mask((widen_word(index ^ i) - 1) >> 63);
}
#endif

/* r = table[index], by reading all `count` entries. `entry_size` is a constant, a multiple of the
 * size of a table_chunk and at most that of an affine point. */
INLINE void select_entry(void *r, const void *table, size_t entry_size, uint32_t count,
                         word index) {
  const size_t chunk_count = entry_size / sizeof(table_chunk);
  const table_chunk *chunks = table;
  table_chunk selected[sizeof(affine) / sizeof(table_chunk)] = {0};
  CHECK(entry_size % sizeof(table_chunk) == 0 && entry_size <= sizeof selected);
  KEEP_LOOP for (uint32_t i = 0; i < count; i++, chunks += chunk_count) {
    const table_chunk mask = match_index(index, i);
    FP_UNROLL for (size_t j = 0; j < chunk_count; j++) selected[j] |= chunks[j] & mask;
  }
  FP_UNROLL for (size_t j = 0; j < chunk_count; j++)((table_chunk *)r)[j] = selected[j];
}

/* Digit `window_index`, of `width` bits, of a scalar from recode_signed. */
INLINE digit get_window_digit(const word *signed_bits, int window_index, size_t width) {
  return digit_at(signed_bits, (size_t)window_index * width, 1, width);
}

/* p = -p in the lanes where `mask` is set. */
FP_RARE_STEP void negate_affine_if(affine *p, word mask) {
  fp negated;
  fp_zero(negated), subtract_elements(negated, negated, p->y);
  fp_take(p->y, negated, limb_mask(widen_word(mask & 1))), carry_element(p->y);
}
