/* Code of the C API that reads secrets outside any operation, under the same care as one. */
#pragma once
#include "../base/timing_mode.h"
#include "public.h"

/* Scans the arguments of a call. Returns 1 if all are valid, or a bit for each item. */
typedef uint32_t pass(const call *c, uint32_t option);

/* A wipe in C may miss its own frame, so this one lies there first, and holds no secret. */
OUTLINE uint32_t run_pass_deeper(pass *scan, const call *c, uint32_t option) {
  void *gap[8];
  uint32_t all = scan(c, option);
  __asm__ volatile("" : : "r"(gap));
  return all;
}

OUTLINE uint32_t run_pass(pass *scan, const call *c, uint32_t option) {
  const timing_mode before = timing_mode_enter();
  uint32_t all = THUMB_KERNELS ? scan(c, option) : run_pass_deeper(scan, c, option);
  WIPE_SHALLOW();
  timing_mode_leave(before);
  return all;
}

OUTLINE uint32_t move_pass(const call *c, __attribute__((unused)) uint32_t option) {
  move_bytes(c->output.first, c->inputs[0].first, c->output_length);
  return 1;
}

/* memmove, after which no register and no stack frame holds the bytes. */
OUTLINE void move_secret(void *destination, const void *origin, size_t length) {
#if THUMB_KERNELS /* The wipe has no frame there, and the core has no timing mode. */
  if (length) move_bytes(destination, origin, length), WIPE_SHALLOW();
#else
  call c = make_single_call(destination, length, NULL);
  c.inputs[0] = COLUMN(origin, 0);
  if (length) run_pass(move_pass, &c, 0);
#endif
}
