/* One compilation of a curve, whose two generated headers were included before this file.
 *
 *   UNIT_PORTABLE    the handlers, and the loops over 64-bit products, or 32 in WebAssembly
 *   UNIT_ADX         the loops over mulx/adx assembly, with AVX2 for the lookups of P-256
 *   UNIT_AVX2        the loops over four products at a time
 *   UNIT_AVX2_LANES  four exchanges
 *   UNIT_IFMA        the same loops, with AVX-512 IFMA
 *   UNIT_IFMA_LANES  eight exchanges
 *   UNIT_IFMA_WIDE   the decoding of eight Ed25519 points
 *
 * Each compiles to nothing on a target that it is not for. */
#include "../../field/prime/has_adx.h"
#include "../../runtime/cpu.h"

#if UNIT_PORTABLE
#define FP_WAYS 1
#if defined(__SIZEOF_INT128__) && !defined(__wasm__) && !defined(C9767_NARROW_PRODUCTS)
#define FP_MULTIPLIER 64
#if FAMILY_HAMBURG
#define FP_SATURATED /* field/prime/special.h */
#define FP_PLAIN_C
#endif
#else
#define FP_MULTIPLIER 32
#endif
#define LOOPS portable_loops
#define LOOPS_NEED 0
#include "loops_unit.h"

#define UNIT portable
#if !FAMILY_HAMBURG /* which hashes at every call; a checksum is worth no unrolled code */
#define COMPACT_KECCAK 1
#endif
#include "../../symmetric/shake_handler.h"
#if FAMILY_MONTGOMERY
#include "../montgomery/handlers.h"
#elif FAMILY_HAMBURG
#include "../hamburg/handlers.h"
#elif FAMILY_EDWARDS
#include "../ed25519/handlers.h"
#else
#include "../weierstrass/handlers.h"
#endif
#include "../../runtime/unit.h"

#elif UNIT_ADX && HAS_ADX_ASSEMBLY
#define FP_WAYS 1
#define FP_MULTIPLIER 64
#define FP_SATURATED
#define LOOPS adx_loops
#if FAMILY_NIST /* whose table lookups use AVX2 */
#include "../../runtime/x86_target.h"
BEGIN_AVX2
#define LOOPS_NEED (NEEDS_ADX | NEEDS_AVX2)
#include "loops_unit.h"
END_TARGET
#else
#define LOOPS_NEED NEEDS_ADX
#include "loops_unit.h"
#endif

#elif !UNIT_ADX && defined(__x86_64__)
#include "../../runtime/x86_target.h"
#if UNIT_AVX2 || UNIT_AVX2_LANES
BEGIN_AVX2
#define FP_WAYS 4
#define FP_MULTIPLIER 32
#define LOOPS avx2_loops
#define LOOPS_NEED NEEDS_AVX2
#define UNIT avx2_lanes
#else
BEGIN_IFMA
#if UNIT_IFMA
#define FP_WAYS 4
#else
#define FP_WAYS 8
#endif
#define FP_MULTIPLIER 52
#define LOOPS ifma_loops
#define LOOPS_NEED NEEDS_IFMA
#define UNIT ifma_lanes
#endif

#if UNIT_AVX2 || UNIT_IFMA
#include "loops_unit.h"
#elif UNIT_IFMA_WIDE
#include "../ed25519/decode.h"
#include "loops.h"
const loops IN_MODULE(ifma_wide_loops) = {.needs = LOOPS_NEED, .decode_many = decode_vartime};
#else
#define WAYS FP_WAYS
#if FAMILY_MONTGOMERY
#include "../montgomery/lanes.h"
#else
#include "../weierstrass/exchange.h"
#endif

#include "../../runtime/unit.h"
#endif
END_TARGET
#endif
