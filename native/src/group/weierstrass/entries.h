/* Projective points for the unit's layout, and tables of them. */
#pragma once
#include "../../base/ways.h"
#if FP_WAYS == WAYS
#include "weierstrass.h"
#else
#include "weierstrass_quad.h"
#endif

/* entry_select returns an entry, negated if the bit `negative` is set. It reads every entry. */
#if WAYS == 1
typedef packed entry;
typedef uint64_t scalar_word;
#define entry_store projective_pack
#define entry_load projective_unpack
INLINE uint64_t scalar_mask(uint64_t bit) { return mask_of_bit((uint32_t)bit); }

OUTLINE void entry_select(projective *r, const entry *table, int count, uint64_t index,
                          uint64_t negative) {
  packed chosen;
  packed_select(&chosen, table, count, (uint32_t)index);
  projective_unpack(r, &chosen);
  projective_negate_if(r, limb_mask(splat(opaque((uint32_t)negative))));
}
#else
typedef projective entry;
typedef limb scalar_word;
#define scalar_mask limb_mask
OUTLINE void entry_store(entry *to, const projective *p) { *to = *p; }
#define entry_load entry_store

OUTLINE void entry_select(projective *r, const entry *table, int count, limb index, limb negative) {
  *r = table[0];
  KEEP_LOOP for (int e = 1; e < count; e++) {
    const limb mask = limb_mask(((index ^ (uint64_t)e) - 1) >> 63);
    fp_take(r->x, table[e].x, mask), fp_take(r->y, table[e].y, mask);
    fp_take(r->z, table[e].z, mask);
  }
  projective_negate_if(r, limb_mask(negative));
}
#endif
