/* Work on many public points at once. A back end does it in its lanes if it has any, for the code
 * in its single unit, which names the unit of lanes as LANES. Both see the same layouts. */
#pragma once
#include "codec.h"
#include "entries.h"

#define BULK_IN(unit, name) c9767_##unit##_##name
#define BULK_OF(unit, name) BULK_IN(unit, name)
#if WAYS > 1
#define BULK(name) BULK_OF(UNIT, name)
#elif defined(LANES)
#define BULK(name) BULK_OF(LANES, name)
#define BULK_ELSEWHERE
#else
#define BULK(name) name
#define BULK_LINKAGE OUTLINE
#endif
#ifndef BULK_LINKAGE
#define BULK_LINKAGE __attribute__((visibility("hidden")))
#endif

/* The address of a point other than the neutral, plus 1 for its opposite. */
typedef uintptr_t signed_entry;

INLINE comb_entry *entry_of(signed_entry p) { return (comb_entry *)(p & -(uintptr_t)2); }

typedef struct {
  signed_entry p, q;
  comb_entry *sum; /* which may be where a point of this pair or of a later one is */
  uint32_t tag;    /* the caller's */
  bool cancels;    /* whether the sum is the neutral, and so was not stored */
} pair;

enum { MOST_PAIRS = 256 };

/* Adds up each pair, with one inversion for all. `cancels` must be false at first. */
BULK_LINKAGE void BULK(add_pairs_vartime)(pair *pairs, size_t count);

/* Turns encodings, or points in full, into entries in their own places. Returns whether all were
 * valid, and leaves the neutral for one that was not. */
BULK_LINKAGE bool BULK(load_entries)(void *first, size_t stride, size_t count, bool encoded);

#ifndef BULK_ELSEWHERE
INLINE bool word_has_any(word mask) {
  uint32_t any = 0;
  FOR_WAYS(w) any |= WAY(mask, w);
  return any;
}

/* A row of pairs, and the lines through them, whose slopes are 3 rise / run. */
typedef struct {
  affine p, q;
  fe rise, run; /* size 9768 */
} pair_row;

/* Ways from `count` on repeat the last pair. */
FORMULA void pair_row_load(pair_row *row, const pair *pairs, size_t count, bool with_rise) {
  entry_places p, q;
  uint32_t signs[2][WAYS];
  FOR_WAYS(w) {
    const pair *from = &pairs[MIN(w, count - 1)];
    p[w] = entry_of(from->p), signs[0][w] = 0 - (uint32_t)(from->p & 1);
    q[w] = entry_of(from->q), signs[1][w] = 0 - (uint32_t)(from->q & 1);
  }
  entries_gather(&row->p, p, with_rise), entries_gather(&row->q, q, with_rise);
  fe_sub(&row->run, &row->p.u, &row->q.u);
  if (!with_rise) return;
  word negative[2];
  copy_bytes(negative, signs, sizeof negative);
  fe_negate_if(&row->p.y, &row->p.y, negative[0]), fe_negate_if(&row->q.y, &row->q.y, negative[1]);
  fe_sub(&row->rise, &row->p.y, &row->q.y);
}

/* Takes the tangent where two points have one u, and notes the pairs that cancel. */
COMPACT void pair_row_mend_vartime(pair_row *row, pair *pairs, size_t count) {
  fe t;
  fe_shrink(&t, &row->run);
  const word vertical = fe_is_zero(&t);
  if (!word_has_any(vertical)) return;
  fe_shrink(&t, &row->rise);
  const word cancels = vertical & ~fe_is_zero(&t);
  for (size_t w = 0; w < MIN(count, WAYS); w++) pairs[w].cancels = WAY(cancels, w);
  tangent_rise(&t, &row->p.u);
  fe_take(&row->rise, &t, vertical), fe_take(&row->run, &row->p.y, vertical);
}

BULK_LINKAGE void BULK(add_pairs_vartime)(pair *pairs, size_t count) {
  CHECK(count <= MOST_PAIRS);
  if (!count) return;
  const size_t rows = (count - 1) / WAYS + 1;
  fe runs[rows]; /* the product of those up to each row */
  pair_row row;
  bool mends = false;
  for (;; mends = true) {
    KEEP_LOOP for (size_t i = 0, at = 0; i < rows; i++, at += WAYS) {
      pair_row_load(&row, pairs + at, count - at, mends);
      if (mends) pair_row_mend_vartime(&row, pairs + at, count - at);
      if (i) fe_mul(&runs[i], &row.run, &runs[i - 1]);
      if (!i) fe_scale(&runs[0], &row.run, FRACTION(1));
    }
    if (!word_has_any(fe_is_zero(&runs[rows - 1]))) break;
  }
  fe_invert(&runs[rows - 1], &runs[rows - 1]);
  KEEP_LOOP for (size_t i = rows; i--;) {
    const size_t at = i * WAYS;
    fe *inverse = &runs[i], slope;
    entry_places sums;
    pair_row_load(&row, pairs + at, count - at, true);
    if (mends) pair_row_mend_vartime(&row, pairs + at, count - at);
    if (i) {
      fe_mul(&slope, &runs[i - 1], inverse);
      fe_mul(&runs[i - 1], &row.run, inverse);
      inverse = &slope;
    }
    fe_mul(&slope, &row.rise, inverse);
    follow_slope(&row.p, &row.p, &row.q, &slope);
    FOR_WAYS(w) sums[w] = pairs[MIN(at + w, count - 1)].sum;
    entries_scatter(sums, &row.p);
  }
}

BULK_LINKAGE bool BULK(load_entries)(void *first, size_t stride, size_t count, bool encoded) {
  bool are_all_valid = true;
  for (size_t done = 0; done < count; done += WAYS) {
    const strings bytes = strings_at((uint8_t *)first + done * stride, stride, count - done);
    entry_places places;
    affine p;
    const word valid = encoded ? affine_decode(&p, bytes) : affine_load(&p, bytes);
    FOR_WAYS(w) places[w] = (comb_entry *)bytes.way[w];
    entries_scatter(places, &p);
    KEEP_LOOP FOR_WAYS(w) if (!WAY(valid, w)) zero_bytes(places[w], sizeof(comb_entry)),
        are_all_valid = false;
  }
  return are_all_valid;
}
#endif
