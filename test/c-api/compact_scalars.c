/* The compact build's own C, with every bound asserted. It reads 64-byte integers, and writes
 * each one's residue, then the digits that straus_vartime.h gives for it, the highest first. */
#include <stdio.h>
#include <stdlib.h>

#define SMALL_CORE 1
#define COMPACT_BUILD 1
#define C9767_CHECKED
#include "../../native/src/field/gf9767/kernel_scalar.h"

#include "../../native/src/group/curve9767/straus_vartime.h"

_Noreturn void c9767_check_failed(const char *condition, const char *file, int line) {
  (void)fprintf(stderr, "%s:%d: %s\n", file, line, condition);
  abort();
}

/* Checks that k G + (n - k) G is the neutral. */
static void check_opposite_products(const scalar *k) {
  affine tables[2 * STRAUS_ENTRIES];
  scalar opposite;
  point sum;
  affine_base(&tables[0]);
  odd_multiples(&tables[STRAUS_ENTRIES], &tables[0], 1, STRAUS_TABLE_BITS);
  odd_multiples(&tables[0], &tables[0], 1, STRAUS_TABLE_BITS);
  integer_sub(&opposite, &MODULUS, k);
  sum_two_products_vartime(&sum, tables, k, &opposite);
  CHECK(fe_is_zero(&sum.z));
  add_multiple_vartime(&sum, tables, 1);
  CHECK(!fe_is_zero(&sum.z));
}

/* Checks an inverse at the largest bound that fe_invert states. */
static void check_inverse(void) {
  affine base;
  fe inverse, one;
  affine_base(&base);
  fe_within(&base.y, 10112);
  fe_invert(&inverse, &base.y);
  fe_one(&one);
  fe_mul(&inverse, &base.y, &inverse);
  fe_sub(&inverse, &inverse, &one);
  fe_shrink(&inverse, &inverse);
  CHECK(fe_is_zero(&inverse));
}

int main(void) {
  uint8_t bytes[2 * SCALAR_BYTES];
  check_inverse();
  for (size_t index = 0; fread(bytes, sizeof bytes, 1, stdin); index++) {
    scalar k;
    recoder state = {0, 0};
    scalar_reduce_64(&k, bytes);
    if (index < 24) check_opposite_products(&k);
    (void)fwrite(&k, sizeof k, 1, stdout);
    for (size_t position = STRAUS_POSITIONS; position--;) {
      (void)putchar(get_next_digit_vartime(&state, &k, position));
    }
  }
}
