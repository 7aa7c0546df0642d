/* ML-KEM on AVX2. */
#include "../generated/mlkem.h"
#ifdef __x86_64__
#include "../../../runtime/x86_target.h"
BEGIN_AVX2

#define UNIT avx2
#define VEC_BITS 256
#define HASH_LANES 4
#define PERMUTE_LANES IN_MODULE(avx2_permute)
#define HAS_FASTER_SCALAR_KECCAK 1
#include "../../../simd/x86.h"

#include "../../../lattice/kernel_vector.h"

#include "../handlers.h"

#include "../../../runtime/unit.h"

END_TARGET
#endif
