/* The long loops that only this curve has, over any layout. */
#pragma once
#include "../../group/edwards/buckets_vartime.h"
#include "../../group/edwards/sums_vartime.h"
#include "decode.h"

#ifdef __wasm_simd128__
#define SCHEDULES 2
#else
#define SCHEDULES FP_WAYS
#endif
#include "../../symmetric/sha512_rounds.h"

/* From the addend of a table. */
LOCAL void edwards_from_addend(edwards *p, const packed *addend) {
  edwards_identity(p), edwards_add(p, addend, 0, true);
}

static void multiples(packed *addends, int count, const packed *point) {
  edwards p;
  edwards_from_addend(&p, point);
  odd_addends(addends, count, p);
}

#define OWN_MEMBERS                                                                                \
  .decode = decode_vartime, .decode_many = decode_vartime, .multiples = multiples,                 \
  .buckets = buckets_vartime, .sha512 = sha512_blocks
