/* What a module's firmware.c includes first. */
#pragma once
#if defined(__ARM_FP) && defined(__arm__) && !defined(__clang__)
#pragma GCC target("general-regs-only") /* no other register is wiped */
#endif

#define SMALL_CORE 1

/* An empty definition selects it too, and 0 does not. */
#if defined(CURVE9767_COMPACT) && (0 - CURVE9767_COMPACT - 1) != -1
#define COMPACT_BUILD 1
#else
#define COMPACT_BUILD 0
#endif

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && !defined(CURVE9767_PORTABLE)
#define THUMB_KERNELS 1
#else
#define THUMB_KERNELS 0
#endif

#if THUMB_KERNELS && defined(__ARM_FEATURE_DSP) && !COMPACT_BUILD
#define DSP_KERNELS 1
#define BACKEND_NAME "armv7em"
#else
#define DSP_KERNELS 0
#define BACKEND_NAME (THUMB_KERNELS ? "armv6m" : "portable")
#endif

/* Newlib's memcpy and memset take 308 bytes. GCC uses these names for its own calls too. */
#if THUMB_KERNELS && COMPACT_BUILD && !defined(__clang__)
void *memcpy(void *, const void *, __SIZE_TYPE__) __asm__("c9767_compact_memcpy");
void *memset(void *, int, __SIZE_TYPE__) __asm__("c9767_compact_memset");
#endif

/* Where r9 is the base of a program's data, an interrupt's handler may read it at any moment. No
 * routine may then borrow it, as those of SHA-256 and of the cipher do. */
#if defined(__PIC__) || defined(__ARM_RWPI) || defined(CURVE9767_KEEP_R9)
#define KEEPS_R9 1
#else
#define KEEPS_R9 0
#endif
#define THUMB_SYMMETRIC (THUMB_KERNELS && !KEEPS_R9 && !COMPACT_BUILD)
