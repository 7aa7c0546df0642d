/* Random bytes will do for the toy, so this gives only the length of `mask`'s output. */
#pragma once
#include "../calls.h"

LOCAL size_t toy_length(size_t data[MAX_DATA], uint32_t option, size_t any) {
  (void)option;
  return data[1] >= 16 ? data[1] - 16 : any;
}

static const sampler toy_samples = {.output_length = toy_length};
