/* The coefficient-wise half of hooks.h, for any layout of VECS vectors. */
#pragma once
#include "../../base/ways.h"
#include "params.h"

typedef struct {
  vec v[VECS];
} raw;

typedef uint32_t ALIASED coefficient_pair;

#define FOR_VECS(i) UNROLL for (int i = 0; i < VECS; i++)
#define PAIR(low, high) ((uint32_t)(uint16_t)(low) | (uint32_t)(uint16_t)(high) << 16)
#define constant16(x) constant32(PAIR(x, x))

/* A layout whose lanes are wider than 32 bits defines these two, and raw_is_zero. */
#ifndef PAIRS_PER_LANE
#define PAIRS_PER_LANE 1
#if WAYS == 1
#define mask_vector splat32
#else
#define mask_vector(mask) ((vec)(mask))
#endif
#endif

/* Coefficients 2m and 2m + 1 of one way. */
INLINE coefficient_pair *raw_pair(const raw *a, size_t way, size_t m) {
  return (coefficient_pair *)a + (m / PAIRS_PER_LANE * WAYS + way) * PAIRS_PER_LANE +
         m % PAIRS_PER_LANE;
}

INLINE void raw_copy(raw *r, const raw *a) {
  FOR_VECS(i) r->v[i] = a->v[i];
}

INLINE void raw_add(raw *r, const raw *a, const raw *b) {
  FOR_VECS(i) r->v[i] = add16(a->v[i], b->v[i]);
}

INLINE void raw_sub(raw *r, const raw *a, const raw *b) {
  FOR_VECS(i) r->v[i] = sub16(a->v[i], b->v[i]);
}

INLINE void raw_negate_if(raw *r, const raw *a, word mask) {
  vec flip = mask_vector(mask);
  FOR_VECS(i) r->v[i] = sub16(a->v[i] ^ flip, flip);
}

INLINE void raw_shrink(raw *r, const raw *a) {
  vec three = constant16(3), p = constant16(P);
  FOR_VECS(i) r->v[i] = sub16(a->v[i], mul16(mul16_q15(a->v[i], three), p));
}

/* The sum is 2^16 k x / p mod 2^16, to within 1, and neighbouring residues are 6.7 apart. */
INLINE vec scale_vector(vec x, vec high, vec low) {
  return mul16_q15(halve16(add16(mul16(x, high), mul16_q15(x, low))), constant16(P));
}

INLINE void raw_scale(raw *r, const raw *a, uint32_t fraction) {
  vec high = splat32((fraction >> 15) * 0x10001), low = splat32((fraction & 0x7fff) * 0x10001);
  FOR_VECS(i) r->v[i] = scale_vector(a->v[i], high, low);
}

INLINE void raw_load(raw *r, const coefficients *from);

INLINE void raw_scale_each(raw *r, const raw *a, const multipliers *by) {
  raw high, low;
  raw_load(&high, &by->high);
  raw_load(&low, &by->low);
  FOR_VECS(i) r->v[i] = scale_vector(a->v[i], high.v[i], low.v[i]);
}

INLINE void raw_take(raw *r, const raw *a, word mask) {
  vec take = mask_vector(mask);
  FOR_VECS(i) r->v[i] ^= (r->v[i] ^ a->v[i]) & take;
}

INLINE void raw_gather(raw *r, const raw *a, word mask) {
  vec take = mask_vector(mask);
  FOR_VECS(i) r->v[i] |= a->v[i] & take;
}

#if PAIRS_PER_LANE == 1
INLINE word raw_is_zero(const raw *a) {
  vec any = a->v[0];
  FOR_VECS(i) any |= a->v[i];
#if WAYS == 1
  uint64_t parts[sizeof any / 8], all = 0;
  copy_bytes(parts, &any, sizeof any);
  UNROLL for (size_t i = 0; i < sizeof any / 8; i++) all |= parts[i];
  return word_is_zero((uint32_t)(all | all >> 32));
#else
  return word_is_zero((word)any);
#endif
}
#endif
