/* The replay window of datagrams (section 11.4 of the specification). Their numbers are public.
 *
 * `next` is one past the highest number accepted, or 0. Bit n % WINDOW_BITS of `window` is set if n
 * was accepted, for each of the WINDOW_BITS numbers n below the highest. */
#pragma once
#include "generated/noise.h"

enum { WINDOW_BITS = 8 * WINDOW_BYTES };

LOCAL size_t get_window_index(uint32_t number) { return number % WINDOW_BITS / 8; }

/* Returns true if `number` is a replay, is below the window, or is the reserved last nonce. */
LOCAL bool is_number_rejected(const uint8_t window[WINDOW_BYTES], uint64_t next, uint64_t number) {
  if (number >= next) return number == UINT64_MAX;
  const uint64_t distance = next - 1 - number;
  return !distance || distance > WINDOW_BITS ||
         window[get_window_index((uint32_t)number)] >> number % 8 & 1;
}

/* Records a `number` that is not rejected, if the mask `valid` is set. Returns the new `next`. */
LOCAL uint64_t record_number(uint8_t window[WINDOW_BYTES], uint64_t next, uint64_t number,
                             uint32_t valid) {
  if (number < next) {
    window[get_window_index((uint32_t)number)] |= (uint8_t)(1U << number % 8 & valid);
    return next;
  }
  const uint64_t skipped = number - next;
  uint32_t remaining = (uint32_t)MIN(skipped, WINDOW_BITS);
  while (remaining) {
    const uint32_t first = (uint32_t)number - remaining;
    const uint32_t bit_count = MIN(8 - first % 8, remaining);
    window[get_window_index(first)] &= (uint8_t)~(((1U << bit_count) - 1) << first % 8 & valid);
    remaining -= bit_count;
  }
  if (next && skipped < WINDOW_BITS) {
    const uint32_t highest = (uint32_t)next - 1;
    window[get_window_index(highest)] |= (uint8_t)(1U << highest % 8 & valid);
  }
  return next + ((skipped + 1) & (uint64_t)(int32_t)valid);
}
