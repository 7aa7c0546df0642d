/* What ../screening.h needs to check many signatures on Curve9767 by one equation. */
#pragma once
#include "../../group/curve9767/bulk.h"
#include "../../runtime/handler.h"
#include "schnorr.h"

/* Each item's challenge. */
BULK_LINKAGE void BULK(hash_claims)(scalar *e, const call *whole);

#ifndef BULK_ELSEWHERE
BULK_LINKAGE void BULK(hash_claims)(scalar *e, const call *whole) {
  for (call part = *whole, *c = &part; c->count;) {
    const size_t count = MIN(c->count, WAYS);
    scalar row[WAYS];
    challenges(row, INPUT(verifyMany, signature), INPUT(verifyMany, publicKey),
               &(digests){INPUT(verifyMany, digest), c->option});
    KEEP_LOOP for (size_t w = 0; w < count; w++) *e++ = row[w];
    advance_call(c, count);
  }
}
#endif

#if WAYS == 1
#include "../../group/curve9767/msm_vartime.h"

typedef affine claim_sum;
typedef sponge weigher;

/* They were measured on AVX2 and in WebAssembly. Sixteen lanes speed `verify` up by more than they
 * do a sum, so there an item brings less credit. */
enum { SUM_COST = 800, LOADING_COST = 8, WORTHWHILE_COST = 75, LONG_CREDIT = 40 };
enum { SEARCH_CREDIT = SUM_COST };
#if VEC_BITS == 512
enum { CREDIT = 38 };
#else
enum { CREDIT = 48 };
#endif

#include "../screening.h"

static ptrdiff_t item_cost(const inquiry *q, size_t count) {
  return (void)count, q->is_cramped ? 27 : 18;
}

static void challenges_of(scalar *e, const call *c) { BULK(hash_claims)(e, c); }

static void weigher_start(weigher *w, const inquiry *q) {
  (void)q, sponge_start(w, "curve9767-weights:");
}

static void weigher_absorb(weigher *w, const void *bytes) {
  sponge_absorb(w, SAME(bytes), SCALAR_BYTES);
}

static void weigher_end(weigher *w) { sponge_pad(w, PAD_SHAKE); }
static void weigher_draw(weigher *w, void *weight) {
  sponge_squeeze(w, SAME(weight), WEIGHT_BYTES);
}

static void decode_terms_vartime(const inquiry *q, term *first, size_t count) {
  (void)q, BULK(load_entries)(first, sizeof(claim_terms), count, true);
}

static bool is_well_formed_vartime(const claim_terms *terms, const call *c, size_t item) {
  return public_key_is_filled(SAME(get_item(c->ARG(verifyMany, publicKey), item))) &&
         !entry_is_neutral_vartime(&terms->commitment.point) &&
         !entry_is_neutral_vartime(&terms->key.point);
}

static void term_settle_vartime(term *t) { term_finish_vartime(t); }

static void sum_with_base_vartime(claim_sum *r, const inquiry *q, const scalar *base, term *terms,
                                  size_t count) {
  point sum;
  comb_multiply(&sum, BASE_TABLE, base, NULL);
  point_to_affine(r, &sum);
  msm_vartime(&sum, (term_list){terms, count}, q->room);
  point_add(&sum, r);
  point_to_affine(r, &sum);
}

static void sum_subtract(claim_sum *r, claim_sum *part) {
  fe_negate_if(&part->y, &part->y, ~0u);
  affine_add(r, part);
  fe_negate_if(&part->y, &part->y, ~0u);
}

static bool vanishes_vartime(const claim_sum *sum) { return fe_is_zero(&sum->y); }
#endif
