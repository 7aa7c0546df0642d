/* An integer of the field's size, as little-endian words. */
#pragma once
#include "field.h"

typedef uint64_t number[FP_WORDS];

INLINE void number_from_bytes(number r, const uint8_t bytes[FP_BYTES]) {
  r[FP_WORDS - 1] = 0;
  copy_bytes(r, bytes, FP_BYTES);
}
