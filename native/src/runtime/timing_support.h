/* Asks whether this CPU has the mode of base/timing_mode.h. Part of choice.c. */
#pragma once
#include "../base/timing_mode.h"
#if HAS_TIMING_MODE

#if defined(__x86_64__)
#include <cpuid.h>

/* Any of Intel's that does not report MCDT_NO. Some of those are too old to need the mode. */
INLINE timing_support timing_support_here(void) {
  enum { MCDT_NO = 1 << 5 };
  uint32_t last = 0, b = 0, c = 0, d = 0;
  __get_cpuid(0, &last, &b, &c, &d);
  if (b != signature_INTEL_ebx) return TIMING_NO_MODE;
  if (!__get_cpuid_count(7, 0, &last, &b, &c, &d) || last < 2) return TIMING_MODE;
  __get_cpuid_count(7, 2, &last, &b, &c, &d);
  return d & MCDT_NO ? TIMING_NO_MODE : TIMING_MODE;
}

#elif defined(__APPLE__)
/* <sys/sysctl.h> declares this, but needs BSD's types, which strict C may hide. */
int sysctlbyname(const char *name, void *value, size_t *size, void *new_value, size_t new_size);

INLINE bool system_reports(const char *name) {
  int value = 0;
  size_t size = sizeof value;
  return !sysctlbyname(name, &value, &size, NULL, 0) && value;
}

INLINE timing_support timing_support_here(void) {
  if (!system_reports("hw.optional.arm.FEAT_DIT")) return TIMING_NO_MODE;
  return system_reports("hw.optional.arm.FEAT_SB") ? TIMING_MODE_WITH_SB : TIMING_MODE;
}

#else
#include <sys/auxv.h>

INLINE timing_support timing_support_here(void) {
  enum { DIT = 1 << 24, SB = 1 << 29 }; /* old headers lack HWCAP_DIT and HWCAP_SB */
  const unsigned long reported = getauxval(AT_HWCAP);
  if (!(reported & DIT)) return TIMING_NO_MODE;
  return reported & SB ? TIMING_MODE_WITH_SB : TIMING_MODE;
}
#endif

timing_support c9767_timing_support;

timing_support c9767_find_timing_support(void) {
  const timing_support found = timing_support_here();
  __atomic_store_n(&c9767_timing_support, found, __ATOMIC_RELAXED);
  return found;
}
#endif
