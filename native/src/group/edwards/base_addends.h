/* The odd multiples of the base point, for Straus's method. */
#pragma once
#include "comb_table.h"
#include "sums_vartime.h"

/* A table for each piece of a scalar, which the includer defines: BASE_PIECES of PIECE_BITS bits,
 * each with 2^BASE_BITS addends. They are built at first use. */
LOCAL const packed *base_addends(int piece) {
  static _Alignas(64) packed addends[BASE_PIECES << BASE_BITS];
  static once state;
  _Static_assert(BASE_PIECES << BASE_BITS <= COMBS * COMB_ENTRIES, "normalise_addends takes them");
  if (once_begin(&state)) {
    edwards base;
    edwards_base(&base);
    for (int i = 0; i < BASE_PIECES; i++) {
      for (int bit = 0; i && bit < PIECE_BITS; bit++) edwards_double(&base);
      odd_addends(addends + (i << BASE_BITS), 1 << BASE_BITS, base);
    }
    normalise_addends(addends, BASE_PIECES << BASE_BITS);
    once_end(&state);
  }
  return addends + (piece << BASE_BITS);
}
