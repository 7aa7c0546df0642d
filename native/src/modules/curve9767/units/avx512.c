/* Single calls on AVX-512 with VNNI. */
#include "../generated/curve9767.h"
#ifdef __x86_64__
#include "../../../runtime/x86_target.h"
BEGIN_AVX512

#define UNIT avx512
#define LANES avx512_lanes
#if !SMALL_CORE /* which a test defines, to check the firmware's formulas on this kernel */
#define X4(name) c9767_avx512_x4_##name
#endif
#define VEC_BITS 512
#define WAYS 1
#include "../../../simd/x86.h"

#include "../../../field/gf9767/kernel_512.h"

#include "../handlers.h"

#include "../../../runtime/unit.h"

END_TARGET
#endif
