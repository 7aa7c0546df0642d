/* Four Keccak states at once, for avx2.c. */
#include "../generated/mlkem.h"
#ifdef __x86_64__
#include "../../../runtime/x86_target.h"
BEGIN_AVX2

#define HASH_LANES 4
#define PERMUTE_LANES IN_MODULE(avx2_permute)
#include "keccak_lanes.h"

END_TARGET
#endif
