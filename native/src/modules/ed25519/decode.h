/* Decoding public points (RFC 8032, section 5.1.3), one in each lane. */
#pragma once
#include "../../field/prime/packed.h"
#include "../../field/prime/powers.h"

_Static_assert(!FP_MONTGOMERY && FP_TWOS == 2, "words are values, and p = 5 mod 8");

/* y^2 - 1 = u and d y^2 + 1 = v, so x^2 = u/v. All are operands. */
typedef struct {
  fp y, u, v, power;
  limb sign, canonical;
} decoding;

/* Lanes past the last point repeat it. */
INLINE packed *point_at(packed *first, size_t stride, size_t count, size_t index) {
  return (packed *)((uint8_t *)first + stride * MIN(index, count - 1));
}

/* Leaves u v as the power. */
OUTLINE void decoding_begin(decoding *d, packed *first, size_t stride, size_t count, size_t from) {
  limb words[FP_WORDS], again[FP_WORDS];
  fp one;
  FOR_LANES(w) {
    const packed *encoding = point_at(first, stride, count, from + (size_t)w);
    FOR_WORDS(i) LANE(words[i], w) = encoding->word[0][i];
  }
  d->sign = words[FP_WORDS - 1] >> 63, words[FP_WORDS - 1] ^= d->sign << 63;
  fp_unpack(d->y, words), fp_pack(again, d->y);
  d->canonical = words_equal(words, again);
  fp_one(one), fp_load(d->v, EDWARDS_D);
  fp_times(d->u, d->y, d->y), fp_times(d->v, d->v, d->u);
  fp_add(d->v, d->v, one), fp_settle(d->v), fp_sub(d->u, d->u, one), fp_settle(d->u);
  fp_times(d->power, d->u, d->v);
}

/* With the power (u v)^((p - 5)/8), u times it is x, or x times a root of -1, if there is an x. */
OUTLINE void decoding_end(decoding *d, packed *first, size_t stride, size_t count, size_t from) {
  limb words[FP_WORDS];
  fp x, t, parts[4];
  fp_times(x, d->u, d->power);
  fp_times(t, x, x), fp_times(d->v, d->v, t);
  fp_sub(t, d->v, d->u);
  const limb is_root = fp_zero_lanes(t);
  fp_add(t, d->v, d->u);
  const limb is_turned = fp_zero_lanes(t);
  fp_load(t, FP_ROOT_OF_UNITY), fp_times(t, t, x), fp_take(x, t, ~is_root);
  fp_pack(words, x);
  const limb is_negative_zero = words_equal(words, (const limb[FP_WORDS]){0}) & (0 - d->sign);
  fp_negate(t, x), fp_take(x, t, 0 - ((words[0] & 1) ^ d->sign)), fp_settle(x);
  const limb valid = d->canonical & (is_root | is_turned) & ~is_negative_zero;

  fp_load(t, EDWARDS_D), fp_times(t, t, x), fp_times(parts[3], t, d->y), fp_one(parts[2]);
  fp_load(t, ONE_HALF), fp_times(x, x, t), fp_times(t, d->y, t);
  fp_add(parts[0], t, x), fp_sub(parts[1], t, x);
  KEEP_LOOP for (int place = 0; place < 4; place++) {
    fp_pack(words, parts[place]);
    KEEP_LOOP FOR_LANES(w) {
      packed *addend = point_at(first, stride, count, from + (size_t)w);
      FOR_WORDS(i) addend->word[i][place] = LANE(words[i] & valid, w);
    }
  }
}

#ifdef __wasm_simd128__
#include "../../field/prime/twins.h"

enum { ROWS_TOGETHER = 2 };

/* The exponent is 4 (2^250 - 1) + 1. A run of ones doubles, or grows by one, as the bits of 250
 * say.
 */
OUTLINE void raise_powers(decoding d[ROWS_TOGETHER]) {
  uint64_t words[FP_WORDS];
  twins a, x, run;
  packed both;
  fp_pack(words, d[0].power), twins_load(a, words);
  fp_pack(words, d[1].power), twins_load(x, words);
  EACH_TWIN_LIMB(i) a[i] = twin_pick(a[i], x[i], 0, 2);
  copy_bytes(x, a, sizeof x);
  KEEP_LOOP for (int bit = 6; bit >= 0; bit--) {
    copy_bytes(run, x, sizeof run);
    KEEP_LOOP for (int i = 250 >> (bit + 1); i--;) twins_sqr(x, x);
    twins_mul(x, x, run);
    if (250 >> bit & 1) twins_sqr(x, x), twins_mul(x, x, a);
  }
  twins_sqr(x, x), twins_sqr(x, x), twins_mul(x, x, a);
  KEEP_LOOP for (int i = 0; i < 2; i++) twins_store(&both, i, x, i),
      packed_get(d[i].power, &both, i);
}
#else
enum { ROWS_TOGETHER = 1 };

INLINE void raise_powers(decoding *d) { fp_pow(d->power, d->power, FP_ROOT_EXPONENT); }
#endif

/* Each of `count` places starts with an encoding, and gets its point as the addend of a table. One
 * that is not the canonical encoding of a point gets zeros. */
static void decode_vartime(packed *first, size_t stride, size_t count) {
  for (size_t from = 0; from < count; from += ROWS_TOGETHER * FP_WAYS) {
    decoding d[ROWS_TOGETHER];
    for (size_t i = 0; i < ROWS_TOGETHER; i++) {
      decoding_begin(&d[i], first, stride, count, from + i * FP_WAYS);
    }
    raise_powers(d);
    for (size_t i = 0; i < ROWS_TOGETHER; i++) {
      decoding_end(&d[i], first, stride, count, from + i * FP_WAYS);
    }
  }
}
