/* The function of RFC 7748, on any of the Montgomery curves. */
#pragma once
#include "../../field/prime/encoding.h"
#include "../../group/edwards/comb_table.h"
#include "../../runtime/handler.h"
#include "../prime/loops.h"
#include "clamp.h"

/* Writes x/z, or 0 if z is. An item is valid unless that is 0. */
LOCAL uint32_t finish(const call *c, fp x, fp z) {
  fp_invert(z, z), fp_mul(x, x, z);
  fp_encode(OUT, x);
  return ~bytes_are_zero(OUT, FP_BYTES);
}

/* By a comb, on the Edwards curve that is birational to this one. */
OUTLINE uint32_t multiply_by_comb(const call *c, const comb_table *table, const number k) {
  const uint32_t features = c->features;
  packed point;
  fp y, z, over, under;
  BEST(comb)->comb(&point, table, k);
  packed_get(y, &point, 0), packed_get(z, &point, 2);
  fp_sum(over, z, y);
  fp_difference(under, EDWARDS_NEGATES_U ? y : z, EDWARDS_NEGATES_U ? z : y);
  return finish(c, over, under);
}

HANDLER(publicKey) {
  number k;
  clamp(k, IN(publicKey, secret));
  return multiply_by_comb(c, base_comb(), k);
}

HANDLER(multiply) {
  const uint32_t features = c->features;
  number k, u;
  packed rungs;
  fp x, z;
  clamp(k, IN(multiply, secretKey));
  number_from_bytes(u, IN(multiply, peer));
  BEST(ladder)->ladder(&rungs, k, u);
  packed_get(x, &rungs, 0), packed_get(z, &rungs, 1);
  return finish(c, x, z);
}

#if SCALAR_BITS == 255
#include "prepared.h"
#endif
