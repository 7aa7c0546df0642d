/* Batches on WebAssembly SIMD and NEON. */
#include "../generated/curve9767.h"
#if defined(__wasm_simd128__) || defined(__aarch64__)

/* A batch spends its time in the kernel, so the rest is compiled for a small download. */
#ifdef __wasm__
#pragma clang attribute push(__attribute__((minsize)), apply_to = function)
#endif

#define UNIT simd128_lanes
#define WAYS 4
#define BREAK_EVEN 4
#define BREAK_EVEN_VERIFYING 5
#include "../../../simd/simd128.h"

#include "../../../field/gf9767/kernel_lanes.h"

#include "../handlers.h"

#include "../../../runtime/unit.h"

#ifdef __wasm__
#pragma clang attribute pop
#endif

#endif
