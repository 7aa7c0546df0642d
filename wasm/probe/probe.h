/* A probe is a short, fixed computation through one unit's own functions. wasm/link.ts
 * compiles it behind the unit, with a family's header, which defines ITEM_BYTES and `exercise`. Its
 * result depends on neither the kernel nor the number of ways. PROBES_LANES is 1 for a unit of
 * lanes, which may lack some functions, and for the plain C that gives its answer. */
#pragma once

/* Enough to give each lane an input of its own. */
enum { PROBE_ITEMS = 4 };
_Static_assert(PROBE_ITEMS % WAYS == 0, "whole steps");

COMPACT uint64_t probe(void) {
  uint64_t digest = 0;
  uint32_t noise = 0;
  for (uint8_t first = 0; first < PROBE_ITEMS; first += WAYS) {
    uint8_t items[WAYS][ITEM_BYTES];
    for (size_t i = 0; i < sizeof items; i++) {
      ((uint8_t *)items)[i] = (uint8_t)((noise = noise * 1664525 + 1013904223) >> 24);
    }
    exercise(items);
    /* The factor is odd, so any one wrong byte changes the digest. */
    for (size_t i = 0; i < sizeof items; i++) digest = digest * 1000003 + ((uint8_t *)items)[i];
  }
  return digest;
}

uint64_t PROBE_NAME(void) { return probe(); }
