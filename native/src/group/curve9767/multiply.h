/* Multiplying any point by a secret scalar, with a signed window. */
#pragma once
#include "order.h"
#include "randomise.h"
#include "table.h"
#ifdef X4
#include "ladder.h"
#endif

#ifndef WINDOW
#define WINDOW 5
#endif
enum { WINDOW_ENTRIES = 1 << (WINDOW - 1), WINDOW_DIGITS = (ORDER_BITS + WINDOW - 1) / WINDOW };

/* The stack of an operation that uses a window, in elements. */
enum { WINDOW_STACK = TIGHT_STACK ? 57 : 96 };

/* One product's scalar and table. */
typedef struct {
  affine table[WINDOW_ENTRIES];
  signed_bits k;
} window_term;

LOCAL void window_prepare(window_term *term, const affine *p, const scalar k[WAYS]) {
  odd_multiples(term->table, p, 1, WINDOW - 1);
  to_signed_bits(&term->k, k, WINDOW * WINDOW_DIGITS);
}

/* The multiple for digit `place`, found by reading every entry. */
HOT void window_select(affine *r, const window_term *term, size_t place) {
  digit d = digit_at(term->k.part, WINDOW * place, 1, WINDOW);
#ifdef LOOK_UP
  raw_look_up(r, term->table, WINDOW_ENTRIES, d.index);
  fe_negate_if(&r->y, &r->y, d.negative);
#else
  affine found;
  fe_zero(&found.u), fe_zero(&found.y);
  for (uint32_t i = 0; i < WINDOW_ENTRIES; i++) {
    word hit = word_is_zero(d.index ^ i);
    fe_gather(&found.u, &term->table[i].u, hit), fe_gather(&found.y, &term->table[i].y, hit);
  }
  fe_copy(&r->u, &found.u);
  fe_negate_if(&r->y, &found.y, d.negative);
#endif
}

/* k p, for any p and k.
 *
 * Before the last addition, the digits so far make an even multiple below n/2 in size, and the next
 * is odd, so the two points differ. The last one can be a doubling or give the neutral. A neutral p
 * has a table of neutrals, and z = 0 from the first doubling on. */
OUTLINE void point_multiply_windowed(point *r, const affine *p, const scalar k[WAYS],
                                     const strings *random) {
  window_term term;
  affine entry;
  window_prepare(&term, p, k);
  window_select(&entry, &term, WINDOW_DIGITS - 1);
  point_randomised(r, &entry, random);
  for (size_t place = WINDOW_DIGITS - 1; place--;) {
    window_select(&entry, &term, place);
    point_double(r, WINDOW);
    if (place) point_add_distinct(r, &entry);
  }
  point_add(r, &entry);
}

#ifdef X4
#define point_multiply point_multiply_ladder
#else
#define point_multiply point_multiply_windowed
#endif
