/* What the core asks of gcc and clang beyond standard C. Hosts build it as C23. It uses only what
 * C11 has too, since firmware is built by the older compilers of chip makers and of Debian.
 *
 * A function whose time depends on the values that it is given ends in `_vartime`, and is given
 * only public ones. Any other's depends on lengths, counts, options and constants alone. */
#pragma once
#include "target.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "curve9767 supports little-endian targets only"
#endif
#if !STEADY_MULTIPLIER
#error "curve9767 needs a constant-time 32-bit multiplier. On RISC-V, that is the M extension."
#endif
#ifndef __OPTIMIZE__
#error "curve9767 needs -O1 or higher: the stack that it wipes is sized for optimised frames"
#endif

/* The WebAssembly module for engines without SIMD sets this to 1. It is a fallback that every page
 * downloads, so it gives up speed for size. */
#ifndef SMALL_DOWNLOAD
#define SMALL_DOWNLOAD 0
#endif

#if SMALL_DOWNLOAD || (COMPACT_BUILD && THUMB_KERNELS)
#define INLINE static __attribute__((unused))
#else
#define INLINE static inline __attribute__((always_inline, unused))
#endif
#define OUTLINE static __attribute__((noinline, unused))
#define LOCAL static __attribute__((unused))
#ifdef __wasm__ /* a function that calls its small steps, to keep the download short */
#define COMPACT OUTLINE __attribute__((minsize))
#else
#define COMPACT OUTLINE
#endif
#define ALIASED __attribute__((may_alias))

/* Firmware sets this to 1. Its code is compact, and never relies on vectors or unaligned access. */
#ifndef SMALL_CORE
#define SMALL_CORE 0
#endif
/* Firmware sets this to 1 under CURVE9767_COMPACT, which trades cycles for flash. */
#ifndef COMPACT_BUILD
#define COMPACT_BUILD 0
#endif
/* Firmware sets these to 1 on a Cortex-M, where it has assembly for the field, and for SHA-256 and
 * the cipher. */
#ifndef THUMB_KERNELS
#define THUMB_KERNELS 0
#define THUMB_SYMMETRIC 0
#endif
#if BARE_METAL && !SMALL_CORE
#error "This file is for hosts. native/generated/sources.cmake lists those for bare metal."
#endif

#if SMALL_CORE /* a part of several formulas */
#define STEP OUTLINE
#else
#define STEP INLINE
#endif

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define ALWAYS_UNROLL _Pragma("clang loop unroll(full)")
#else
#define ALWAYS_UNROLL _Pragma("GCC unroll 64")
#endif

#if SMALL_CORE || SMALL_DOWNLOAD
#define UNROLL
#else
#define UNROLL ALWAYS_UNROLL
#endif

#if defined(__clang__) && !SMALL_CORE
#define KEEP_LOOP _Pragma("clang loop unroll(disable)")
#else
#define KEEP_LOOP
#endif

/* For a short loop that is off the hot paths, and in WebAssembly not worth its download. */
#ifdef __wasm__
#define UNROLL_IF_NATIVE KEEP_LOOP
#else
#define UNROLL_IF_NATIVE UNROLL
#endif

/* Marks values that must go through memory in WebAssembly. Node 20's V8 does every load first, and
 * spills the results, unless a store is in the way. */
#ifdef __wasm__
#define staged volatile
#else
#define staged
#endif

#define copy_bytes __builtin_memcpy
#define zero_bytes(to, size) __builtin_memset(to, 0, size)
#ifdef __riscv /* where the built-in calls libgcc */
#define swap_bytes(x) ((x) << 24 | ((x) & 0xff00) << 8 | ((x) >> 8 & 0xff00) | (x) >> 24)
#else
#define swap_bytes __builtin_bswap32
#endif
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Checked builds assert every stated bound. The test harness supplies the handler. */
#ifdef C9767_CHECKED
_Noreturn void c9767_check_failed(const char *condition, const char *file, int line);
#define CHECK(condition)                                                                           \
  ((condition) ? (void)0 : c9767_check_failed(#condition, __FILE__, __LINE__))
#define IF_CHECKED(...) __VA_ARGS__
#else
#define CHECK(condition) ((void)0)
#define IF_CHECKED(...)
#endif
