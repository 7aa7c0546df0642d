/* What a probe does on Curve9767. The formulas need no point of the curve, only elements. */
#pragma once
#include "../../symmetric/sponge_probe.h"

enum { ITEM_BYTES = 2 * FE_BYTES + SCALAR_BYTES };

INLINE void exercise(uint8_t items[WAYS][ITEM_BYTES]) {
  affine q;
  point p;
  fe inverse;
  exercise_sponge(EACH(items), ITEM_BYTES);
  fe_decode(&q.u, EACH(items), INTO_FIELD(3));
  fe_decode(&q.y, strings_skip(EACH(items), FE_BYTES), INTO_FIELD(1));
  point_from_finite(&p, &q);
  point_double(&p, 2);
  fe_invert(&inverse, &p.z);
  point_scale_down(&q, &p, &inverse);
  affine_encode(EACH(items), &q);
  fe_encode(strings_skip(EACH(items), FE_BYTES), &q.y, OUT_OF_FIELD(1));
  FOR_WAYS(w) {
    scalar k;
    scalar_load(&k, items[w] + 2 * FE_BYTES);
    scalar_fold(&k, &k, items[w]);
    scalar_store(items[w] + 2 * FE_BYTES, &k);
  }
}

#include "../../../../wasm/probe/probe.h"
