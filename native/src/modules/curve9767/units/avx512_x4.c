/* The parts of a single call that run four products at a time, on AVX-512 with VNNI. */
#include "../generated/curve9767.h"
#ifdef __x86_64__
#include "../../../runtime/x86_target.h"
BEGIN_AVX512

#define X4(name) c9767_avx512_x4_##name
#define VEC_BITS 512
#define WAYS 4
#include "../../../field/gf9767/kernel_x4_512.h"

#include "../../../group/curve9767/x4/column_sums.h"
#include "../../../group/curve9767/x4/ladder_steps.h"
#include "../../../group/curve9767/x4/odd_multiples.h"

END_TARGET
#endif
