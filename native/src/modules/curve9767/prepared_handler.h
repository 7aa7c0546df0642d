/* The curve9767_prepared_key that `curve9767 header` writes, for any size of table. Part of
 * handlers.h. All values are public. */
#pragma once
#include "prepared_key.h"

_Static_assert(offsetof(curve9767_prepared_key, header) == PREPARED_HEADER_OFFSET &&
                   offsetof(curve9767_prepared_key, checksum) == PREPARED_CHECKSUM_OFFSET &&
                   offsetof(curve9767_prepared_key, tables) == PREPARED_LARGE_TABLES_OFFSET &&
                   LARGE_COMBS * CURVE9767_COMB_BYTES == TABLE_BYTES,
               "the fields in manifest.ts must match the struct");

/* 1 / (2^30 - 2^24 - 2^18 - 2^12 - 2^6 - 1) modulo the order. That sum is the factor by which the
 * first entry of a large table is a multiple of its point. */
static const uint8_t FIRST_FACTOR_INVERSE[SCALAR_BYTES] = {
    0x4e, 0x4c, 0x7a, 0xff, 0x69, 0xe5, 0xe3, 0x8d, 0xcb, 0xd7, 0xbb, 0xec, 0x5c, 0xdd, 0xe4, 0x8c,
    0x03, 0xd3, 0xfa, 0x3b, 0x38, 0xfc, 0xef, 0x5b, 0x06, 0x51, 0x40, 0x39, 0x68, 0x6a, 0x69, 0x02,
};

/* Writes the points that build_combs does, each computed as the first entry of a large table.
 * A reduced coefficient of 4883 may also be -4884, depending on the sequence of operations. This
 * sequence keeps generated headers identical across versions. */
LOCAL void build_reproducible_combs(comb_entry *entries, affine *p, size_t comb_count,
                                    size_t spacing) {
  scalar inverse;
  point product;
  scalar_load(&inverse, FIRST_FACTOR_INVERSE);
  point_multiply(&product, p, &inverse, NULL);
  point_to_affine(p, &product);
  build_combs(entries, p, comb_count, spacing);
  for (size_t i = 0; i < comb_count * COMB_ENTRIES; i++) {
    uint8_t stored[STORED_POINT_BYTES];
    comb_entry first_comb[COMB_ENTRIES];
    fe_load(&p->u, &entries[i].u), fe_load(&p->y, &entries[i].y);
    affine_store(SAME(stored), p);
    affine_load(p, SAME(stored));
    build_combs(first_comb, p, 1, COMB_SPACING);
    copy_bytes(&entries[i], first_comb, sizeof entries[i]);
  }
}

HANDLER(prepareForC) {
  enum { TOTAL_SPACING = ORDER_BITS / COMB_TEETH };
  const uint32_t comb_count = c->ARG(prepareForC, combCount);
  const size_t spacing = comb_count == SMALL_COMBS    ? TOTAL_SPACING / SMALL_COMBS
                         : comb_count == MEDIUM_COMBS ? TOTAL_SPACING / MEDIUM_COMBS
                                                      : TOTAL_SPACING / LARGE_COMBS;
  if (comb_count > LARGE_COMBS || comb_count * spacing != TOTAL_SPACING) return 0;
  if ((uintptr_t)OUT % _Alignof(curve9767_prepared_key)) return 0;
  affine p;
  if (!public_key_decode(&p, INPUT(prepareForC, publicKey))) return 0;
  curve9767_prepared_key *prepared = (curve9767_prepared_key *)OUT;
  uint8_t *tables = OUT + offsetof(curve9767_prepared_key, tables);
  copy_bytes(prepared->public_key, IN(prepareForC, publicKey), sizeof prepared->public_key);
  zero_bytes(tables, TABLE_BYTES);
  build_reproducible_combs((comb_entry *)tables, &p, comb_count, spacing);
  prepared->header = make_prepared_header(comb_count);
  compute_prepared_checksum(prepared->checksum, prepared, comb_count);
  return ALL_VALID;
}
