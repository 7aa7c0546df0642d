/* The curves y^2 = x^3 - 3x + b of prime order. */
#pragma once
#include "../../field/prime/roots.h"
#include "../../group/weierstrass/comb.h"
#include "exchange.h"
#if FAMILY_NIST
#include "../../group/weierstrass/isogenous_edwards.h"
#endif

LOCAL void write_point(uint8_t *bytes, const fp x, const fp y) {
  write_element(SAME(bytes), x), write_element(SAME(bytes + FP_BYTES), y);
}

INLINE void multiply_generator(packed *product, const number k, uint32_t features) {
#if HAS_BASE_WINDOWS
  const loops *const best = BEST(multiply_base);
  if (ONLY_BASE_WINDOWS || best->multiply_base) {
    best->multiply_base(product, k);
    return;
  }
#endif
  BEST(comb)->comb(product, base_comb(), k);
}

/* Valid for a scalar from 1 to the order less 1. */
HANDLER(publicKey) {
  number k;
  projective p;
  packed point;
  const uint32_t features = c->features, below = read_scalar(k, IN(publicKey, secret));
  multiply_generator(&point, k, features);
  projective_unpack(&p, &point), to_affine(&p);
  write_point(OUT, p.x, p.y);
  return below & is_nonzero(k);
}

/* Valid unless the point is not on the curve, or the result is the identity. */
HANDLER(multiply) {
  number k;
  projective p;
  read_scalar(k, IN(multiply, scalar));
  uint32_t valid = (uint32_t)read_point(p.x, p.y, INPUT(multiply, point)) & is_nonzero(k);
#if FAMILY_NIST
  if (c->ARG(multiply, route) == EDWARDS_ROUTE)
    multiply_through_edwards(p.x, p.y, k);
  else
#endif
    multiply_by_windows(&p, k, c->features);
  write_point(OUT, p.x, p.y);
  return valid;
}

#if FAMILY_NIST
/* SEC 1's form: 2 for an even y or 3 for an odd one, and then x. */
HANDLER(decompress) {
  uint8_t tag = IN(decompress, encoding)[0], little[FP_BYTES];
  fp x, y, square;
  uint32_t valid =
      mask_if_zero((tag | 1) ^ 3) & (uint32_t)read_element(x, SAME(IN(decompress, encoding) + 1));
  right_side(square, x), fp_some_root(y, square);
  fp_encode(little, y), fp_negate_if(y, mask_of_bit((little[0] ^ tag) & 1));
  write_point(OUT, x, y);
  return valid & (uint32_t)is_on_curve(x, y);
}
#endif
