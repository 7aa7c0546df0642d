/* Prints one layout's arithmetic on random limbs and on those at their bounds, for
 * prime-fields.test.ts to check. A line is the limbs of a and of b, then the values of the results.
 */
#include "../support/native/program.h"

#include "../../native/src/field/prime/powers.h"

#ifdef FP_SATURATED
#define FP_RADIX 64
#define SPECIAL_TOP (FP_MOST_WEIGHT * ((1ull << 60) + (1ull << 48)) - 1) /* special.h */
#define MOST(i) (FP_MONTGOMERY && i == 3 ? SPECIAL_TOP : UINT64_MAX)
#else
#define MOST(i) FP_OPERAND[i]
#endif

#if FP_REDUCED
/* A value below p, from words that make long carry chains. The first two rounds use p - 1 and 0. */
static void sample(fp r, int round) {
  do {
    for (int i = 0; i < FP_LIMBS; i++) {
      uint64_t choices[] = {FP_P[i] - !i, 0, UINT64_MAX, 1, UINT64_MAX << 32, 1ull << 63, 0};
      random_bytes((uint8_t *)&choices[6], sizeof choices[6]);
      r->limb[i] = choices[round < 2 ? (uint32_t)round : random_below(7)];
    }
  } while (!is_below_p_vartime(r->limb));
  for (int i = 0; i < FP_LIMBS; i++)
    printf("%s0x%llx", i ? "," : " ", (unsigned long long)r->limb[i]);
  IF_CHECKED(r->weight = FP_OPERAND_WEIGHT;)
}
#else
static void sample(fp r, int round) {
  for (int i = 0; i < FP_LIMBS; i++) {
    uint64_t x;
    random_bytes((uint8_t *)&x, sizeof x);
    uint32_t kind = round < 2 ? (uint32_t)round : random_below(round % 2 ? 2 : 8);
    x = kind == 0 ? MOST(i) : kind == 1 ? 0 : x % MOST(i);
    r->limb[i] = splat(x);
    printf("%s0x%llx", i ? "," : " ", (unsigned long long)x);
  }
  IF_CHECKED(r->weight = FP_OPERAND_WEIGHT;)
}
#endif

static void print(const fp a) {
  limb words[FP_WORDS];
  fp_pack(words, a);
  printf(" 0x");
  for (int i = FP_WORDS - 1; i >= 0; i--) {
    printf("%016llx", (unsigned long long)LANE(words[i], FP_WAYS - 1));
  }
}

MAIN {
  for (int round = 0; round < 200; round++) {
    fp a, b, product, square, r;
    printf("%d", FP_RADIX);
    sample(a, round), sample(b, round);
    fp_one(r), print(r);
    fp_mul(product, a, b), print(product);
    fp_sqr(square, a), print(square);
    fp_sub(r, product, square), print(r);
    for (int i = 3; i < FP_MOST_WEIGHT; i++) fp_add(r, r, product);
    for (int i = 0; i < FP_MOST_SCALINGS; i++) fp_scale(r, b, splat(FP_MOST_FACTOR), r);
    print(r);
    fp_invert(r, a), print(r);
    printf("\n");
  }
  return 0;
}
