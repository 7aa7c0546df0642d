/* Reads the terms of a comb product from its table. Term i goes to lane i % 4 of vector i / 4. */
#pragma once
#include "../../../simd/transpose.h"
#include "points.h"

enum {
  SLOTS = sizeof(vec) / sizeof(uint32_t),
  ENTRY_PAIRS = sizeof(comb_entry) / sizeof(coefficient_pair),
};

INLINE word load_word(const uint32_t values[4 * TERM_VECTORS], size_t vector_index) {
  word loaded;
  copy_bytes(&loaded, values + WAYS * vector_index, sizeof loaded);
  return loaded;
}

/* Sets pairs[m] to coefficient pair m of the entry that each slot indexes, or to 0 if that entry
 * is in another comb. Every entry of the comb is read: SLOTS of them are transposed, and then one
 * permutation serves all the slots. */
INLINE void scan_comb(vec pairs[ENTRY_PAIRS], const comb_table *table, size_t comb, vec indices) {
  typedef uint32_t slots __attribute__((vector_size(sizeof(vec))));
  enum { GROUPS = COMB_ENTRIES / SLOTS };
  vec masks[GROUPS];
  UNROLL for (size_t group = 0; group < GROUPS; group++) {
    masks[group] = (vec)((slots)indices / SLOTS == (uint32_t)(comb * GROUPS + group));
    pin(masks[group]);
  }
  KEEP_LOOP for (size_t block = 0; block < ENTRY_PAIRS / 4; block++) {
    vec found[4] = {};
    UNROLL for (size_t group = 0; group < GROUPS; group++) {
      const comb_entry *entries[SLOTS];
      vec x[4];
      UNROLL for (size_t i = 0; i < SLOTS; i++) entries[i] = &table->entry[comb][SLOTS * group + i];
      UNROLL for (size_t j = 0; j < 4; j++) x[j] = load_quads(entries + j, block);
      transpose_quads(x);
      UNROLL for (size_t j = 0; j < 4; j++) {
        found[j] |= permute_slots(x[j], indices) & masks[group];
        pin(found[j]);
      }
    }
    UNROLL for (size_t j = 0; j < 4; j++) pairs[4 * block + j] = found[j];
  }
}

/* The terms of a comb span two vectors, and it shares one of them with a neighbour. */
OUTLINE void look_up_terms(affine points[TERM_VECTORS], const comb_table *table,
                           const column_terms *terms) {
  KEEP_LOOP for (size_t comb = 0; comb < COMBS; comb++) {
    const size_t first = comb * COMB_SPACING / WAYS;
    affine *low = &points[first], *high = low + 1, found;
    vec pairs[ENTRY_PAIRS];
    scan_comb(pairs, table, comb,
              arrange_slots(load_word(terms->index, first), load_word(terms->index, first + 1)));
    raw_from_slots(&found.u.raw, &high->u.raw, pairs);
    raw_from_slots(&found.y.raw, &high->y.raw, pairs + PADDED / 2);
    fe_bounded(&found.u, REDUCED), fe_bounded(&found.y, REDUCED);
    fe_bounded(&high->u, REDUCED), fe_bounded(&high->y, REDUCED);
    if (comb % 2) AFFINE_MERGE(&found, low, &found, 0, 1, 6, 7);
    affine_copy(low, &found);
  }
}

OUTLINE void look_up_terms_vartime(affine points[TERM_VECTORS], const comb_table *table,
                                   const column_terms *terms) {
  KEEP_LOOP for (size_t i = 0; i < TERM_VECTORS; i++) {
    const coefficients *u[WAYS], *y[WAYS];
    UNROLL FOR_WAYS(lane) {
      const comb_entry *entry = (const comb_entry *)table + terms->index[WAYS * i + lane];
      u[lane] = &entry->u, y[lane] = &entry->y;
    }
    fe_load_lanes(&points[i].u, u, REDUCED), fe_load_lanes(&points[i].y, y, REDUCED);
  }
}
