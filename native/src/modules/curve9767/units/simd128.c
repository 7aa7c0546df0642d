/* Single calls on WebAssembly SIMD and NEON. */
#include "../generated/curve9767.h"
#if defined(__wasm_simd128__) || defined(__aarch64__)

#define UNIT simd128
#define LANES simd128_lanes
#define WAYS 1
#include "../../../simd/simd128.h"

#include "../../../field/gf9767/kernel_128.h"

#include "../handlers.h"

#include "../../../runtime/unit.h"

#endif
