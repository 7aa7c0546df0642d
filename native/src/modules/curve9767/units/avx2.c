/* Single calls on AVX2. */
#include "../generated/curve9767.h"
#ifdef __x86_64__
#include "../../../runtime/x86_target.h"
BEGIN_AVX2

#define UNIT avx2
#define LANES avx2_lanes
#if !SMALL_CORE /* which a test defines, to check the firmware's formulas on this kernel */
#define X4(name) c9767_avx2_x4_##name
#endif
#define VEC_BITS 256
#define WAYS 1
#include "../../../simd/x86.h"

#include "../../../field/gf9767/kernel_256.h"

#include "../handlers.h"

#include "../../../runtime/unit.h"

END_TARGET
#endif
