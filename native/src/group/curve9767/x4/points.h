/* Moves of four affine points: between lanes, and to memory. */
#pragma once
#include "../../../field/gf9767/lane_moves.h"
#include "../affine.h"
#include "interface.h"

#define AFFINE_MERGE(r, p, q, ...)                                                                 \
  do {                                                                                             \
    FE_MERGE(&(r)->u, &(p)->u, &(q)->u, __VA_ARGS__);                                              \
    FE_MERGE(&(r)->y, &(p)->y, &(q)->y, __VA_ARGS__);                                              \
  } while (0)

/* Stores the first `count` lanes. */
INLINE void store_entries(comb_entry *entries, const affine *p, size_t count) {
  coefficients *u[WAYS] = {}, *y[WAYS] = {};
  UNROLL for (size_t lane = 0; lane < count; lane++) {
    u[lane] = &entries[lane].u, y[lane] = &entries[lane].y;
  }
  fe_store_lanes(u, &p->u), fe_store_lanes(y, &p->y);
}
