/* After a call, no byte of the stack or the registers may depend on its secrets. That finds a
 * secret in any form, where a search would find only those that it knows. */
#define _GNU_SOURCE
#include "../../../native/src/base/secret.h"
#include "../constant-time/variants.h"

enum { PAINT = 0xa5 };

typedef struct {
  _Alignas(64) uint8_t stack[1 << 19], registers[1 << 16];
} stacks;

static stacks memory;
static sample *observed;
static const backend *observed_on;

/* What making the variant left in the registers is not the core's. */
static void forget_registers(void) {
  static sample blank;
  uint64_t state = random_state;
  random_state = 1;
  sample_make(&blank, 0, DETAILS[0].options[0], 1);
  sample_run(&blank, observed_on);
  random_state = state;
  memcpy(blank.external[0], blank.external[1],
         opaque(1)); /* which may leave its length in SVE's p0 */
}

/* XSAVE records which groups of registers are in use. For a group of zeros, that depends on whether
 * the thread was preempted, so the record is cleared. The registers themselves are still compared.
 */
LOCAL void clear_xsave_bitmap(void *xsave_area) {
  enum { XSTATE_BV_OFFSET = 512 };
  memset((uint8_t *)xsave_area + XSTATE_BV_OFFSET, 0, sizeof(uint64_t));
}

/* Each defines observe_call, which runs `observed` on memory.stack and fills memory.registers. */
#ifdef _WIN32
#include "residue_windows.h"
#else
#include "residue_posix.h"
#endif

/* Gives the depth of the deepest byte that differs from variant 0, or 1 for a register. */
static uint32_t residue(sample *s, const backend *b, size_t variant) {
  static stacks first;
  observed = s, observed_on = b;
  memset(&memory, PAINT, sizeof memory);
  observe_call();
  EXPECT(memory.stack[0] == PAINT);
  if (!variant) first = memory;
  if (!memcmp(&first, &memory, sizeof memory)) return 0;
  for (size_t at = 0; at < sizeof memory.stack; at++) {
    if (first.stack[at] != memory.stack[at]) return sizeof memory.stack - at;
  }
  return 1;
}

MAIN {
  prepare_observation();
  expect_independence(residue, "what is left behind, down to a depth of");
  return 0;
}
