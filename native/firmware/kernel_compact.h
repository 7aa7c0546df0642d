/* The hooks of gf9767/hooks.h for the compact build on a Cortex-M: loops in C, and the routines of
 * native/asm/armv6m/compact.S. */
#pragma once
#define POWER_MULTIPLIERS
#include "../src/base/ways.h"
#include "../src/field/gf9767/params.h"

/* The product widens each coefficient to 32 bits first. */
enum { OPERAND_LIMIT = INT16_MAX };

typedef coefficients raw;
typedef uint32_t ALIASED coefficient_pair;

/* These declare and use `offset`, in bytes, which Thumb's addressing modes take without a shift. */
#define FOR_OFFSETS(type)                                                                          \
  for (int offset = sizeof(raw) - sizeof(type); offset >= 0; offset -= (int)sizeof(type))
#define COEFFICIENT(element) (*(int16_t *)((const char *)(element) + offset))
#define PAIR(element) (*(coefficient_pair *)((const char *)(element) + offset))

INLINE coefficient_pair *raw_pair(const raw *a, __attribute__((unused)) size_t way, size_t m) {
  return (coefficient_pair *)a + m;
}

OUTLINE void raw_take(raw *r, const raw *a, word mask) {
  FOR_OFFSETS(coefficient_pair) PAIR(r) ^= (PAIR(r) ^ PAIR(a)) & mask;
}
INLINE void raw_gather(raw *r, const raw *a, word mask) { raw_take(r, a, mask); }

/* `opaque` keeps the loop from becoming a call of memcpy, which copies single bytes. */
OUTLINE void raw_copy(raw *r, const raw *a) {
  FOR_OFFSETS(coefficient_pair) PAIR(r) = opaque(PAIR(a));
}
INLINE void raw_load(raw *r, const coefficients *from) { raw_copy(r, from); }

OUTLINE void raw_negate_if(raw *r, const raw *a, word mask) {
  FOR_OFFSETS(int16_t) { COEFFICIENT(r) = (int16_t)((COEFFICIENT(a) ^ mask) - mask); }
}

OUTLINE word raw_is_zero(const raw *a) {
  uint32_t any = 0;
  FOR_OFFSETS(coefficient_pair) any |= PAIR(a);
  return word_is_zero(any);
}

void c9767_compact_add(raw *r, const raw *a, const raw *b);
void c9767_compact_sub(raw *r, const raw *a, const raw *b);
void c9767_compact_scale(raw *r, const raw *a, uint32_t doubled_fraction);
void c9767_compact_scale_each(raw *r, const raw *a, uint32_t doubled_ratio);
void c9767_compact_square(raw *r, const raw *a);
/* These two compute a square if `a` and `b` are the same object. */
void c9767_compact_product(raw *r, const raw *a, const raw *b);
void c9767_compact_product_minus(raw *r, const raw *a, const raw *b, const raw *minus);

INLINE void raw_add(raw *r, const raw *a, const raw *b) { c9767_compact_add(r, a, b); }
INLINE void raw_sub(raw *r, const raw *a, const raw *b) { c9767_compact_sub(r, a, b); }

INLINE void raw_scale(raw *r, const raw *a, uint32_t fraction) {
  c9767_compact_scale(r, a, 2 * fraction);
}
INLINE void raw_shrink(raw *r, const raw *a) { raw_scale(r, a, FRACTION(1)); }
INLINE void raw_scale_each(raw *r, const raw *a, const multipliers *by) {
  c9767_compact_scale_each(r, a, by->doubled_ratio);
}

INLINE void raw_sqr(raw *r, const raw *a) { c9767_compact_square(r, a); }
INLINE void raw_mul(raw *r, const raw *a, const raw *b) { c9767_compact_product(r, a, b); }
INLINE void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus) {
  c9767_compact_product_minus(r, a, b, minus);
}

/* libgcc's 64-bit product branches on a carry, and a Cortex-M3's ends early on small factors. */
#define limb_product c9767_wide_product
uint64_t c9767_wide_product(uint32_t a, uint32_t b);

/* It has its own round constants, packed into 24 bytes. */
void c9767_compact_keccak(void *state);
#define PERMUTATION(state, iota) ((void)(iota), c9767_compact_keccak(state))
