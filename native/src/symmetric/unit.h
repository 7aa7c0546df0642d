/* One compilation of a protocol's HANDLERS, for UNIT_AVX512, UNIT_AVX2, UNIT_SIMD128 or
 * UNIT_PORTABLE. With UNIT_LANES, each lane hashes an item of its own. Otherwise the lanes hold the
 * blocks of one item's ChaCha20. Each compiles to nothing on a target that it is not for. */
#if UNIT_AVX512 && defined(__x86_64__)
#include "../runtime/x86_target.h"
BEGIN_AVX512
#define ROW_WAYS 16
#elif UNIT_AVX2 && defined(__x86_64__)
#include "../runtime/x86_target.h"
BEGIN_AVX2
#define ROW_WAYS 8
#elif UNIT_SIMD128 && (defined(__wasm_simd128__) || defined(__aarch64__))
#define ROW_WAYS 4
#elif UNIT_PORTABLE && !defined(__wasm_simd128__)
#define ROW_WAYS 1
#endif

#ifdef ROW_WAYS
#if UNIT_LANES
#define WAYS ROW_WAYS
#else
#define WAYS 1
#endif

/* Rows of 8 take more, for aead_paired.h. */
#define SYMMETRIC_STACK (2048 + (WAYS > 1 ? 640 : ROW_WAYS == 8 ? 528 : 384) * ROW_WAYS)

#include HANDLERS

#include "../runtime/unit.h"

#if UNIT_AVX512 || UNIT_AVX2
END_TARGET
#endif
#endif
