/* The hooks of gf9767/hooks.h on the Thumb routines of native/asm/armv6m, for every Cortex-M. One
 * with the DSP instructions takes its arithmetic from kernel_dsp.h instead. */
#pragma once
#define WORD_MULTIPLIERS
#include "../src/base/ways.h"
#include "../src/field/gf9767/params.h"
#include "thumb_calls.h"

/* The routines widen each coefficient to 32 bits first, but for one of b, which the DSP's doubles.
 */
enum { OPERAND_LIMIT = INT16_MAX };

#define INLINE_FIELD

typedef coefficients raw;
typedef uint32_t ALIASED coefficient_pair;

#define FOR_PAIRS(m) for (size_t m = 0; m < PADDED / 2; m++)

INLINE coefficient_pair *raw_pair(const raw *a, size_t way, size_t m) {
  (void)way;
  return (coefficient_pair *)a + m;
}

INLINE void raw_copy(raw *r, const raw *a) { CALL_2(ROUTINE(copy), r, a, CHANGES_LOW); }
INLINE void raw_load(raw *r, const coefficients *from) { raw_copy(r, from); }
INLINE void raw_negate_if(raw *r, const raw *a, word mask) {
  CALL_3(ROUTINE(negate_if), r, a, mask, CHANGES_LOW);
}

#if DSP_KERNELS
#include "kernel_dsp.h"
#else
INLINE void raw_add(raw *r, const raw *a, const raw *b) {
  CALL_3(ROUTINE(add), r, a, b, CHANGES_LOW);
}
INLINE void raw_sub(raw *r, const raw *a, const raw *b) {
  CALL_3(ROUTINE(sub), r, a, b, CHANGES_LOW);
}

INLINE void raw_scale_by(raw *r, const raw *a, uint32_t doubled) {
  CALL_3(ROUTINE(scale), r, a, doubled, CHANGES_LOW);
}

INLINE void raw_scale_each(raw *r, const raw *a, const multipliers *by) {
  CALL_3(ROUTINE(scale_each), r, a, by, CHANGES_LOW);
}

INLINE void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus) {
  CALL_4(ROUTINE(product), r, a, b, minus, CHANGES_ALL);
}

/* No element lies at an odd address, so P stands for nothing to subtract. */
INLINE void raw_mul(raw *r, const raw *a, const raw *b) {
  CALL_4(ROUTINE(product), r, a, b, P, CHANGES_ALL);
}

INLINE void raw_sqr(raw *r, const raw *a) { CALL_2(ROUTINE(square), r, a, CHANGES_ALL); }

/* Copies pair `index` from a table of `count` pairs of elements, a multiple of 4, and reads all. */
INLINE void raw_look_up(void *pair, const void *table, size_t count, word index) {
  CALL_4(ROUTINE(look_up), pair, table, index, (const raw *)table + 2 * count, CHANGES_ALL);
}

/* libgcc's 64-bit product branches on a carry, and a Cortex-M3's ends early on small factors. */
#define limb_product c9767_wide_product
uint64_t c9767_wide_product(uint32_t a, uint32_t b);
#endif

#define LOOK_UP

INLINE void raw_scale(raw *r, const raw *a, uint32_t fraction) { raw_scale_by(r, a, 2 * fraction); }

/* On this core a full reduction is the cheapest. */
INLINE void raw_shrink(raw *r, const raw *a) { raw_scale(r, a, FRACTION(1)); }

INLINE void raw_take(raw *r, const raw *a, word mask) {
  CALL_3(ROUTINE(take), r, a, mask, CHANGES_LOW);
}
INLINE void raw_gather(raw *r, const raw *a, word mask) { raw_take(r, a, mask); }

OUTLINE word raw_is_zero(const raw *a) {
  uint32_t any = 0;
  _Pragma("GCC unroll 10") FOR_PAIRS(m) any |= *raw_pair(a, 0, m);
  return word_is_zero(any);
}

#define SUBFIELD_PRODUCTS
OUTLINE void raw_mul_to_subfield(raw *r, const raw *a, const raw *b) {
  int32_t wrapped = 0;
  for (int i = 1; i < DEGREE; i++) wrapped += a->c[i] * b->c[DEGREE - i];
  int32_t sum = a->c[0] * b->c[0] + 2 * wrapped;
  *r = (raw){{(int16_t)reduce(sum)}};
}

/* k / p mod 2^32 is twice the FRACTION of k / R, to within 1 for a reduced k. */
INLINE void raw_mul_by_subfield(raw *r, const raw *k, const raw *a) {
  raw_scale_by(r, a, (uint32_t)k->c[0] * P_INVERSE);
}

#include "permutation.h"
