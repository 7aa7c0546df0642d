/* Defines the loops named LOOPS, over the kernel that unit.h chose. */
#pragma once
#include "loops.h"

#define HAS_LADDER (FAMILY_MONTGOMERY || FAMILY_HAMBURG)
#define HAS_COMB (!UNIT_ADX && !ONLY_BASE_WINDOWS)
#define IS_WEIERSTRASS (FAMILY_WEIERSTRASS || FAMILY_NIST)
/* On P-384 and P-521, the portable Jacobian formulas are faster than complete ones in AVX2. */
#define HAS_WINDOW (IS_WEIERSTRASS && !(FAMILY_NIST && UNIT_AVX2 && FP_BITS > 256))

#if FAMILY_MONTGOMERY && FP_BITS == 255 && defined(__wasm_simd128__)
#include "../../group/montgomery/ladder_twins.h"

static void ladder(packed *out, const uint64_t *k, const uint64_t *u) {
  ladder_in_twins(out, k, u);
}
#elif HAS_LADDER && FP_WAYS == 1
#include "../../group/montgomery/ladder.h"

static void ladder(packed *out, const uint64_t *k, const uint64_t *u) {
  fp start;
  rungs r;
  fp_load(start, u);
  ladder_in_sequence(&r, k, start);
  packed_set(out, 0, r.x2), packed_set(out, 1, r.z2);
  packed_set(out, 2, r.x3), packed_set(out, 3, r.z3);
}
#elif HAS_LADDER
#include "../../group/montgomery/ladder_quad.h"

static void ladder(packed *out, const uint64_t *k, const uint64_t *u) {
  fp start;
  fp_load(start, u);
  ladder_in_quads(out, k, start);
}
#endif

#if HAS_COMB
#if IS_WEIERSTRASS
#include "../../group/weierstrass/comb.h"
#else
#include "../../group/edwards/comb.h"
#endif

static void comb(packed *out, const void *table, const void *k) { comb_multiply(out, table, k); }
#endif

#if HAS_SUMS
#include "../../group/edwards/sums_vartime.h"
#endif
#if FAMILY_HAMBURG
#include "../hamburg/loops.h"
#elif FAMILY_EDWARDS
#include "../ed25519/loops.h"
#endif

#if HAS_WINDOW
#include "../../group/weierstrass/multiply.h"

static void window(packed *point, const uint64_t *k) { window_multiply(point, k); }
#endif

#if HAS_BASE_WINDOWS && !HAS_COMB
#include "../../group/weierstrass/base_windows.h"
#define OWN_MEMBERS .multiply_base = multiply_base
#elif !HAS_SUMS
#define OWN_MEMBERS
#endif

const loops IN_MODULE(LOOPS) = {.needs = LOOPS_NEED,
#if HAS_LADDER
                                .ladder = ladder,
#endif
#if HAS_COMB
                                .comb = comb,
#endif
#if HAS_SUMS
                                .straus = straus_vartime,
                                .combs = combs_vartime,
#endif
#if HAS_WINDOW
                                .window = window,
#endif
                                OWN_MEMBERS};
