/* Times the field and point functions of the unit in UNIT_FILE. Each call waits for the last. */
#include "clock.h"

#include UNIT_FILE

#ifdef TARGET
TARGET
#endif

/* Not static, so that no result can be dropped. */
fe a, b;
affine q, mapped;
point p;
word answer;
uint8_t bytes[WAYS][FE_MAP_BYTES];

static void time_all(void) {
  affine_base(&q);
  point_from_affine(&p, &q);
  point_double(&p, 100);
  point_to_affine(&q, &p);
  a = p.y, b = p.z;

  TIME("Field: product", WAYS, fe_mul(&a, &a, &b));
  TIME("Field: square", WAYS, fe_sqr(&a, &a));
  TIME("Field: inverse", WAYS, fe_invert(&a, &a));
  TIME("Field: square root", WAYS, answer = fe_sqrt(&a, &a));
  TIME("Field: square test", WAYS, answer = fe_is_square(&a));
  TIME("Field: cube root", WAYS, fe_cube_roots(&a, 1));
  TIME("Point: complete addition", WAYS, point_add(&p, &q));
  TIME("Point: times 2", WAYS, point_double(&p, 1));
  TIME("Point: times 16", WAYS, point_double(&p, 4));
  TIME("Point: encoding", WAYS, affine_encode(EACH(bytes), &q));
  TIME("Point: decoding", WAYS, answer = affine_decode(&q, EACH(bytes)));
  TIME("MapToField", WAYS, fe_map(&a, EACH(bytes)));
  TIME("Icart's map", WAYS, icart_maps(&mapped, &a, 1));
}

#ifdef TARGET
END_TARGET
#endif

int main(void) { time_all(); }
