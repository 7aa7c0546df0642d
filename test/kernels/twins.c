/* X25519's floating-point kernel, with its bounds checked, against the integer one. */
#include "../../native/src/modules/montgomery/generated/x25519_curve.h"
#include "../support/native/program.h"

#define FP_WAYS 1
#define FP_MULTIPLIER 64
#include "../../native/src/group/montgomery/ladder.h"
#include "../../native/src/group/montgomery/ladder_twins.h"

static void expect_same(const fp a, const fp b) {
  limb x[FP_WORDS], y[FP_WORDS];
  fp_pack(x, a), fp_pack(y, b);
  EXPECT(!memcmp(x, y, sizeof x));
}

MAIN {
  /* No other operands have larger columns or carries. */
  twins largest, result;
  EACH_TWIN_LIMB(i) largest[i] = ROUNDERS[i + 1] / 0x3p51 * (twin_limb){1 + 0x1p-9, -1 - 0x1p-9};
  twins_mul(result, largest, largest), twins_sqr(result, largest);
  twin_table table;
  twin_table_load(table, largest), twins_scale(result, largest, 0x1p21, table);

  for (int round = 0; round < 200; round++) {
    uint64_t k[FP_WORDS], u[FP_WORDS];
    random_bytes((uint8_t *)k, sizeof k), random_bytes((uint8_t *)u, sizeof u);
    if (round < 40) memset(u, round % 2 ? 0xff : 0, sizeof u), u[0] ^= (uint64_t)round / 2;
    k[3] >>= 1;
    fp start, x, z;
    rungs expected;
    packed found;
    fp_load(start, u), ladder_in_sequence(&expected, k, start);
    ladder_in_twins(&found, k, u);
    packed_get(x, &found, 0), packed_get(z, &found, 1);
    expect_same(x, expected.x2), expect_same(z, expected.z2);
  }
  puts("agreed");
  return 0;
}
