/* The processor's mode in which no instruction's time depends on its operands, where a process can
 * set one: DIT on arm64, and a value of MXCSR on some of Intel's. SECURITY.md says what is left. */
#pragma once
#include "compiler.h"

/* The small build has no writable global in which to keep what the processor supports. */
#if !SMALL_CORE &&                                                                                 \
    (defined(__x86_64__) || (defined(__aarch64__) && (defined(__linux__) || defined(__APPLE__))))
#define HAS_TIMING_MODE 1

typedef enum { TIMING_UNKNOWN, TIMING_NO_MODE, TIMING_MODE, TIMING_MODE_WITH_SB } timing_support;

/* Asking is slow, so the answer is kept. runtime/timing_support.h defines both. */
extern __attribute__((visibility("hidden"))) timing_support c9767_timing_support;
__attribute__((visibility("hidden"))) timing_support c9767_find_timing_support(void);

INLINE timing_support timing_support_known(void) {
  timing_support known = __atomic_load_n(&c9767_timing_support, __ATOMIC_RELAXED);
  return known ? known : c9767_find_timing_support();
}
#else
#define HAS_TIMING_MODE 0
#endif

/* What timing_mode_leave must put back. */
typedef struct {
  bool changed;
  uint32_t mxcsr;
} timing_mode;

/* Sets the mode for this thread. The barriers keep secrets from being used ahead of it. */
INLINE timing_mode timing_mode_enter(void) {
  timing_mode before = {0};
#if HAS_TIMING_MODE
  const timing_support support = timing_support_known();
  if (support == TIMING_NO_MODE) return before;
#ifdef __x86_64__
  enum { EVERY_EXCEPTION_MASKED_AND_FLAGGED = 0x1fbf };
  before = (timing_mode){true, __builtin_ia32_stmxcsr()};
  __builtin_ia32_ldmxcsr(EVERY_EXCEPTION_MASKED_AND_FLAGGED);
  __builtin_ia32_lfence();
#else
  /* By their numbers, since an assembler for Armv8.0 knows neither DIT nor SB. */
  uint64_t dit;
  __asm__ volatile("mrs %0, s3_3_c4_c2_5" : "=r"(dit));
  if (dit) return before;
  before.changed = true;
  __asm__ volatile(".inst 0xd503415f" ::: "memory"); /* msr dit, #1 */
  if (support == TIMING_MODE_WITH_SB)
    __asm__ volatile(".inst 0xd50330ff" ::: "memory");
  else
    __asm__ volatile("dsb nsh\nisb" ::: "memory");
#endif
#endif
  return before;
}

INLINE void timing_mode_leave(timing_mode before) {
  if (!before.changed) return;
#if HAS_TIMING_MODE && defined(__x86_64__)
  __builtin_ia32_lfence();
  __builtin_ia32_ldmxcsr(before.mxcsr);
#elif HAS_TIMING_MODE
  __asm__ volatile(".inst 0xd503405f" ::: "memory"); /* msr dit, #0 */
#endif
}
