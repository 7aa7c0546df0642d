/* x86-64 features, from what CPUID and XGETBV report. arm64 has only SHA, which its system reports.
 */
#pragma once
#include "../base/compiler.h"
#ifdef __x86_64__
#include <cpuid.h>
#elif defined(__aarch64__) && defined(__linux__) && !SMALL_CORE
#include <sys/auxv.h>
#endif

typedef struct {
  uint32_t leaf1_ecx, leaf7_ebx, leaf7_ecx, xcr0;
} cpu_report;

/* name, what it is called, where it is reported, and the bits that must all be set there. */
#define CPU_FEATURES(X)                                                                            \
  X(AVX, "AVX", leaf1_ecx, 1u << 28)                                                               \
  X(YMM, "the operating system's support for AVX", xcr0, 0x06)                                     \
  X(AVX2, "AVX2", leaf7_ebx, 1u << 5)                                                              \
  X(BMI1, "BMI1", leaf7_ebx, 1u << 3)                                                              \
  X(BMI2, "BMI2", leaf7_ebx, 1u << 8)                                                              \
  X(AVX512F, "AVX-512 F", leaf7_ebx, 1u << 16)                                                     \
  X(ZMM, "the operating system's support for AVX-512", xcr0, 0xe6)                                 \
  X(AVX512DQ, "AVX-512 DQ", leaf7_ebx, 1u << 17)                                                   \
  X(AVX512BW, "AVX-512 BW", leaf7_ebx, 1u << 30)                                                   \
  X(AVX512VL, "AVX-512 VL", leaf7_ebx, 1u << 31)                                                   \
  X(AVX512VNNI, "AVX-512 VNNI", leaf7_ecx, 1u << 11)                                               \
  X(ADX, "ADX", leaf7_ebx, 1u << 19)                                                               \
  X(AVX512IFMA, "AVX-512 IFMA", leaf7_ebx, 1u << 21)                                               \
  X(SHA, "SHA", leaf7_ebx, 1u << 29)

#define CPU_FEATURE_BIT(name, ...) CPU_##name,
enum { CPU_FEATURES(CPU_FEATURE_BIT) CPU_FEATURE_COUNT };
#define HAS(name) (1u << CPU_##name)

enum {
  NEEDS_AVX2 = HAS(AVX) | HAS(YMM) | HAS(AVX2) | HAS(BMI1) | HAS(BMI2),
  /* No unit enables DQ, but gcc emits its vextracti64x2 where VL is enabled. */
  NEEDS_EVEX = NEEDS_AVX2 | HAS(AVX512F) | HAS(ZMM) | HAS(AVX512DQ) | HAS(AVX512VL),
  NEEDS_AVX512 = NEEDS_EVEX | HAS(AVX512BW) | HAS(AVX512VNNI),
  NEEDS_ADX = HAS(BMI2) | HAS(ADX),
  NEEDS_IFMA = NEEDS_EVEX | HAS(AVX512IFMA),
};

INLINE uint32_t decode_cpu_features(cpu_report report) {
#define CPU_FEATURE_TEST(name, title, field, bits)                                                 \
  | ((report.field & (bits)) == (bits) ? HAS(name) : 0)
  return 0 CPU_FEATURES(CPU_FEATURE_TEST);
}

INLINE uint32_t detect_cpu_features(void) {
  cpu_report report = {0};
#ifdef __x86_64__
  enum { OSXSAVE = 1 << 27 };
  uint32_t a, b, d;
  __get_cpuid(1, &a, &b, &report.leaf1_ecx, &d);
  __get_cpuid_count(7, 0, &a, &report.leaf7_ebx, &report.leaf7_ecx, &d);
  if (report.leaf1_ecx & OSXSAVE) __asm__ volatile("xgetbv" : "=a"(report.xcr0), "=d"(d) : "c"(0));
#elif defined(__aarch64__) && defined(__APPLE__)
  return HAS(SHA);
#elif defined(__aarch64__) && defined(__linux__) && !SMALL_CORE
  enum { SHA2 = 1 << 6 };
  if (getauxval(AT_HWCAP) & SHA2) return HAS(SHA);
#endif
  return decode_cpu_features(report);
}

/* What the first of these features is called, or NULL if there is none. */
INLINE const char *get_first_feature_name(uint32_t features) {
#define CPU_FEATURE_TITLE(name, title, ...) title,
  static const char *const TITLES[] = {CPU_FEATURES(CPU_FEATURE_TITLE)};
  return features ? TITLES[__builtin_ctz(features)] : NULL;
}
