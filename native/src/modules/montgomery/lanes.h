/* The function of RFC 7748, with one ladder in each lane. */
#pragma once
#include "../../field/prime/powers.h"
#include "../../group/montgomery/ladder.h"
#include "../../runtime/handler.h"
#include "clamp.h"

enum { BREAK_EVEN = WAYS == 8 ? 3 : 4 };

HANDLER(multiply) {
  _Static_assert(!FP_MONTGOMERY, "the words of an element are its value");
  const size_t count = MIN(c->count, WAYS);
  limb words[FP_WORDS] = {0}, scalars[FP_WORDS] = {0};
  number k, u;
  fp x;
  rungs r;
  uint32_t valid = 0;
  KEEP_LOOP for (size_t w = 0; w < count; w++) {
    clamp(k, IN(multiply, secretKey) + w * c->ARG(multiply, secretKey).stride);
    number_from_bytes(u, IN(multiply, peer) + w * c->ARG(multiply, peer).stride);
    FOR_WORDS(i) words[i][w] = u[i], scalars[i][w] = k[i];
  }
  fp_unpack(x, words);
  ladder_in_sequence(&r, scalars, x);
  fp_ready(r.x2, 1), fp_ready(r.z2, 1);
  fp_invert(x, r.z2);
  fp_shift_in(x, x, 0, r.x2);
  fp_pack(words, x);
  KEEP_LOOP for (size_t w = 0; w < count; w++) {
    FOR_WORDS(i) u[i] = words[i][w];
    copy_bytes(OUT + w * c->output.stride, u, FP_BYTES);
    valid |= (~bytes_are_zero((const uint8_t *)u, FP_BYTES) & 1) << w;
  }
  return valid;
}
