/* The ladder and the combs of the unit in UNIT_FILE, against the windowed method. The linker
 * redirects the unit's calls of X4(run_ladder) to a wrapper, which records the final state. */
#include "../../native/src/modules/curve9767/generated/curve9767.h"
#include "../support/native/program.h"

static void check_products(void);

/* This comes before the unit, which enables instructions that the CPU may lack. */
MAIN {
  bool is_supported = false;
  for (const backend *b = c9767_find_best_backend(&MODULE, c9767_get_cpu_features());
       b < MODULE.backends + MODULE.backend_count; b++) {
    is_supported |= strcmp(b->name, BACKEND_NAME) == 0;
  }
  if (is_supported) check_products();
  puts(is_supported ? "agreed" : "not for this machine");
  return fflush(stdout);
}

/* NOLINTNEXTLINE(bugprone-suspicious-include): the functions under test are static. */
#include UNIT_FILE

#define PREFIX_SYMBOL(prefix, name) prefix##name
#define LINKER_SYMBOL(prefix, name) PREFIX_SYMBOL(prefix, name)

static ladder_state final_state;

void LINKER_SYMBOL(__real_, X4(run_ladder))(ladder_state *state, const scalar *swaps);
/* NOLINTNEXTLINE(misc-use-internal-linkage): the linker redirects the unit to it. */
void LINKER_SYMBOL(__wrap_, X4(run_ladder))(ladder_state *state, const scalar *swaps) {
  LINKER_SYMBOL(__real_, X4(run_ladder))(state, swaps);
  final_state = *state;
}

/* Returns whether the last ladder ended with Z = 0, which is when 2 yP Z^3 = YQ - M XQ is 0. */
static bool has_degenerate_state(void) {
  fe xq, yq, slope;
  load_ladder_element(&xq, &final_state.x[0]), load_ladder_element(&yq, &final_state.y[0]);
  load_ladder_element(&slope, &final_state.slope);
  fe_mul_sub(&yq, &slope, &xq, &yq);
  return fe_is_zero(&yq);
}

static void expect_same_point(const point *actual, const point *expected, const char *method) {
  uint8_t bytes[2][STORED_POINT_BYTES];
  point_store(SAME(bytes[0]), actual), point_store(SAME(bytes[1]), expected);
  if (memcmp(bytes[0], bytes[1], STORED_POINT_BYTES) != 0) FAIL("%s: wrong product", method);
}

static bool is_exceptional_scalar(const scalar *k) {
  scalar listed = {{1}};
  for (int i = 0; i < 4; i++, scalar_sub(&listed, &listed, &(scalar){{1}})) {
    if (memcmp(&listed, k, sizeof listed) == 0) return true;
  }
  return false;
}

/* `table` is NULL for the identity, which has none. */
static void check_product(const affine *p, const comb_table *table, const scalar *k) {
  point expected, actual;
  uint8_t random[FE_BYTES];
  random_bytes(random, sizeof random);
  point_multiply_windowed(&expected, p, k, NULL);
  point_multiply_ladder(&actual, p, k, (const strings[]){SAME(random)});
  expect_same_point(&actual, &expected, "randomised ladder");
  point_multiply_ladder(&actual, p, k, NULL);
  expect_same_point(&actual, &expected, "ladder");
  EXPECT(has_degenerate_state() == (!table || is_exceptional_scalar(k)));
  if (!table) return;

  comb_term term;
  comb_multiply(&actual, table, k, NULL);
  expect_same_point(&actual, &expected, "comb");
  comb_prepare_vartime(&term, table, k);
  sum_terms_vartime(&actual, NULL, 0, 1, &term, 1);
  expect_same_point(&actual, &expected, "variable-time comb");
}

/* Checks the scalars from center - radius to center + radius. */
static void check_scalar_range(const affine *p, const comb_table *table, scalar center,
                               uint32_t radius) {
  scalar_sub(&center, &center, &(scalar){{radius}});
  for (uint32_t i = 0; i <= 2 * radius; i++, scalar_add(&center, &center, &(scalar){{1}})) {
    check_product(p, table, &center);
  }
}

/* The table of a verification, where both points may be the same. */
static void check_odd_multiples(const affine *p) {
  affine points[2] = {*p}, table[X4_TABLE_ENTRIES];
  point expected, actual;
  affine_base(&points[1]);
  table[0] = points[0], table[1] = points[1];
  build_odd_multiples_x4(table);
  for (size_t i = 0; i < X4_TABLE_ENTRIES; i++) {
    point_multiply_windowed(&expected, &points[i % 2], &(scalar){{i | 1}}, NULL);
    point_from_finite(&actual, &table[i]);
    expect_same_point(&actual, &expected, "odd multiples");
  }
}

static void check_point(const affine *p) {
  static comb_table built;
  const comb_table *table = fe_is_zero(&p->y) ? NULL : &built;
  if (table) comb_build(&built, p), check_odd_multiples(p);
  scalar k = {{1}};
  uint8_t wide[2 * SCALAR_BYTES];
  check_scalar_range(p, table, (scalar){}, 40);
  /* Long runs of equal bits. At 2^252, the ladder changes between k + 2n and k + n. */
  for (int exponent = 1; exponent <= ORDER_BITS + 1; exponent++) {
    scalar_add(&k, &k, &k);
    if (exponent % 32 == 0 || exponent >= ORDER_BITS - 1) check_scalar_range(p, table, k, 2);
  }
  /* Around n/2, n/3 and n/4, a prefix of the padded scalar is next to a multiple of n. */
  for (uint32_t divisor = 2; divisor <= 4; divisor++) {
    scalar_invert(&k, &(scalar){{divisor}});
    check_scalar_range(p, table, k, 2);
  }
  for (int i = 0; i < 40; i++) {
    random_bytes(wide, sizeof wide);
    scalar_reduce_64(&k, wide);
    check_product(p, table, &k);
  }
}

static void check_products(void) {
  affine p, base;
  point multiple;
  scalar k;
  fe_zero(&p.u), fe_zero(&p.y);
  check_point(&p);

  /* The base point and its opposite are the only points with x = 0. */
  affine_base(&base);
  p = base;
  check_point(&p);
  fe_negate_if(&p.y, &p.y, ~0U);
  check_point(&p);

  /* The small multiples of G/2 and G/3 include results and ladder states with x = 0. */
  for (uint32_t divisor = 2; divisor <= 3; divisor++) {
    scalar_invert(&k, &(scalar){{divisor}});
    point_multiply_windowed(&multiple, &base, &k, NULL);
    point_to_affine(&p, &multiple);
    check_point(&p);
  }

  uint8_t encoding[POINT_BYTES];
  for (int found_count = 0; found_count < 2;) {
    random_bytes(encoding, sizeof encoding);
    if (affine_decode(&p, SAME(encoding))) check_point(&p), found_count++;
  }
}
