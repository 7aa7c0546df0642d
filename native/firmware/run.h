/* The runtime of the small build. Each public function calls its handler directly, so the linker
 * drops whatever a program does not use. A module's firmware.c includes this after its handlers.
 * The STACK_ figures are the manifest's `firmwareStack`, in multiples of 16.
 * test/c-api/secrets.test.ts checks them. */
#pragma once
#include "../src/runtime/items.h"
#include "wipe.h"

/* The figures are for GCC 12.2 on ARMv6-M, with no flags but toolchain.ts's. Other builds have
 * other frames, so they wipe deeper, and deeper still with less assembly or less care for size.
 * The compact build has other frames too. test/c-api/cores.test.ts tries such builds. */
#if !THUMB_KERNELS
enum { STACK_MARGIN = 192 * sizeof(void *) };
#elif defined(C9767_OWN_FLAGS) && __GNUC__ == 12 && __GNUC_MINOR__ == 2 && defined(__ARM_ARCH_6M__)
enum { STACK_MARGIN = COMPACT_BUILD ? 128 : 0 };
#elif defined(__OPTIMIZE_SIZE__) && (THUMB_SYMMETRIC || COMPACT_BUILD)
enum { STACK_MARGIN = 384 };
#elif defined(__OPTIMIZE_SIZE__)
enum { STACK_MARGIN = 576 };
#else
enum { STACK_MARGIN = 1536 };
#endif

/* A module whose calls all have one item defines SINGLE_CALLS, and is spared the code for more. */
#ifdef SINGLE_CALLS
enum { WAYS_OF_CALLS = 0 };
#else
enum { WAYS_OF_CALLS = 1 };
#endif

/* What a batch adds. */
enum { STACK_OF_STEPS = 128 };

/* What the C API takes outside an operation, to seal or check keys or to compare bytes. */
enum { STACK_SHALLOW = 192 };

/* Runs the items one by one, then wipes the `stack` bytes that the handler may have used. */
OUTLINE void run_and_wipe(handler *handle, const call *c, size_t cleared, size_t stack) {
  if (c->count && THUMB_KERNELS) run_items(handle, c, WAYS_OF_CALLS, cleared);
  if (c->count && !THUMB_KERNELS) run_deeper(handle, c, WAYS_OF_CALLS, cleared);
  if (stack) c9767_wipe_stack(stack + STACK_MARGIN + (c->count > 1 ? STACK_OF_STEPS : 0));
}

#define RUN(name, c)                                                                               \
  run_and_wipe(handle_##name, c, IS_LONG_##name ? 0 : (c)->output_length, STACK_##name)

#define CHECK_BACKEND(count) CURVE9767_OK
#define WIPE_SHALLOW() c9767_wipe_stack(STACK_SHALLOW + STACK_MARGIN)
