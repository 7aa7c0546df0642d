/* Four elements as words, in which points pass between layouts and lie in tables. */
#pragma once
#include "field.h"

typedef struct {
  uint64_t word[FP_WORDS][4];
} ALIASED packed;

/* The widest piece that any layout's unit can move at once. */
#if FP_WAYS == 1 && (defined(__wasm_simd128__) || defined(__SSE2__) || defined(__ARM_NEON))
typedef uint64_t packed_piece __attribute__((vector_size(16)));
#else
typedef limb packed_piece;
#endif

/* Entry `index` of a table, by reading them all. */
INLINE void packed_select(packed *r, const packed *table, int count, uint32_t index) {
  enum { STEPS = sizeof(packed) / sizeof(packed_piece) };
  packed_piece chosen[STEPS] = {0}, part;
  KEEP_LOOP for (int entry = 0; entry < count; entry++) {
    const limb mask = limb_mask((splat(index ^ (uint32_t)entry) - 1) >> 63);
    UNROLL for (int i = 0; i < STEPS; i++) {
      copy_bytes(&part, (const uint8_t *)&table[entry] + i * sizeof part, sizeof part);
      chosen[i] |= part & mask;
    }
  }
  copy_bytes(r, chosen, sizeof *r);
}

#if FP_WAYS == 1
FP_RARE_STEP void packed_get(fp r, const packed *from, int place) {
  limb words[FP_WORDS];
  FOR_WORDS(i) words[i] = from->word[i][place];
  fp_unpack(r, words);
}

LOCAL void packed_set(packed *to, int place, const fp a) {
  limb words[FP_WORDS];
  fp_pack(words, a);
  FOR_WORDS(i) to->word[i][place] = words[i];
}
#endif
