/* The coefficient-wise operations of a kernel. Part of kernel.c. */
#pragma once

#define FOR_SLOTS(w, i)                                                                            \
  FOR_WAYS(w)                                                                                      \
    for (int i = 0; i < DEGREE; i++)

typedef coefficients plain[WAYS];

static int32_t centred(int64_t x) { return (int32_t)((x % P + P + P / 2) % P - P / 2); }

static int16_t random_within(int32_t bound) {
  return (int16_t)((int32_t)random_below(2 * (uint32_t)bound + 1) - bound);
}

static void random_element(fe *r, plain values, int32_t bound) {
  memset(values, 0, sizeof(plain));
  FOR_SLOTS(w, i) values[w].c[i] = random_within(bound);
  fe_set(r, values, bound);
}

/* `value` is an expression in w and i. */
#define EXPECT_ELEMENT(element, value)                                                             \
  do {                                                                                             \
    plain got;                                                                                     \
    fe_get(got, element);                                                                          \
    FOR_SLOTS(w, i) EXPECT(got[w].c[i] == (value) && got[w].c[DEGREE] == 0);                       \
  } while (0)

static void check_selection(void) {
  for (int round = 0; round < 200; round++) {
    plain a, b;
    fe x, y, r;
    word mask = {0};
    random_element(&x, a, INT16_MAX / 2), random_element(&y, b, INT16_MAX / 2);
    FOR_WAYS(w) WAY(mask, w) = 0 - random_below(2);
    fe_add(&r, &x, &y);
    EXPECT_ELEMENT(&r, a[w].c[i] + b[w].c[i]);
    fe_sub(&r, &x, &y);
    EXPECT_ELEMENT(&r, a[w].c[i] - b[w].c[i]);
    fe_negate_if(&r, &x, mask);
    EXPECT_ELEMENT(&r, WAY(mask, w) ? -a[w].c[i] : a[w].c[i]);
    fe_copy(&r, &x), fe_take(&r, &y, mask);
    EXPECT_ELEMENT(&r, (WAY(mask, w) ? b : a)[w].c[i]);
    fe_zero(&r), fe_gather(&r, &y, mask);
    EXPECT_ELEMENT(&r, WAY(mask, w) ? b[w].c[i] : 0);
    fe_load(&r, &a[0]);
    EXPECT_ELEMENT(&r, a[0].c[i]);
  }
  FOR_SLOTS(way, i) for (int bit = 0; bit < 14; bit++) {
    plain a = {0};
    fe x;
    a[way].c[i] = (int16_t)(1 << bit);
    fe_set(&x, a, P - 1);
    word zero = fe_is_zero(&x);
    FOR_WAYS(w) EXPECT(WAY(zero, w) == (w == way ? 0 : ~0u));
  }
}

/* Every value of 16 bits, in every place. */
static void check_shrink(void) {
  for (int32_t first = 0; first < 65535; first++) {
    plain a = {0}, got;
    fe x;
    FOR_SLOTS(w, i) a[w].c[i] = (int16_t)((first + 4099 * w + 211 * i) % 65535 - INT16_MAX);
    fe_set(&x, a, INT16_MAX), fe_shrink(&x, &x), fe_get(got, &x);
    FOR_SLOTS(w, i) {
      EXPECT((got[w].c[i] - a[w].c[i]) % P == 0);
      EXPECT(abs(got[w].c[i]) <= shrunk_bound(abs(a[w].c[i])));
    }
  }
}

/* Every value of 16 bits times every multiplier, or every MULTIPLIER_STEP-th under an emulator.
 * The expected products are kept in the kernel's own layout, and grow by addition. */
static void check_scale(void) {
  typedef int16_t ALIASED slot;
  for (int32_t next = -INT16_MAX; next <= INT16_MAX;) {
    plain a = {0}, step = {0};
    fe x, increment, expected, got;
    FOR_SLOTS(w, i) {
      a[w].c[i] = (int16_t)MIN(next, INT16_MAX), next++;
      step[w].c[i] = (int16_t)centred(MULTIPLIER_STEP * a[w].c[i]);
    }
    fe_set(&x, a, INT16_MAX), fe_set(&increment, step, REDUCED), fe_zero(&expected);
    for (uint32_t k = 0; k < P; k += MULTIPLIER_STEP) {
      int16_t wrong = 0;
      fe_scale(&got, &x, FRACTION(k));
      for (size_t i = 0; i < sizeof(fe) / 2; i++) {
        int16_t now = ((slot *)&expected)[i], sum = (int16_t)(now + ((slot *)&increment)[i]);
        wrong |= ((slot *)&got)[i] ^ now;
        ((slot *)&expected)[i] = (int16_t)(sum - (sum > P / 2 ? P : 0) + (sum < -P / 2 ? P : 0));
      }
      if (wrong) FAIL("scaling by %u is wrong near %d", k, next);
    }
  }
}

/* Every multiplier, in every place. */
static void check_scale_each(void) {
  for (uint32_t k = 0; k < P; k++) {
    multipliers by = {0};
    plain a;
    fe x;
    for (uint32_t i = 0; i < DEGREE; i++) {
      by.high.c[i] = (int16_t)(FRACTION(k + 500 * i) >> 15);
      by.low.c[i] = FRACTION(k + 500 * i) & 0x7fff;
    }
    random_element(&x, a, INT16_MAX);
    fe_scale_each(&x, &x, &by);
    EXPECT_ELEMENT(&x, centred((int64_t)(k + 500 * i) * a[w].c[i]));
  }
}
