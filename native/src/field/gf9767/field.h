/* The field contract: all that the algorithms may do with elements.
 *
 * An `fe` is one element for each way, as 19 signed coefficients. A kernel, included before this
 * file, supplies what hooks.h lists. A result may be the
 * same object as an operand.
 *
 * In a checked build each element carries a bound on the size of its coefficients. Bounds follow
 * from the operations alone, never from the values, so one run of a formula proves it for every
 * input.
 *
 * A formula notes "size N" beside a step whose result has coefficients from -N to N. A reduced
 * element has size 4884, and a sum or difference of k of them has k times that. */
#pragma once
#include "hooks.h"

typedef struct {
  raw raw;
  IF_CHECKED(int32_t bound;)
} fe;

/* Where a kernel's products are inlined, so is everything else. Elsewhere that would only add code,
 * and happens just in the few functions that are marked HOT. Checked builds compile faster without.
 */
#if defined(C9767_CHECKED)
#define FIELD OUTLINE
#elif defined(INLINE_FIELD)
#define FIELD INLINE
#else
#define FIELD LOCAL
#endif
#if COMPACT_BUILD
#define HOT OUTLINE
#else
#define HOT OUTLINE __attribute__((flatten))
#endif

/* HOT, for a function whose time goes into products. Beside those of lanes or of plain C, a call
 * costs too little to be worth a longer download. */
#if SMALL_DOWNLOAD || (defined(__wasm__) && WAYS > 1)
#define FORMULA OUTLINE
#else
#define FORMULA HOT
#endif

/* Records the bound of a new value, and checks that 16 bits hold it and that the kernel kept it. */
INLINE void fe_bounded(fe *r, int32_t bound) {
#ifdef C9767_CHECKED
  CHECK(bound <= INT16_MAX);
  r->bound = bound;
  FOR_WAYS(w)
    for (size_t i = 0; i < PADDED; i++) {
      int16_t c = (int16_t)(*raw_pair(&r->raw, w, i / 2) >> i % 2 * 16);
      CHECK(i < DEGREE ? -bound <= c && c <= bound : c == 0);
    }
#else
  (void)r, (void)bound;
#endif
}

#ifdef C9767_CHECKED
#define BOUND(a) ((a)->bound)
#else
#define BOUND(a) 0
#endif

/* Asserts a stated bound and assumes no better from here on, which makes it a loop invariant. */
INLINE void fe_within(fe *a, int32_t bound) {
  CHECK(a->bound <= bound);
  fe_bounded(a, bound);
}

FIELD void fe_zero(fe *r) {
  r->raw = (raw){0};
  fe_bounded(r, 0);
}

/* An assignment, in the kernel's own moves. Hot code uses it, as a compiler may call memcpy. */
FIELD void fe_copy(fe *r, const fe *a) {
  raw_copy(&r->raw, &a->raw);
  fe_bounded(r, BOUND(a));
}

/* The same reduced element in every way. */
FIELD void fe_load(fe *r, const coefficients *from) {
  raw_load(&r->raw, from);
  fe_bounded(r, REDUCED);
}

/* Each way's element from, and to, its own coefficients. */
OUTLINE void fe_set(fe *r, const coefficients from[WAYS], int32_t bound) {
  r->raw = (raw){0};
  FOR_WAYS(w)
    for (size_t m = 0; m < PADDED / 2; m++) {
      *raw_pair(&r->raw, w, m) = ((const coefficient_pair *)&from[w])[m];
    }
  fe_bounded(r, bound);
}

OUTLINE void fe_get(coefficients to[WAYS], const fe *a) {
  FOR_WAYS(w)
    for (size_t m = 0; m < PADDED / 2; m++) {
      ((coefficient_pair *)&to[w])[m] = *raw_pair(&a->raw, w, m);
    }
}

/* Sums are not reduced: their bounds add up. */
FIELD void fe_add(fe *r, const fe *a, const fe *b) {
  int32_t bound = BOUND(a) + BOUND(b);
  raw_add(&r->raw, &a->raw, &b->raw);
  fe_bounded(r, bound);
}

FIELD void fe_sub(fe *r, const fe *a, const fe *b) {
  int32_t bound = BOUND(a) + BOUND(b);
  raw_sub(&r->raw, &a->raw, &b->raw);
  fe_bounded(r, bound);
}

FIELD void fe_negate_if(fe *r, const fe *a, word mask) {
  raw_negate_if(&r->raw, &a->raw, mask);
  fe_bounded(r, BOUND(a));
}

/* The same element, at most 5461 in size from 15228, 6617 from 26151, and otherwise 7772. */
FIELD void fe_shrink(fe *r, const fe *a) {
  raw_shrink(&r->raw, &a->raw);
  fe_bounded(r, shrunk_bound(BOUND(a)));
}

/* k a, for FRACTION(k). The coefficients are the unique ones from -4883 to 4883. */
FIELD void fe_scale(fe *r, const fe *a, uint32_t fraction) {
  raw_scale(&r->raw, &a->raw, fraction);
  fe_bounded(r, REDUCED);
}

FIELD void fe_scale_each(fe *r, const fe *a, const multipliers *by) {
  raw_scale_each(&r->raw, &a->raw, by);
  fe_bounded(r, REDUCED);
}

/* Products are reduced. They need A B <= 4.93e7 for operand bounds A and B: 7027 squared, or
 * REDUCED times 10112. The larger comes first: a kernel may hold 2a and 4b in 16 bits. */
INLINE void fe_check_product(int64_t a, int64_t b, int64_t minus) {
  CHECK(a <= OPERAND_LIMIT && b <= OPERAND_LIMIT / 2);
  CHECK(PRODUCT_TERMS * a * b + R * minus <= SUM_LIMIT);
  (void)a, (void)b, (void)minus;
}

/* Products that follow each other go faster if they have the same `b`. */
FIELD void fe_mul(fe *r, const fe *a, const fe *b) {
  fe_check_product(BOUND(a), BOUND(b), 0);
  raw_mul(&r->raw, &a->raw, &b->raw);
  fe_bounded(r, REDUCED);
}

FIELD void fe_sqr(fe *r, const fe *a) {
  fe_check_product(BOUND(a), BOUND(a), 0);
  raw_sqr(&r->raw, &a->raw);
  fe_bounded(r, REDUCED);
}

/* a b - c, in one reduction. */
FIELD void fe_mul_sub(fe *r, const fe *a, const fe *b, const fe *c) {
  fe_check_product(BOUND(a), BOUND(b), BOUND(c));
  raw_mul_sub(&r->raw, &a->raw, &b->raw, &c->raw);
  fe_bounded(r, REDUCED);
}

/* Products whose result, or whose `k`, lies in GF(p). A kernel may have shortcuts for them. */
FIELD void fe_mul_to_subfield(fe *r, const fe *a, const fe *b) {
  fe_check_product(BOUND(a), BOUND(b), 0);
  raw_mul_to_subfield(&r->raw, &a->raw, &b->raw);
  fe_bounded(r, REDUCED);
  IF_CHECKED(FOR_WAYS(w) for (size_t m = 0; m < PADDED / 2; m++)
                 CHECK(*raw_pair(&r->raw, w, m) >> (m ? 0 : 16) == 0);)
}

FIELD void fe_mul_by_subfield(fe *r, const fe *k, const fe *a) {
  CHECK(k->bound <= REDUCED);
  fe_check_product(BOUND(k), BOUND(a), 0);
  raw_mul_by_subfield(&r->raw, &k->raw, &a->raw);
  fe_bounded(r, REDUCED);
}

/* Replaces r by a where the mask is set. */
FIELD void fe_take(fe *r, const fe *a, word mask) {
  raw_take(&r->raw, &a->raw, mask);
  fe_bounded(r, MAX(BOUND(r), BOUND(a)));
}

/* fe_take for an r that is still zero where the mask is set, as in a table scan. */
FIELD void fe_gather(fe *r, const fe *a, word mask) {
  raw_gather(&r->raw, &a->raw, mask);
  fe_bounded(r, MAX(BOUND(r), BOUND(a)));
}

/* Below p, zero has one form. */
FIELD word fe_is_zero(const fe *a) {
  CHECK(a->bound < P);
  return raw_is_zero(&a->raw);
}

/* The constant k z^i, for 0 <= k < p, as an initialiser of `coefficients`. */
#define MONOMIAL(k, i) {{[i] = ((k) * R + P / 2) % P - P / 2}}

FIELD void fe_one(fe *r) {
  static const coefficients ONE = MONOMIAL(1, 0);
  fe_load(r, &ONE);
}
