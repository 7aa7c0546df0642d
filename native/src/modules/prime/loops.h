/* A curve's long loops, over each kernel of its field. All else is scalar code. */
#pragma once
#include "../../field/prime/has_adx.h"
#include "../../field/prime/packed.h"

/* In WebAssembly, base_windows.h replaces the NIST curves' combs and so their complete formulas. */
#if FAMILY_NIST && defined(__wasm__)
#define ONLY_BASE_WINDOWS 1
#else
#define ONLY_BASE_WINDOWS 0
#endif
#define HAS_BASE_WINDOWS (ONLY_BASE_WINDOWS || (FAMILY_NIST && ADX_BEATS_IFMA && HAS_ADX_ASSEMBLY))
#define HAS_SUMS (FAMILY_HAMBURG || FAMILY_EDWARDS)
#if HAS_SUMS
#include "../../group/edwards/terms.h"
#include "../../runtime/call.h"
#endif

/* A set of loops has some of these. Scalars and u are numbers of FP_WORDS words. */
typedef struct {
  uint32_t needs; /* CPU features */
  /* (x2, z2, x3, z3) of group/montgomery/ladder.h. */
  void (*ladder)(packed *out, const uint64_t *k, const uint64_t *u);
  /* A point from a comb_table: an Edwards one, unless the curve is a Weierstrass one. */
  void (*comb)(packed *out, const void *table, const void *k);
#if HAS_SUMS /* those of group/edwards/sums_vartime.h */
  void (*straus)(packed *out, edwards_term *terms, size_t count);
  void (*combs)(packed *out, const void *base, const scalar *s, const void *key, const scalar *e);
#endif
#if FAMILY_HAMBURG /* that of ../hamburg/loops.h */
  void (*inverse_root)(uint64_t *number);
#endif
#if FAMILY_EDWARDS /* those of ../ed25519/loops.h */
  void (*decode)(packed *first, size_t stride, size_t count);
  void (*decode_many)(packed *first, size_t stride, size_t count);
  void (*multiples)(packed *addends, int count, const packed *point);
  void (*buckets)(packed *out, const term *terms, size_t count, span room);
  void (*sha512)(uint64_t chain[8], const uint8_t *blocks, size_t count);
#endif
  /* Multiplies a point of group/weierstrass/weierstrass.h in place. */
  void (*window)(packed *point, const uint64_t *k);
#if HAS_BASE_WINDOWS
  /* [k]G, by group/weierstrass/base_windows.h. Natively, only the ADX loops have it. */
  void (*multiply_base)(packed *out, const uint64_t *k);
#endif
} loops;

extern const loops IN_MODULE(portable_loops), IN_MODULE(adx_loops), IN_MODULE(avx2_loops),
    IN_MODULE(ifma_loops), IN_MODULE(ifma_wide_loops);

#if UNIT_PORTABLE
/* Fastest first, as `npm run bench` measures them. */
static const loops *const ALL_LOOPS[] = {
#ifdef __x86_64__
#if FAMILY_EDWARDS
    &IN_MODULE(ifma_wide_loops),
#endif
#if ADX_BEATS_IFMA && HAS_ADX_ASSEMBLY
    &IN_MODULE(adx_loops),
#endif
    &IN_MODULE(ifma_loops),
#if ADX_BEATS_AVX2 && HAS_ADX_ASSEMBLY
    &IN_MODULE(adx_loops),
#endif
    &IN_MODULE(avx2_loops),
#if FAMILY_MONTGOMERY && !ADX_BEATS_AVX2 && HAS_ADX_ASSEMBLY
    &IN_MODULE(adx_loops),
#endif
#endif
    &IN_MODULE(portable_loops),
};

/* The first loops within `features` that have this member, or failing that the portable ones. */
#define BEST(member)                                                                               \
  __extension__({                                                                                  \
    const loops *const *l_ = ALL_LOOPS;                                                            \
    while ((*l_)->needs && ((*l_)->needs & ~features || !(*l_)->member)) l_++;                     \
    *l_;                                                                                           \
  })
#endif
