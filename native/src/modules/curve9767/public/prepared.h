/* A prepared key with this build's number of combs. All values are public. */
#pragma once
#include "../../../runtime/public.h"
#include "../prepared_key.h"

/* As in manifest.ts. Other modules include this file, so it cannot use the generated header. */
#if !SMALL_CORE || defined(CURVE9767_TABLE_LARGE)
enum { PREPARED_COMBS = 7 };
#elif defined(CURVE9767_TABLE_SMALL)
enum { PREPARED_COMBS = 1 };
#else
enum { PREPARED_COMBS = 3 };
#endif

enum { PREPARED_TABLE_BYTES = PREPARED_COMBS * CURVE9767_COMB_BYTES };

OUTLINE void prepared_checksum(uint32_t checksum[4], const curve9767_prepared_key *prepared) {
  compute_prepared_checksum(checksum, prepared, PREPARED_COMBS);
}

/* The header comes first, as tables of another layout may be shorter. */
LOCAL bool prepared_is_intact(const curve9767_prepared_key *prepared) {
  if ((uintptr_t)prepared % 4 || prepared->header != make_prepared_header(PREPARED_COMBS)) {
    return false;
  }
  uint32_t checksum[4], difference = 0;
  prepared_checksum(checksum, prepared);
  for (size_t i = 0; i < 4; i++) difference |= checksum[i] ^ prepared->checksum[i];
  return !difference;
}
