/* ML-KEM on WebAssembly SIMD and NEON. */
#include "../generated/mlkem.h"
#if defined(__wasm_simd128__) || defined(__aarch64__)

#define UNIT simd128
#define HASH_LANES 2
#define PERMUTE_LANES IN_MODULE(simd128_permute)
#ifndef __wasm__ /* where a second permutation is not worth its download */
#define HAS_FASTER_SCALAR_KECCAK 1
#endif
#include "../../../simd/simd128.h"

#include "../../../lattice/kernel_vector.h"

#include "../handlers.h"

#include "../../../runtime/unit.h"

#endif
