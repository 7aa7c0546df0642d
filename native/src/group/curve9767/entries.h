/* Points between the ways and memory, where each has a place of its own. */
#pragma once
#include "comb.h"

typedef comb_entry *entry_places[WAYS];

#if WAYS == 1
INLINE void entries_gather(affine *r, const entry_places from, bool with_y) {
  fe_load(&r->u, &from[0]->u);
  if (with_y) fe_load(&r->y, &from[0]->y);
}

INLINE void entries_scatter(const entry_places to, const affine *p) {
  fe_get(&to[0]->u, &p->u), fe_get(&to[0]->y, &p->y);
}
#else
#include "../../simd/transpose.h"

#define AFFINE_VECTOR(p, m) ((m) < VECS ? (p)->u.raw.v : (p)->y.raw.v)[(m) % VECS]

OUTLINE void entries_gather(affine *__restrict r, const entry_places from, bool with_y) {
  UNROLL for (int i = 0; i < 2 * VECS / 4; i++) {
    vec x[4];
    if (4 * i >= VECS && !with_y) break;
    UNROLL for (int j = 0; j < 4; j++) x[j] = load_quads(from + j, i);
    transpose_quads(x);
    UNROLL for (int j = 0; j < 4; j++) AFFINE_VECTOR(r, 4 * i + j) = x[j];
  }
  fe_bounded(&r->u, REDUCED);
  if (with_y) fe_bounded(&r->y, REDUCED);
}

OUTLINE void entries_scatter(comb_entry *const *__restrict to, const affine *__restrict p) {
  UNROLL for (int i = 0; i < 2 * VECS / 4; i++) {
    vec x[4];
    UNROLL for (int j = 0; j < 4; j++) x[j] = AFFINE_VECTOR(p, 4 * i + j);
    transpose_quads(x);
    UNROLL for (int j = 0; j < 4; j++) store_quads(to + j, i, x[j]);
  }
}
#endif
