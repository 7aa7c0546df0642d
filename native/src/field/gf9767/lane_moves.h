/* What an x4 kernel adds to field.h: moves between its four lanes, so that the independent
 * products of one formula can run together. It supplies these, under the rules of hooks.h:
 *
 *   SHUFFLE_LANES(x, y, a, b, c, d)  lanes a to d of two vectors, where y has lanes 4 to 7
 *   splat_lanes(values)              each lane's 16-bit value in every word of that lane
 *   permute_slots(x, indices)        the 32-bit slots of x, by the low bits of each index
 *   arrange_slots(first, second)     the lanes of two words, each in a slot
 *   raw_from_slots(first, second, pairs)
 *                                    the elements of those slots, from a vector for each pair of
 *                                    coefficients */
#pragma once
#include "field.h"

static void raw_load_lanes(raw *r, const coefficients *const from[WAYS]);
static void raw_swap_pairs_if(raw *r, const raw *a, word mask);

INLINE int32_t get_larger_bound(int32_t a, int32_t b) { return MAX(a, b); }

/* Sets r to the given lanes of a (0 to 3) and of b (4 to 7). r may be either of them. */
#define FE_MERGE(r, a, b, ...)                                                                     \
  do {                                                                                             \
    const int32_t merged_bound = get_larger_bound(BOUND(a), BOUND(b));                             \
    FOR_VECS(vector) {                                                                             \
      (r)->raw.v[vector] = SHUFFLE_LANES((a)->raw.v[vector], (b)->raw.v[vector], __VA_ARGS__);     \
    }                                                                                              \
    fe_bounded(r, merged_bound);                                                                   \
  } while (0)

#define FE_PERMUTE(r, a, ...) FE_MERGE(r, a, a, __VA_ARGS__)

/* Each lane's element from its own address. */
FIELD void fe_load_lanes(fe *r, const coefficients *const from[WAYS], int32_t bound) {
  raw_load_lanes(&r->raw, from);
  fe_bounded(r, bound);
}

/* Stores each lane whose address is not NULL. */
INLINE void fe_store_lanes(coefficients *const to[WAYS], const fe *a) {
  enum { GROUP_BYTES = PAIRS_PER_LANE * sizeof(coefficient_pair) };
  UNROLL FOR_WAYS(lane) FOR_VECS(k) {
    const size_t offset = (size_t)k * GROUP_BYTES;
    if (!to[lane]) continue;
    copy_bytes((uint8_t *)to[lane] + offset, raw_pair(&a->raw, lane, (size_t)k * PAIRS_PER_LANE),
               MIN(GROUP_BYTES, sizeof(coefficients) - offset));
  }
}

/* Each lane takes its neighbour's element (0 with 1, and 2 with 3) where its mask is set. */
FIELD void fe_swap_pairs_if(fe *r, const fe *a, word mask) {
  raw_swap_pairs_if(&r->raw, &a->raw, mask);
  fe_bounded(r, BOUND(a));
}

/* fe_scale, with a FRACTION for each lane. */
FIELD void fe_scale_lanes(fe *r, const fe *a, word fractions) {
  const vec high = splat_lanes(fractions >> 15), low = splat_lanes(fractions & 0x7fff);
  FOR_VECS(k) r->raw.v[k] = scale_vector(a->raw.v[k], high, low);
  fe_bounded(r, REDUCED);
}
