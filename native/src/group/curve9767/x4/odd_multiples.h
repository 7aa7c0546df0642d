/* The tables of a verification: P, 3P, ..., 15P of two points, with four inversions. Each vector
 * holds two multiples of both points, and the comments name those multiples. */
#pragma once
#include "points.h"

/* Sets `sum` to p + step and `doubled` to 2 step, with one inversion. */
LOCAL void add_and_double(affine *sum, affine *doubled, const affine *p, const affine *step) {
  affine slots[2];
  fe slope;
  fe_sub(&slots[0].y, &p->u, &step->u); /* bound 9768 */
  fe_copy(&slots[1].y, &step->y);
  invert_slots(slots, 2);
  fe_sub(&slope, &p->y, &step->y); /* bound 9768 */
  fe_mul(&slope, &slope, &slots[0].u);
  follow_slope(sum, p, step, &slope);
  tangent_rise(&slope, &step->u);
  fe_mul(&slope, &slope, &slots[1].u);
  follow_slope(doubled, step, step, &slope);
}

void X4(build_odd_multiples)(comb_entry table[X4_TABLE_ENTRIES]) {
  affine rows[4], step, mixed;
  const coefficients *u[] = {&table[0].u, &table[1].u, &table[0].u, &table[1].u};
  const coefficients *y[] = {&table[0].y, &table[1].y, &table[0].y, &table[1].y};
  fe_load_lanes(&rows[0].u, u, REDUCED), fe_load_lanes(&rows[0].y, y, REDUCED);
  affine_copy(&step, &rows[0]);
  affine_add(&step, &step);                             /* 2, 2 */
  AFFINE_MERGE(&mixed, &rows[0], &step, 0, 1, 6, 7);    /* 1, 2 */
  affine_add(&mixed, &step);                            /* 3, 4 */
  AFFINE_MERGE(&rows[0], &rows[0], &mixed, 0, 1, 4, 5); /* 1, 3 */
  AFFINE_MERGE(&mixed, &mixed, &mixed, 2, 3, 2, 3);     /* 4, 4 */
  add_and_double(&rows[1], &step, &rows[0], &mixed);    /* 5, 7 and 8, 8 */
  affine_add_each(rows + 2, rows, &step, 0, 2);         /* 9, 11 and 13, 15 */
  KEEP_LOOP for (size_t i = 0; i < 4; i++) store_entries(table + WAYS * i, &rows[i], WAYS);
}
