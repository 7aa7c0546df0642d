/* Lets one file use instructions that the rest of the build may not, with no compiler flag. */
#pragma once
#include <immintrin.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef __clang__
#define BEGIN_TARGET_LIST(list)                                                                    \
  PRAGMA(clang attribute push(__attribute__((target(list))), apply_to = function))
#define END_TARGET PRAGMA(clang attribute pop)
#else
#define BEGIN_TARGET_LIST(list) PRAGMA(GCC target(list))
#define END_TARGET
#endif

/* Each of these has its test in cpu.h. */
#define BEGIN_AVX2 BEGIN_TARGET_LIST("avx2,bmi,bmi2")
#define BEGIN_AVX512 BEGIN_TARGET_LIST("avx2,bmi,bmi2,avx512f,avx512bw,avx512vl,avx512vnni")
#define BEGIN_IFMA BEGIN_TARGET_LIST("avx2,bmi,bmi2,avx512f,avx512vl,avx512ifma")
