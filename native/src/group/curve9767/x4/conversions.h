/* For a unit of single calls: conversions between its points and those of interface.h. */
#pragma once
#include "../affine.h"
#include "interface.h"

LOCAL void load_entries(affine *points, const comb_entry *entries, size_t count) {
  for (size_t i = 0; i < count; i++) {
    fe_load(&points[i].u, &entries[i].u), fe_load(&points[i].y, &entries[i].y);
  }
}

/* X4(build_odd_multiples), on a table of this unit's points. */
OUTLINE void build_odd_multiples_x4(affine table[X4_TABLE_ENTRIES]) {
  comb_entry entries[X4_TABLE_ENTRIES];
  for (size_t i = 0; i < 2; i++) {
    fe_get(&entries[i].u, &table[i].u), fe_get(&entries[i].y, &table[i].y);
  }
  X4(build_odd_multiples)(entries);
  load_entries(table, entries, X4_TABLE_ENTRIES);
}
