/* Hashing to the curve with Icart's map, in constant time. */
#pragma once
#include "../../field/gf9767/encoding.h"
#include "../../symmetric/sponge.h"
#include "affine.h"

/* Maps `n` reduced elements, 1 or 2. With v = (-9 - t^4) / 6t: x = cuberoot(v^2 - b - t^6 / 27) +
 * t^2 / 3 and y = t x + v. 0 maps to the neutral. */
OUTLINE void icart_maps(affine *r, const fe *t, size_t n) {
  fe root[TOGETHER], a, b;
  FOR_ELEMENTS(i) {
    fe_one(&r[i].y);
    fe_take(&r[i].y, &t[i], ~fe_is_zero(&t[i]));
  }
  invert_slots(r, n);
  FOR_ELEMENTS(i) {
    fe *third_of_square = &r[i].u, *minus_v = &r[i].y;
    fe_sqr(&root[i], &t[i]);
    fe_sqr(&a, &root[i]);
    fe_load(&b, &NINE);
    fe_add(&b, &a, &b);
    fe_scale(&b, &b, FRACTION(SIXTH));
    fe_mul(minus_v, &b, &r[i].u);
    fe_mul(&a, &a, &root[i]);
    fe_scale(third_of_square, &root[i], FRACTION(THIRD));
    fe_scale(&a, &a, FRACTION(TWENTY_SEVENTH));
    fe_load(&b, &CURVE_B);
    fe_add(&a, &a, &b); /* size 9768 */
    fe_mul_sub(&root[i], minus_v, minus_v, &a);
  }
  fe_cube_roots(root, n);
  FOR_ELEMENTS(i) {
    word zero = fe_is_zero(&t[i]);
    fe_add(&a, &root[i], &r[i].u); /* x, of size 9768 */
    fe_mul_sub(&r[i].y, &a, &t[i], &r[i].y);
    fe_scale(&r[i].u, &a, FRACTION(3));
    fe_take(&r[i].u, &t[i], zero), fe_take(&r[i].y, &t[i], zero);
  }
}

/* Ends a SHAKE256 input, and adds the maps of two elements drawn from it. */
LOCAL void hash_to_curve(affine *r, sponge *hash) {
  affine halves[2];
  fe t[2];
  sponge_pad(hash, PAD_SHAKE);
  KEEP_LOOP for (int i = 0; i < 2; i++) {
    uint8_t drawn[WAYS][FE_MAP_BYTES];
    sponge_squeeze(hash, EACH(drawn), FE_MAP_BYTES);
    fe_map(&t[i], EACH(drawn));
  }
  icart_maps(halves, t, 2);
  *r = halves[0];
  affine_add(r, &halves[1]);
}
