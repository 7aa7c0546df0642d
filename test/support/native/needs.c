/* Prints a line for each of ENTRIES, with the CPU features that are checked before it runs. */
#include "../../../native/src/runtime/cpu.h"
#include "../../../native/src/runtime/module.h"
#include "program.h"

/* The type of a prime field's loops depends on its curve, but each begins with its needs. */
LOCAL uint32_t needs_of_loops(const void *loops) { return *(const uint32_t *)loops; }

LOCAL uint32_t needs_of_unit(const void *u) {
  uint32_t needs = ~0u;
  const backend *b;
  for (size_t i = 0; (b = c9767_get_backend(i)); i++) {
    if (b->single == u || b->lanes == u) needs &= b->required_features;
  }
  EXPECT(~needs);
  return needs;
}

#define DECLARE(kind, name) extern const uint32_t name;
ENTRIES(DECLARE)

static void print_features(uint32_t features) {
#define PRINT_FEATURE(name, ...) printf("%s", features &HAS(name) ? #name " " : "");
  CPU_FEATURES(PRINT_FEATURE)
  puts("");
}

MAIN {
#define PRINT_ENTRY(kind, name) print_features(needs_of_##kind(&name));
  ENTRIES(PRINT_ENTRY)
  return 0;
}
