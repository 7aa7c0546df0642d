/* The WebAssembly self-test: Keccak, and the cipher on more than one batch of blocks. */
#pragma once
#include "../../symmetric/sponge_probe.h"
#include "handlers.h"

enum { ITEM_BYTES = 320 };

INLINE void exercise(uint8_t items[WAYS][ITEM_BYTES]) {
  uint8_t input[ITEM_BYTES];
  exercise_sponge(EACH(items), KEY_BYTES);
  copy_bytes(input, items[0], ITEM_BYTES);
  call c = {.output = {items[0], 0}, .output_length = ITEM_BYTES};
  c.ARG(encrypt, key).first = input;
  c.ARG(encrypt, nonce).first = input + KEY_BYTES;
  c.ARG(encrypt, aad) = source_of(input, 5, 0);
  c.ARG(encrypt, plaintext) = source_of(input, ITEM_BYTES - OVERHEAD_BYTES, 0);
  handle_encrypt(&c);
}

#include "../../../../wasm/probe/probe.h"
