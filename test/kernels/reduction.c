/* The scalar reduction, on every one of the 3.65 billion sums that it is stated to get right. */
#include "../../native/src/field/gf9767/params.h"
#include "../support/native/program.h"

MAIN {
  uint32_t wrong = 0;
  for (int32_t sum = -SUM_LIMIT; sum <= SUM_LIMIT; sum++) {
    int32_t r = reduce(sum);
    /* Multiplying by 1/p mod 2^32 leaves a 32-bit number this small only if p divides it. */
    uint32_t quotient = (uint32_t)(r * R - sum) * P_INVERSE + INT32_MAX / P;
    wrong |= (quotient > 2 * (INT32_MAX / P)) | (abs(r) > REDUCED);
  }
  EXPECT(!wrong);
  return 0;
}
