/* Randomised projective coordinates (Coron, 1999), against power analysis. */
#pragma once
#include "../../field/gf9767/encoding.h"
#include "point.h"

/* Only curve9767.h offers this, so the npm package's modules spare their users the download. */
#ifdef __EMSCRIPTEN__
enum { RANDOMISES = 0 };
#else
enum { RANDOMISES = 1 };
#endif

/* Sets r to q, which must not be the neutral. z comes from 32 random bytes, or is 1 for NULL. */
LOCAL void point_randomised(point *r, const affine *q, const strings *random) {
  point_from_finite(r, q);
  if (!RANDOMISES || !random) return;
  fe_decode(&r->zz, *random, INTO_FIELD(1)); /* digits out of range do no harm */
  fe_take(&r->z, &r->zz, ~fe_is_zero(&r->zz));
  fe_sqr(&r->zz, &r->z);
  fe_mul(&r->y, &r->y, &r->z);
  fe_mul(&r->u, &r->u, &r->zz);
  fe_mul(&r->y, &r->y, &r->zz);
  point_check(r);
}
