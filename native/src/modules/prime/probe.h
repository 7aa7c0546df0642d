/* What a probe does on a prime-field curve. */
#pragma once
#include "../../symmetric/sponge_probe.h"

enum { ITEM_BYTES = FP_BYTES };

INLINE void exercise(uint8_t items[WAYS][ITEM_BYTES]) {
  number words;
  fp a, b;
  exercise_sponge(EACH(items), ITEM_BYTES);
  number_from_bytes(words, items[0]);
  fp_load(a, words);
  fp_sqr(b, a), fp_mul(b, b, a);
#if FAMILY_MONTGOMERY && FP_BITS == 255 /* times the fourth power, by the ladder's own products */
#ifdef PLACE
  twins x, y;
  twin_table table;
  packed power;
  twins_load(x, words), twin_table_load(table, x);
  twins_sqr(y, x), twins_mul(y, y, x), twins_scale(y, y, 1, table), twins_store(&power, 0, y, 1);
  packed_get(a, &power, 0), fp_mul(b, b, a);
#else
  fp_sqr(b, b), fp_mul(b, b, a);
#endif
#endif
#if FAMILY_EDWARDS /* the hash of what the formulas make of them */
  edwards p;
  packed blocks[4] = {0}, addend;
  sha512 hash;
  uint8_t digest[SHA512_BYTES];
  decoding powers[2];
  fp_copy(powers[0].power, a), fp_copy(powers[1].power, b);
  for (int i = 0; i < 2; i += ROWS_TOGETHER) raise_powers(&powers[i]);
  edwards_from_affine(&p, powers[0].power, powers[1].power), edwards_addend(&addend, &p);
  edwards_double(&p), edwards_add(&p, &addend, items[0][0] & 1, false),
      edwards_pack(&blocks[3], &p);
  sha512_start(&hash, sha512_blocks), sha512_update(&hash, blocks, sizeof blocks);
  sha512_finish(&hash, digest), number_from_bytes(words, digest), fp_load(b, words);
#endif
  fp_invert(b, b);
  fp_encode(items[0], b);
}

#include "../../../../wasm/probe/probe.h"
