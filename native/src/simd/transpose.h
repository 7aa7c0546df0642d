/* A transposition for any vector header that supplies zip32_low and zip32_high. */
#pragma once
#include "../base/compiler.h"

/* Transposes the 4 by 4 words in each 16 bytes. */
INLINE void transpose_quads(vec x[4]) {
  const vec a = zip32_low(x[0], x[2]), b = zip32_high(x[0], x[2]);
  const vec c = zip32_low(x[1], x[3]), d = zip32_high(x[1], x[3]);
  x[0] = zip32_low(a, c), x[1] = zip32_high(a, c), x[2] = zip32_low(b, d), x[3] = zip32_high(b, d);
}
