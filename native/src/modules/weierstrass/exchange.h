/* Key exchange, singly or with one in each lane. */
#pragma once
#include "../../runtime/handler.h"
#include "points.h"

/* A public key of SEC 1 starts with this byte. Curve13318's has no prefix. */
#if FAMILY_NIST
enum { PREFIX_BYTES = 1 };
#else
enum { PREFIX_BYTES = 0 };
#endif
enum { UNCOMPRESSED = 4 };

/* p = [k]p, where both have only x and y. */
#if WAYS == 1
#include "../prime/loops.h"

LOCAL void multiply_by_windows(projective *p, const number k, uint32_t features) {
  packed point;
  fp_one(p->z), projective_pack(&point, p);
  BEST(window)->window(&point, k);
  projective_unpack(p, &point), to_affine(p);
}
#else
enum { BREAK_EVEN = WAYS == 8 ? 3 : 4 };

OUTLINE void multiply_by_windows(projective *p, const limb k[FP_WORDS], uint32_t features) {
  (void)features;
  fp_one(p->z), window_multiply(p, k), to_affine(p);
}
#endif

/* Gives x alone. Valid unless the peer is not on the curve, or the result is the identity. */
HANDLER(ecdh) {
  const strings scalars = INPUT(ecdh, secretKey), peers = INPUT(ecdh, peer);
  limb k[FP_WORDS] = {0};
  projective p;
  uint32_t valid = 0;
  const limb on_curve = read_point(p.x, p.y, strings_skip(peers, PREFIX_BYTES));
  KEEP_LOOP FOR_WAYS(w) {
    number one;
    read_scalar(one, scalars.way[w]);
    FOR_WORDS(i) LANE(k[i], w) = one[i];
    const uint32_t tagged = mask_if_zero(PREFIX_BYTES * (peers.way[w][0] ^ UNCOMPRESSED));
    valid |= (1 & (uint32_t)LANE(on_curve, w) & tagged & is_nonzero(one)) << w;
  }
  multiply_by_windows(&p, k, c->features);
  write_element(OUTPUT, p.x);
  return valid;
}

HANDLER(check) {
  fp x, y;
  const limb on_curve = read_point(x, y, INPUT(check, point));
  uint32_t valid = 0;
  KEEP_LOOP FOR_WAYS(w) valid |= (1 & (uint32_t)LANE(on_curve, w)) << w;
  return valid;
}
