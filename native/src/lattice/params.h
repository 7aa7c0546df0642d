/* The ring of ML-KEM (FIPS 203), and the worst-case magnitudes of its coefficients. A coefficient
 * is any 16-bit representative of its class modulo Q. */
#pragma once
#include "../base/secret.h"
#include "generated/twiddles.h"

enum { Q = 3329, RING_DEGREE = 256, RANK = 3 };

/* Q times this is 1 modulo 2^16. */
enum { Q_INVERSE = -3327 };

/* Tables lie in a caller's buffer, which only firmware requires to be aligned. */
#if SMALL_CORE
typedef int16_t ALIASED coefficient;
#else
typedef int16_t ALIASED __attribute__((aligned(1))) coefficient;
#endif

typedef struct ALIASED {
  coefficient coefficients[RING_DEGREE];
} polynomial;

/* factor * 2^15 / Q, rounded. Constant expressions only: no secret is ever divided. */
#define BARRETT_QUOTIENT(factor) (((factor) * 32768 + ((factor) < 0 ? -(Q / 2) : Q / 2)) / Q)

/* The magnitude of multiply_by_factor's result, for an operand of magnitude `bound`. */
#define BARRETT_BOUND(bound) (Q / 2 + 1 + Q * (bound) / 65536)
#define NTT_LAYER_BOUND(bound) ((bound) + BARRETT_BOUND(bound))

enum {
  /* Every stored coefficient is masked to 12 bits, so no bound depends on a table's validity. */
  STORED_BOUND = 4095,
  NTT_INPUT_BOUND = Q,
  NTT_LAYER_3_BOUND = NTT_LAYER_BOUND(NTT_LAYER_BOUND(NTT_LAYER_BOUND(NTT_INPUT_BOUND))),
  NTT_LAYER_5_BOUND = NTT_LAYER_BOUND(NTT_LAYER_BOUND(NTT_LAYER_3_BOUND)),
  NTT_OUTPUT_BOUND = NTT_LAYER_BOUND(NTT_LAYER_BOUND(NTT_LAYER_5_BOUND)),
  /* A sum of 2 RANK products, after Montgomery's reduction. */
  PRODUCT_BOUND = 2 * RANK * STORED_BOUND * NTT_OUTPUT_BOUND / 65536 + Q / 2 + 1,
  /* 2^16 / 128 cancels that reduction and the inverse transform's factor. Its quotient is exact to
   * within 1/3, where BARRETT_BOUND assumes 1/2. */
  INVERSE_SCALE = 512,
  SCALED_BOUND = BARRETT_BOUND(2 * PRODUCT_BOUND / 3),
  /* Each layer doubles the sums. The fourth reduces its results to at most Q. */
  INVERSE_LAYER_4_BOUND = 16 * SCALED_BOUND,
  INVERSE_OUTPUT_BOUND = 8 * Q,
};

_Static_assert((Q * Q_INVERSE & 0xffff) == 1, "Q_INVERSE is the inverse of Q modulo 2^16");
_Static_assert(3 * (BARRETT_QUOTIENT(INVERSE_SCALE) * Q - INVERSE_SCALE * 32768) < Q,
               "SCALED_BOUND assumes an error below 1/3");
_Static_assert(NTT_OUTPUT_BOUND + Q <= INT16_MAX && INVERSE_LAYER_4_BOUND <= INT16_MAX &&
                   INVERSE_OUTPUT_BOUND + Q <= INT16_MAX,
               "no coefficient overflows, even after one more term of magnitude Q");

INLINE void check_magnitude(__attribute__((unused)) const polynomial *p,
                            __attribute__((unused)) int32_t bound) {
  IF_CHECKED(for (size_t i = 0; i < RING_DEGREE;
                  i++) { CHECK(p->coefficients[i] <= bound && p->coefficients[i] >= -bound); })
}
