/* The products of a kernel, at the edges of what field.h allows. Part of kernel.c. */
#pragma once

/* Expects (a b - R minus) / R, reduced. */
static void expect_product(const fe *r, plain a, plain b, plain minus) {
  plain got;
  fe_get(got, r);
  FOR_SLOTS(w, k) {
    int64_t sum = minus ? -R * minus[w].c[k] : 0;
    for (int i = 0; i <= k; i++) sum += a[w].c[i] * b[w].c[k - i];
    for (int i = k + 1; i < DEGREE; i++) sum += 2 * a[w].c[i] * b[w].c[k + DEGREE - i];
    EXPECT(llabs(sum) <= SUM_LIMIT);
    if ((got[w].c[k] * R - sum) % P || abs(got[w].c[k]) > REDUCED || got[w].c[DEGREE]) {
      FAIL("coefficient %d of way %zu is %d for the sum %lld", k, w, got[w].c[k], (long long)sum);
    }
  }
}

/* Each way is all at one end of the range, at either end, near one end, or anywhere. */
static void extreme_element(fe *r, plain values, int32_t bound) {
  memset(values, 0, sizeof(plain));
  FOR_WAYS(w) {
    int32_t style = (int32_t)random_below(4), sign = random_below(2) ? 1 : -1;
    for (int i = 0; i < DEGREE; i++) {
      if (style == 1) sign = random_below(2) ? 1 : -1;
      int32_t size = bound - (style == 2 ? (int32_t)random_below(MIN(bound, 8)) : 0);
      values[w].c[i] = style == 3 ? random_within(bound) : (int16_t)(sign * size);
    }
  }
  fe_set(r, values, bound);
}

/* The most that a second operand may be. */
static int32_t largest_factor(int32_t other, int32_t minus) {
  return MIN(OPERAND_LIMIT / 2, (SUM_LIMIT - R * minus) / PRODUCT_TERMS / other);
}

static void check_products(void) {
  int32_t root = REDUCED;
  while (root < largest_factor(root + 1, 0)) root++;
  const int32_t sizes[] = {
      1, largest_factor(OPERAND_LIMIT / 2, 0), REDUCED, root, 2 * REDUCED, OPERAND_LIMIT};
  for (int round = 0; round < 36000 / WAYS; round++) {
    plain a, b, c;
    fe x, y, z, r;
    int32_t size = sizes[round % 6], minus = random_below(2) ? INT16_MAX : REDUCED;
    /* The result lands apart, or on each operand in turn. */
    fe *to = (fe *[]){&r, &x, &y, &z}[random_below(4)];
    extreme_element(&x, a, size), extreme_element(&y, b, largest_factor(size, 0));
    fe_mul(to, &x, &y);
    expect_product(to, a, b, NULL);
    extreme_element(&x, a, size), extreme_element(&y, b, largest_factor(size, minus));
    extreme_element(&z, c, minus);
    fe_mul_sub(to, &x, &y, &z);
    expect_product(to, a, b, c);
    extreme_element(&x, a, MIN(size, root));
    fe_sqr(to, &x);
    expect_product(to, a, a, NULL);
  }
}

/* The p sums from `first` on, in coefficient 0, which alone can reach SUM_LIMIT. */
static void check_sums_from(int32_t first) {
  enum { FACTOR = 7125 };
  for (int32_t done = 0; done < P; done += WAYS) {
    plain a = {0}, b = {0};
    fe x, y;
    FOR_WAYS(w) {
      int32_t rest = first + MIN(done + (int32_t)w, P - 1);
      for (int i = 1; i < DEGREE; i++) {
        b[w].c[DEGREE - i] = FACTOR;
        a[w].c[i] = (int16_t)(rest / (2 * FACTOR * (DEGREE - i)));
        rest -= 2 * FACTOR * a[w].c[i];
      }
      a[w].c[0] = (int16_t)rest, b[w].c[0] = 1;
    }
    fe_set(&x, a, OPERAND_LIMIT), fe_set(&y, b, FACTOR), fe_mul(&x, &x, &y);
    expect_product(&x, a, b, NULL);
  }
}

/* Among sums with one residue, a reduction's error grows with the sum, so the two ends of each
 * class decide its whole range. reduction.c tries every sum on the scalar form. */
static void check_reduction(void) {
  check_sums_from(-SUM_LIMIT), check_sums_from(-P / 2), check_sums_from(SUM_LIMIT - P + 1);
}
