/* Two Keccak states at once, for simd128.c. */
#include "../generated/mlkem.h"
#if defined(__wasm_simd128__) || defined(__aarch64__)

#define HASH_LANES 2
#define PERMUTE_LANES IN_MODULE(simd128_permute)
#include "keccak_lanes.h"

#endif
