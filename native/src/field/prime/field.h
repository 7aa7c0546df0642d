/* The contract of a prime field, for FP_WAYS elements in step. Results may overwrite arguments.
 *
 * Every element has a weight, which bounds its limbs: 0 once carried, 1 for a product, and the sum
 * of its terms' for a sum, where each term counts at least 1 and a negated one 2. The generator
 * proves that no limb overflows within the weights stated here. Checked builds track every weight,
 * and assert those and the limbs.
 *
 * An operand has at most FP_OPERAND_WEIGHT. That is 0 with IFMA, so code that runs in vectors
 * passes even a product through fp_ready; scalar code need not. */
#pragma once
#include "machine.h"

#include FIELD_HEADER

enum { FP_WORDS = (FP_BITS + 63) / 64, FP_BYTES = (FP_BITS + 7) / 8 };

#if SANITIZED
#define FP_UNROLL KEEP_LOOP
#else
#define FP_UNROLL UNROLL
#endif
#define FOR_LIMBS(i) FP_UNROLL for (int i = 0; i < FP_LIMBS; i++)
#define FOR_WORDS(i) FP_UNROLL for (int i = 0; i < FP_WORDS; i++)
#define FOR_LANES(w) for (int w = 0; w < FP_WAYS; w++)

/* Where elements do not stay in registers, calling their steps costs little and saves much code.
 * The standard curves are used enough to have their last tenth of speed in WebAssembly. */
#if SANITIZED
#define FP_STEP OUTLINE
#elif FP_BITS <= (FP_MULTIPLIER == 52 ? 448 : 256) ||                                              \
    (defined(__wasm__) && (FP_BITS == 448 || FAMILY_NIST)) || defined(FP_SATURATED)
#define FP_STEP INLINE
#else
#define FP_STEP OUTLINE
#endif

/* A step that no inner loop has many of. In WebAssembly its copies are not worth their download. */
#ifdef __wasm__
#define FP_RARE_STEP OUTLINE
#else
#define FP_RARE_STEP FP_STEP
#endif

#ifdef FP_SATURATED
#include "saturated.h"
#else
#include "limbs.h"
#define LIMBS_WITHIN(a, bounds, times)                                                             \
  FOR_LANES(w)                                                                                     \
    for (int i = 0; i < FP_LIMBS; i++) CHECK(LANE(a->limb[i], w) <= bounds[i] * (times))
#endif

#include "hooks.h"

typedef struct {
  limb limb[FP_LIMBS];
  IF_CHECKED(int weight;)
} fp[1];

#ifdef C9767_CHECKED
OUTLINE void set_weight(fp r, int weight) {
  CHECK(weight <= FP_MOST_WEIGHT + FP_MOST_SCALINGS);
  r->weight = weight;
  if (weight <= FP_MOST_WEIGHT) LIMBS_WITHIN(r, FP_UNIT, (uint64_t)MAX(weight, 1));
}

OUTLINE void check_operand(const fp a) {
  CHECK(a->weight <= FP_OPERAND_WEIGHT);
  LIMBS_WITHIN(a, FP_OPERAND, 1);
}

OUTLINE void set_weight_of_sum(fp r, int a, int b) {
  CHECK(MAX(a, 1) + MAX(b, 1) <= FP_MOST_WEIGHT);
  set_weight(r, MAX(a, 1) + MAX(b, 1));
}
#else
#define set_weight(r, weight) ((void)0)
#define check_operand(a) ((void)0)
#define set_weight_of_sum(r, a, b) ((void)0)
#endif

FP_RARE_STEP void fp_copy(fp r, const fp a) {
  FOR_LIMBS(i) r->limb[i] = a->limb[i];
  set_weight(r, a->weight);
}

FP_RARE_STEP void fp_zero(fp r) {
  FOR_LIMBS(i) r->limb[i] = splat(0);
  set_weight(r, 0);
}

FP_RARE_STEP void fp_one(fp r) {
  FOR_LIMBS(i) r->limb[i] = splat(FP_ONE[i]);
  set_weight(r, 0);
}

/* The result's weight is at most FP_MOST_WEIGHT. */
FP_STEP void fp_add(fp r, const fp a, const fp b) {
  limbs_add(r->limb, a->limb, b->limb);
  set_weight_of_sum(r, a->weight, b->weight);
}

/* Likewise, and b has at most weight 1. */
FP_STEP void fp_sub(fp r, const fp a, const fp b) {
  CHECK(b->weight <= 1);
  limbs_sub(r->limb, a->limb, b->limb);
  set_weight_of_sum(r, a->weight, 2);
}

/* a has at most weight 1, and the result has 2. */
FP_STEP void fp_negate(fp r, const fp a) {
  const limb zero[FP_LIMBS] = {0};
  CHECK(a->weight <= 1);
  limbs_sub(r->limb, zero, a->limb);
  set_weight(r, 2);
}

/* r = a factor + b, for an operand a and a factor up to FP_MOST_FACTOR. The result is fit only for
 * fp_carry, or to be b again, FP_MOST_SCALINGS times in all. */
FP_STEP void fp_scale(fp r, const fp a, limb factor, const fp b) {
  check_operand(a);
  IF_CHECKED(FOR_LANES(w) CHECK(LANE(factor, w) <= FP_MOST_FACTOR);)
  limbs_scale(r->limb, a->limb, factor, b->limb);
  set_weight(r, MAX(b->weight, FP_MOST_WEIGHT) + 1);
}

/* Takes any weight to 0. */
FP_STEP void fp_carry(fp a) {
  limbs_carry(a->limb, a->limb);
  set_weight(a, 0);
}

/* The same, as a call, for formulas that have many. */
OUTLINE void fp_settle(fp a) { fp_carry(a); }

/* Makes an operand of a value of this weight, with a carry only where the limbs need one. */
INLINE void fp_ready(fp a, int weight) {
  CHECK(a->weight <= weight);
  if (weight > FP_OPERAND_WEIGHT) fp_carry(a);
}

/* Operands from values of at most weight 1. */
FP_STEP void fp_sum(fp r, const fp a, const fp b) { fp_add(r, a, b), fp_ready(r, 2); }
FP_STEP void fp_difference(fp r, const fp a, const fp b) { fp_sub(r, a, b), fp_ready(r, 3); }

/* Products of operands have weight 1. */
INLINE void fp_mul(fp r, const fp a, const fp b) {
  check_operand(a), check_operand(b);
  limbs_mul(r->limb, a->limb, b->limb);
  set_weight(r, 1);
}

INLINE void fp_sqr(fp r, const fp a) {
  check_operand(a);
  limbs_sqr(r->limb, a->limb);
  set_weight(r, 1);
}

/* Overwrites r with a where the mask is set. */
FP_STEP void fp_take(fp r, const fp a, limb mask) {
  FOR_LIMBS(i) r->limb[i] ^= (r->limb[i] ^ a->limb[i]) & mask;
  set_weight(r, MAX(r->weight, a->weight));
}

FP_RARE_STEP void fp_swap(fp a, fp b, limb mask) {
  FOR_LIMBS(i) {
    limb change = (a->limb[i] ^ b->limb[i]) & mask;
    a->limb[i] ^= change, b->limb[i] ^= change;
  }
  set_weight(a, MAX(a->weight, b->weight)), set_weight(b, a->weight);
}

/* The low FP_BITS bits of little-endian words, as they are. With FP_MONTGOMERY, the element is
 * that number over a constant of the layout: good for projective points, and nothing else. */
FP_STEP void fp_unpack(fp r, const limb words[FP_WORDS]) {
  limbs_unpack(r->limb, words);
  set_weight(r, 0);
}

/* The inverse of fp_unpack, below p, from any weight. */
OUTLINE void fp_pack(limb words[FP_WORDS], const fp a) {
  fp carried;
  fp_copy(carried, a), fp_carry(carried);
  limbs_pack(words, carried->limb);
}

/* The element that the low FP_BITS bits of words name, with weight 0. */
OUTLINE void fp_from_words(fp r, const limb words[FP_WORDS]) {
  fp_unpack(r, words);
#if FP_MONTGOMERY
  fp factor;
  FOR_LIMBS(i) factor->limb[i] = splat(FP_ONE_SQUARED[i]);
  set_weight(factor, 0);
  fp_mul(r, r, factor), fp_carry(r);
#endif
}

/* The same number in every lane. */
LOCAL void fp_load(fp r, const uint64_t number[FP_WORDS]) {
#if FP_WAYS == 1
  fp_from_words(r, number);
#else
  limb words[FP_WORDS];
  FOR_WORDS(i) words[i] = splat(number[i]);
  fp_from_words(r, words);
#endif
}

/* The inverse of fp_from_words, below p, from an operand. */
LOCAL void fp_to_words(limb words[FP_WORDS], const fp a) {
  fp plain;
  if (FP_MONTGOMERY) {
    FOR_WORDS(i) words[i] = splat(!i);
    fp_unpack(plain, words), fp_mul(plain, plain, a);
  }
  fp_pack(words, FP_MONTGOMERY ? plain : a);
}

/* A mask of the lanes in which two numbers are the same. */
LOCAL limb words_equal(const limb a[FP_WORDS], const limb b[FP_WORDS]) {
  limb any = {0};
  FOR_WORDS(i) any |= a[i] ^ b[i];
  return ~limb_mask((any | (0 - any)) >> 63);
}

/* A mask of the lanes in which a is 0, from any weight. */
LOCAL limb fp_zero_lanes(const fp a) {
  limb words[FP_WORDS];
  fp_pack(words, a);
  return words_equal(words, (const limb[FP_WORDS]){0});
}

/* From operands to an operand, in any layout. */
OUTLINE void fp_times(fp r, const fp a, const fp b) { fp_mul(r, a, b), fp_ready(r, 1); }
