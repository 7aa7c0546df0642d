/* Runs a handler on all the items of a call. */
#pragma once
#include "../base/secret.h"
#include "call.h"

/* Reports on the first `count` items, and clears `length` bytes of output of each invalid one. */
OUTLINE void report_items(const call *c, uint32_t valid, size_t count, size_t length) {
  for (size_t w = 0; w < count; w++, valid >>= 1) {
    c->valid.first[w * c->valid.stride] = valid & 1;
    if (length)
      bytes_keep_if(c->output.first + w * c->output.stride, length, mask_of_bit(valid & 1));
  }
}

OUTLINE void run_in_steps(handler *handle, const call *whole, size_t lane_count, size_t cleared) {
  for (call c = *whole; c.count; advance_call(&c, MIN(c.count, lane_count))) {
    report_items(&c, handle(&c), MIN(c.count, lane_count), cleared);
  }
}

/* `lane_count` is 0 for a handler that takes all the items, and returns the first one's validity.
 * The runtime clears `cleared` bytes of an invalid item's output. */
INLINE void run_items(handler *handle, const call *c, size_t lane_count, size_t cleared) {
  if (lane_count && c->count > lane_count) {
    run_in_steps(handle, c, lane_count, cleared);
  } else {
    report_items(c, handle(c), lane_count ? c->count : 1, cleared);
  }
}

/* A wipe in C cannot wipe its own frame, so this one lies there first, and holds no secret. */
OUTLINE void run_deeper(handler *handle, const call *c, size_t lane_count, size_t cleared) {
  void *gap[8];
  run_items(handle, c, lane_count, cleared);
  __asm__ volatile("" : : "r"(gap));
}
