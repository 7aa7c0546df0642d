/* The handlers that sum many public points. Part of handlers.h, except in firmware. */
#pragma once
#include "../../runtime/items.h"
#include "combined.h"

#if WAYS == 1
HANDLER(verifyMany) {
  if (!digest_length(c->ARG(verifyMany, flags))) return report_items(c, 0, c->count, 0), 0;
  return verify_together_vartime(c);
}

OUTLINE void sum_terms_of_call(const call *c, span scratch_space) {
  point sum;
  msm_vartime(&sum, (term_list){(term *)IN(msmVartime, point), c->count}, scratch_space);
  point_store(OUTPUT, &sum);
}

/* The terms take the place of the records, but lie closer together. With the option ENCODED, the
 * first half of each point is its encoding. */
HANDLER(msmVartime) {
  _Static_assert(sizeof(term) <= 2 * STORED_POINT_BYTES + SCALAR_BYTES, "a record holds a term");
  const term_list terms = {(term *)IN(msmVartime, point), c->count};
  for (size_t i = 0; i < terms.count; i++) {
    term next = {0};
    copy_bytes(&next.point, get_item(c->ARG(msmVartime, point), i), STORED_POINT_BYTES);
    if (!scalar_decode(&next.k, get_item(c->ARG(msmVartime, scalar), i))) return 0;
    terms.first[i] = next;
  }
  if (!BULK(load_entries)(terms.first, sizeof(term), terms.count,
                          c->ARG(msmVartime, flags) == ENCODED))
    return 0;
  FOR_TERMS(t, terms) term_finish_vartime(t);
  run_with_scratch(sum_terms_of_call, c);
  return ALL_VALID;
}
#endif
