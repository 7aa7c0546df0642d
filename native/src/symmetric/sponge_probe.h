/* Passes a probe's items through Keccak. */
#pragma once
#include "sponge.h"

INLINE void exercise_sponge(strings items, size_t size) {
  sponge hash;
  sponge_reset(&hash);
  sponge_absorb(&hash, items, size);
  shake_finish(&hash, items, size);
}
