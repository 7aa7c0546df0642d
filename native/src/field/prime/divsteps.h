/* Inversion by Bernstein and Yang's division steps, in the form that starts delta at 1/2. */
#pragma once
#include "field.h"

#if FP_MULTIPLIER == 64
typedef int64_t signed_digit;
__extension__ typedef __int128 digit_sum;
#else
typedef int32_t signed_digit;
typedef int64_t digit_sum;
#endif

enum {
  RUN_BITS = 15,
  STEP_BITS = RUN_BITS * sizeof(signed_digit) / 2,
  DIGITS = (FP_BITS + 1) / STEP_BITS + 1,
  /* Wuille's bound on the steps that any input takes, in whole rounds. */
  STEP_ROUNDS = (45907 * FP_BITS + 30179) / 19929 / STEP_BITS + 1,
};

/* A signed number in digits of STEP_BITS bits. Only the last digit may be negative. */
typedef signed_digit digits[DIGITS];

/* 2^STEP_BITS times the matrix of a round. The sizes in a row sum to at most 2^STEP_BITS. */
typedef struct {
  int64_t row[2][2];
} transition;

INLINE int64_t mask_if_negative(int64_t x) { return (int64_t)limb_mask((uint64_t)x >> 63); }

LOCAL void digits_from_words(digits r, const uint64_t words[FP_WORDS]) {
  for (int i = 0; i < DIGITS; i++) {
    int at = STEP_BITS * i / 64, shift = STEP_BITS * i % 64;
    uint64_t bits = at < FP_WORDS ? words[at] >> shift : 0;
    if (shift && at + 1 < FP_WORDS) bits |= words[at + 1] << (64 - shift);
    r[i] = (signed_digit)LOW(bits, STEP_BITS);
  }
}

LOCAL void digits_to_words(uint64_t words[FP_WORDS], const digits a) {
  FOR_WORDS(i) words[i] = 0;
  for (int i = 0; i < DIGITS; i++) {
    int at = STEP_BITS * i / 64, shift = STEP_BITS * i % 64;
    if (at < FP_WORDS) words[at] |= (uint64_t)a[i] << shift;
    if (shift && at + 1 < FP_WORDS) words[at + 1] |= (uint64_t)a[i] >> (64 - shift);
  }
}

/* RUN_BITS steps, on the low bits of f and g. `zeta` is -(delta + 1/2). Each shares a word with its
 * row, in fields of 20 bits, and none of the three is ever above 2^RUN_BITS in size. */
INLINE transition divsteps_run(uint64_t *zeta, uint64_t f, uint64_t g) {
  uint64_t rows[2] = {LOW(f, RUN_BITS) | 1ull << (20 + RUN_BITS),
                      LOW(g, RUN_BITS) | 1ull << (40 + RUN_BITS)};
  transition t;
  UNROLL_IF_NATIVE for (int step = 0; step < RUN_BITS; step++) {
    const uint64_t positive = limb_opaque((uint64_t)((int64_t)*zeta >> 63));
    const uint64_t odd = limb_mask(rows[1] & 1), swap = positive & odd;
    const uint64_t sum = rows[1] + (((rows[0] ^ positive) - positive) & odd);
    rows[0] ^= (rows[0] ^ rows[1]) & swap, rows[1] = (uint64_t)((int64_t)sum >> 1);
    *zeta = (*zeta ^ swap) - 1;
  }
  UNROLL for (int j = 0; j < 2; j++) {
    const uint64_t rounded = rows[j] + (1ull << 19) + (1ull << 39);
    t.row[j][0] = (int64_t)LOW(rounded >> 20, 20) - (1 << 19), t.row[j][1] = (int64_t)rounded >> 40;
  }
  return t;
}

/* One round, on the low digits of f and g. Their top bits go wrong, RUN_BITS at each run. */
INLINE transition divsteps(uint64_t *zeta, uint64_t f, uint64_t g) {
  transition all = {{{1, 0}, {0, 1}}};
  KEEP_LOOP for (int done = 0; done < STEP_BITS; done += RUN_BITS) {
    const transition t = divsteps_run(zeta, f, g), before = all;
    const uint64_t sum = (uint64_t)t.row[0][0] * f + (uint64_t)t.row[0][1] * g;
    g = ((uint64_t)t.row[1][0] * f + (uint64_t)t.row[1][1] * g) >> RUN_BITS, f = sum >> RUN_BITS;
    UNROLL for (int i = 0; i < 4; i++) {
      const int64_t *row = t.row[i / 2];
      all.row[i / 2][i % 2] = row[0] * before.row[0][i % 2] + row[1] * before.row[1][i % 2];
    }
  }
  return all;
}

/* (a, b) = (t (a, b) + p times) / 2^STEP_BITS, which must be exact. Sums stay below
 * 2^(2 STEP_BITS + 2). */
INLINE void transform(digits a, digits b, const transition *t, const digits p,
                      const int64_t times[2]) {
  digit_sum sum[2] = {0};
  UNROLL_IF_NATIVE for (int i = 0; i < DIGITS; i++) {
    UNROLL for (int j = 0; j < 2; j++) {
      sum[j] = (sum[j] >> STEP_BITS) + (digit_sum)t->row[j][0] * a[i] +
               (digit_sum)t->row[j][1] * b[i] + (digit_sum)times[j] * p[i];
      CHECK(i || !LOW(sum[j], STEP_BITS));
    }
    if (!i) continue;
    a[i - 1] = (signed_digit)LOW(sum[0], STEP_BITS),
          b[i - 1] = (signed_digit)LOW(sum[1], STEP_BITS);
  }
  a[DIGITS - 1] = (signed_digit)(sum[0] >> STEP_BITS);
  b[DIGITS - 1] = (signed_digit)(sum[1] >> STEP_BITS);
}

LOCAL void add_p_if_negative(digits a, const digits p) {
  int64_t negative = mask_if_negative(a[DIGITS - 1]), sum = 0;
  for (int i = 0; i < DIGITS; i++) {
    sum = (sum >> STEP_BITS) + a[i] + (p[i] & negative);
    a[i] = (signed_digit)(i < DIGITS - 1 ? (int64_t)LOW(sum, STEP_BITS) : sum);
  }
}

/* 0 for 0. Takes any weight to 0. Throughout, f = d a and g = e a, with d and e in (-2p, p). */
OUTLINE void fp_invert(fp r, const fp a) {
  uint64_t words[FP_WORDS], zeta = UINT64_MAX;
  digits p, f, g, d = {0}, e = {1};
  fp_pack(words, a);
  digits_from_words(p, FP_P), digits_from_words(f, FP_P), digits_from_words(g, words);
  KEEP_LOOP for (int round = 0; round < STEP_ROUNDS; round++) {
    transition t = divsteps(&zeta, (uint64_t)f[0], (uint64_t)g[0]);
    int64_t times[2];
    UNROLL for (int j = 0; j < 2; j++) {
      const int64_t *row = t.row[j];
      times[j] =
          (row[0] & mask_if_negative(d[DIGITS - 1])) + (row[1] & mask_if_negative(e[DIGITS - 1]));
      uint64_t low = (uint64_t)row[0] * (uint64_t)d[0] + (uint64_t)row[1] * (uint64_t)e[0];
      times[j] -= (int64_t)LOW((uint64_t)times[j] - low * FP_P_NEGATED_INVERSE, STEP_BITS);
    }
    transform(f, g, &t, p, (const int64_t[2]){0});
    transform(d, e, &t, p, times);
  }
  IF_CHECKED(for (int i = 0; i < DIGITS; i++) CHECK(g[i] == 0);)
  add_p_if_negative(d, p), add_p_if_negative(d, p);
  digits_to_words(words, d);
  fp_load(r, words);
  if (FP_MONTGOMERY) fp_pack(words, r), fp_load(r, words); /* the factor was inverted too */
  fp negated;
  fp_negate(negated, r), fp_take(r, negated, (limb)mask_if_negative(f[DIGITS - 1])), fp_carry(r);
}
