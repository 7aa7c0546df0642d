/* The handlers of toy.ts. A unit includes its generated header first. */
#pragma once
#include "../../native/src/runtime/handler.h"

/* The second data, less its first 16 bytes, masked with the key and with the sum of the first. */
HANDLER(mask) {
  if (DATA(mask, text)->length != c->output_length + 16) return 0;
  uint8_t sum = 0;
  for (size_t at = 0; at < DATA(mask, summands)->length; at++)
    sum += *source_read(DATA(mask, summands), 0, at, 1);
  for (size_t done = 0, step; done < c->output_length; done += step) {
    step = MIN(c->output_length - done, SOURCE_PIECE);
    const uint8_t *from = source_read(DATA(mask, text), 0, 16 + done, step);
    uint8_t *to = get_output_chunk(c, done);
    for (size_t i = 0; i < step; i++) to[i] = from[i] ^ IN(mask, key)[(done + i) % 32] ^ sum;
    flush_output(c, done, step);
  }
  return ALL_VALID;
}

/* Reverses its input, by way of the stack. Each PLANTED_ macro adds one fault. */
HANDLER(reverse) {
  volatile uint8_t held[PLANTED_DEPTH ? 8192 : 256];
  for (size_t i = 0; i < 32; i++) held[i] = IN(reverse, bytes)[31 - i];
  if (PLANTED_BRANCH && held[0] & 1) __asm__ volatile("nop");
  for (size_t i = 0; i < 32; i++) OUT[i] = held[i];
  if (PLANTED_OVERRUN && held[1] > 200) OUT[64] = 0;
  return ALL_VALID;
}
