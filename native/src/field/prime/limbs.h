/* Unsaturated limbs. The generated header has the reductions and bounds; here are the loops. */
#pragma once

/* Column k of a product sums a[i] b[k - i]. Of a square, it doubles those with i < k - i. */
#define FOR_COLUMNS(k) UNROLL for (int k = 0; k < 2 * FP_LIMBS - 1; k++)
#define FOR_TERMS(i) UNROLL for (int i = 0; i < FP_LIMBS; i++)
#define IN_COLUMN(k, i) ((i) <= (k) && (k) - (i) < FP_LIMBS)

/* A product has fixed indices and unsigned arithmetic, which leave these nothing to find. */
#if SANITIZED
#define UNSANITIZED __attribute__((no_sanitize("address", "undefined", "coverage")))
#else
#define UNSANITIZED
#endif

#if FP_MULTIPLIER == 52
/* The high halves follow the low, from z[2 FP_LIMBS]. */
UNSANITIZED INLINE void limbs_multiply(limb *r, const limb *a, const limb *b, bool squaring) {
  limb z[4 * FP_LIMBS];
  FOR_COLUMNS(k) {
    limb low = {0}, high = {0};
    FOR_TERMS(i) {
      if (!IN_COLUMN(k, i) || (squaring && 2 * i >= k)) continue;
      low = add_low(low, a[i], b[k - i]), high = add_high(high, a[i], b[k - i]);
    }
    if (squaring) low += low, high += high;
    if (squaring && k % 2 == 0) {
      low = add_low(low, a[k / 2], a[k / 2]), high = add_high(high, a[k / 2], a[k / 2]);
    }
    z[k] = low, z[2 * FP_LIMBS + k] = high;
  }
  limbs_reduce(r, z);
}
#elif FP_WAYS == 1 && FP_MULTIPLIER == 32 && FP_LIMBS >= 14 && FP_LIMBS % 2 == 0
/* Karatsuba's method. Its sums wrap modulo 2^64, and the columns come out the same. */
enum { HALF = FP_LIMBS / 2, HALF_COLUMNS = FP_LIMBS - 1 };

UNSANITIZED INLINE void half_columns(staged wide *z, const limb *a, const limb *b, bool squaring) {
  limb x[HALF], y[HALF];
  UNROLL for (int i = 0; i < HALF; i++) x[i] = a[i], y[i] = b[i];
  UNROLL for (int k = 0; k < HALF_COLUMNS; k++) {
    wide sum = 0;
    UNROLL for (int i = 0; i < HALF; i++) {
      if (i > k || k - i >= HALF || (squaring && 2 * i > k)) continue;
      sum += product(squaring && 2 * i < k ? x[i] + x[i] : x[i], y[k - i]);
    }
    z[k] = sum;
  }
}

UNSANITIZED INLINE void limbs_multiply(limb *r, const limb *a, const limb *b, bool squaring) {
  limb a_sum[HALF], b_sum[HALF];
  wide low[HALF_COLUMNS], high[HALF_COLUMNS], both[HALF_COLUMNS], z[2 * FP_LIMBS - 1] = {0};
  UNROLL for (int i = 0; i < HALF; i++) a_sum[i] = a[i] + a[HALF + i],
                                        b_sum[i] = b[i] + b[HALF + i];
  half_columns(low, a, b, squaring), half_columns(high, a + HALF, b + HALF, squaring);
  half_columns(both, a_sum, b_sum, squaring);
  UNROLL for (int k = 0; k < HALF_COLUMNS; k++) {
    z[k] += low[k], z[HALF + k] += both[k] - low[k] - high[k], z[2 * HALF + k] += high[k];
  }
  limbs_reduce(r, z);
}
#else
UNSANITIZED INLINE void limbs_multiply(limb *r, const limb *a, const limb *b, bool squaring) {
  wide z[2 * FP_LIMBS - 1];
  FOR_COLUMNS(k) {
    wide sum = {0};
    FOR_TERMS(i) {
      if (!IN_COLUMN(k, i) || (squaring && 2 * i > k)) continue;
      sum += product(squaring && 2 * i < k ? a[i] + a[i] : a[i], b[k - i]);
      pin(sum);
    }
    z[k] = sum;
  }
  limbs_reduce(r, z);
}
#endif

/* Five limbs fit in AVX-512's registers, and stay there if their products are inlined. */
#if FP_MULTIPLIER == 52 && FP_LIMBS <= 5 && !SANITIZED
#define PRODUCT INLINE
#else
#define PRODUCT UNSANITIZED OUTLINE
#endif
PRODUCT void limbs_mul(limb *r, const limb *a, const limb *b) { limbs_multiply(r, a, b, false); }
PRODUCT void limbs_sqr(limb *r, const limb *a) { limbs_multiply(r, a, a, true); }

INLINE void limbs_add(limb *r, const limb *a, const limb *b) {
  FOR_LIMBS(i) r[i] = a[i] + b[i];
}

INLINE void limbs_sub(limb *r, const limb *a, const limb *b) {
  FOR_LIMBS(i) r[i] = a[i] + FP_BIAS[i] - b[i];
}

#define LIMB_BITS(i) ((i) < FP_LIMBS - 1 ? FP_RADIX : FP_BITS - FP_RADIX * (FP_LIMBS - 1))

INLINE void limbs_unpack(limb *r, const limb *words) {
  FOR_LIMBS(i) {
    int at = FP_RADIX * i / 64, shift = FP_RADIX * i % 64;
    limb bits = words[at] >> shift;
    if (shift + LIMB_BITS(i) > 64) bits |= words[at + 1] << (64 - shift) % 64;
    r[i] = LOW(bits, LIMB_BITS(i));
  }
}

/* A carried value x is below 2p, so x + 2^FP_BITS - p overflows just when x is not canonical. */
INLINE void limbs_pack(limb *words, const limb *carried) {
  limb carry = {0};
  FOR_LIMBS(i) carry = (carry + carried[i] + FP_EXCESS[i]) >> LIMB_BITS(i);
  limb too_large = limb_mask(carry);
  carry = splat(0);
  FOR_WORDS(i) words[i] = splat(0);
  FOR_LIMBS(i) {
    int at = FP_RADIX * i / 64, shift = FP_RADIX * i % 64;
    carry += carried[i] + (too_large & FP_EXCESS[i]);
    limb bits = LOW(carry, LIMB_BITS(i));
    carry >>= LIMB_BITS(i);
    words[at] |= bits << shift;
    if (shift + LIMB_BITS(i) > 64) words[at + 1] |= bits >> (64 - shift) % 64;
  }
}
