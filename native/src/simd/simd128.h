/* The 128-bit instruction set of this target. */
#pragma once
#ifdef __wasm_simd128__
#include "wasm.h"
#else
#include "neon.h"
#endif
