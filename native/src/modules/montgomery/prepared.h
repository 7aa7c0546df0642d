/* X25519 with the combs of a peer. Part of handlers.h.
 *
 * The combs need a point of odd order, and a peer's P need not be one. But a clamped k is a
 * multiple of 8, so k P is k / 8 times 8 P, and the combs are those of 8 P. */
#pragma once
#include "../../field/prime/roots.h"

_Static_assert(sizeof(comb_table) == 64 * 128 && COFACTOR == 8 && !EDWARDS_NEGATES_U,
               "the size in manifest.ts, and the curve that this is for");

/* An Edwards point with this u, which has y = (u - 1) / (u + 1) and x^2 = (y^2 - 1) / (d y^2 + 1).
 * Returns whether there is one. Otherwise u is on the twist, as -1 is. */
LOCAL uint32_t edwards_from_u(edwards *p, const uint8_t bytes[FP_BYTES]) {
  number words;
  fp one, u, x, y, t, square;
  number_from_bytes(words, bytes);
  fp_load(u, words), fp_one(one);
  fp_sum(t, u, one), fp_difference(y, u, one);
  const uint32_t has_y = ~fp_is_zero(t);
  fp_invert(t, t), fp_mul(y, y, t);
  fp_sqr(square, y), fp_load(t, EDWARDS_D), fp_mul(t, t, square);
  fp_sum(t, t, one), fp_difference(square, square, one);
  fp_invert(t, t), fp_mul(square, square, t);
  fp_some_root(x, square), fp_sqr(t, x);
  edwards_from_affine(p, x, y);
  return has_y & fp_equal(t, square);
}

HANDLER(precompute) {
  edwards p;
  if ((uintptr_t)OUT % _Alignof(comb_table) || !edwards_from_u(&p, IN(precompute, publicKey)))
    return 0;
  for (int times = 1; times < COFACTOR; times *= 2) edwards_double(&p);
  comb_build((comb_table *)OUT, &p);
  return ALL_VALID;
}

HANDLER(multiplyPrepared) {
  if (DATA(multiplyPrepared, table)->length != sizeof(comb_table) ||
      DATA(multiplyPrepared, table)->stride)
    return 0;
  const void *table = source_read(DATA(multiplyPrepared, table), 0, 0, sizeof(comb_table));
  if ((uintptr_t)table % _Alignof(comb_table)) return 0;
  number k;
  clamp(k, IN(multiplyPrepared, secretKey));
  FOR_WORDS(i) k[i] = k[i] >> 3 | (i + 1 < FP_WORDS ? k[i + 1] << 61 : 0);
  return multiply_by_comb(c, table, k);
}
