/* Reading a fuzzer's input, which is taken to go on in zeros. */
#pragma once
#include "../support/native/program.h"

static const uint8_t *input;
static size_t input_left;

LOCAL uint8_t next_byte(void) { return input_left ? input_left--, *input++ : 0; }

LOCAL void next_bytes(uint8_t *to, size_t size) {
  while (size--) *to++ = next_byte();
}

static void fuzz(void);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  input = bytes, input_left = size;
  random_state = next_byte();
  fuzz();
  return 0;
}
