/* ML-KEM on AVX-512, with AVX2's kernel. Its rotations and ternary logic speed up Keccak. */
#include "../generated/mlkem.h"
#ifdef __x86_64__
#include "../../../runtime/x86_target.h"
BEGIN_AVX512

#define UNIT avx512
#define VEC_BITS 256
#define HASH_LANES 4
#define PERMUTE_LANES IN_MODULE(avx512_permute)
#define HAS_FASTER_SCALAR_KECCAK 0
#include "../../../simd/x86.h"

#include "../../../lattice/kernel_vector.h"

#include "../handlers.h"

#include "../../../runtime/unit.h"

END_TARGET
#endif
