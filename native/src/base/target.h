/* What the target is. CMakeLists.txt asks this file too. */
#pragma once

/* 1 where only the small build may be used. The hosts' code takes tens of kilobytes of stack, and
 * trusts a 64-bit product to be constant-time. */
#if defined(__wasm__)
#define BARE_METAL 0
#elif !__STDC_HOSTED__ || (defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M')
#define BARE_METAL 1
#elif defined(__unix__) || defined(__APPLE__) || defined(_WIN32) || defined(__HAIKU__) ||          \
    defined(__Fuchsia__)
#define BARE_METAL 0
#else
#define BARE_METAL 1
#endif

/* 0 where a 32-bit product is known to be a loop in libgcc, or to end early on a small factor. */
#if __SIZEOF_INT__ < 4 ||                                                                          \
    (defined(__riscv) && !defined(__riscv_mul) && !defined(__riscv_zmmul)) ||                      \
    (defined(__arm__) && __ARM_ARCH < 5)
#define STEADY_MULTIPLIER 0
#else
#define STEADY_MULTIPLIER 1
#endif
