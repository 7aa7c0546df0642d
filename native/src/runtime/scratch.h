/* Scratch memory for public values: the call's own if it is larger, and otherwise the stack. */
#pragma once
#include "call.h"

/* As much as keeps a batch of the C API within CURVE9767_BATCH_STACK_BYTES. */
enum { STACK_SCRATCH_BYTES = 32 * 1024 };

typedef void scratch_function(const call *c, span scratch);

OUTLINE void run_on_stack_scratch(scratch_function *work, const call *c) {
  _Alignas(8) uint8_t scratch[STACK_SCRATCH_BYTES];
  work(c, (span){scratch, sizeof scratch});
}

INLINE void run_with_scratch(scratch_function *work, const call *c) {
  if (c->scratch.length > STACK_SCRATCH_BYTES) {
    work(c, c->scratch);
  } else {
    run_on_stack_scratch(work, c);
  }
}
