/* What a probe does with SHA-256, and with ChaCha20-Poly1305 in a unit that has it. */
#pragma once
#include "sha256.h"

enum { ITEM_BYTES = 320 };

INLINE void exercise(uint8_t items[WAYS][ITEM_BYTES]) {
  const strings each = EACH(items);
  sha256 hash;
  sha256_start(&hash, 0);
  sha256_update(&hash, &each, 40);
  sha256_finish(&hash, &each, SHA256_BYTES);
#if defined(ROW_WAYS) && !PROBES_LANES
  const source text = source_of(items, ITEM_BYTES - AEAD_TAG_BYTES, 0),
               aad = source_of(items, 5, 0);
  const call c = {.output = {items[0], 0}, .output_length = ITEM_BYTES};
  aead_seal(&c, &(aead_message){items[0], items[0] + 32, &aad, &text, 0, 0, text.length});
#endif
}

#include "../../../wasm/probe/probe.h"
