/* What ../screening.h needs to check many Ed25519 signatures by one equation. A sum vanishes if it
 * is of small order, as in verifying.h. */
#pragma once
#include "verifying.h"

typedef packed claim_sum;

/* The weights come four at a time, each row a hash of the claims' digest and of its own number. */
typedef struct {
  sha512 hash;
  uint8_t digest[SHA512_BYTES], row[SHA512_BYTES];
  uint32_t drawn;
} weigher;

/* Below this many terms, Straus's method is the faster. */
enum { LEAST_IN_BUCKETS = 256 };

/* Measured on AVX2 and in WebAssembly. Decoding is a quarter of the work, and no sum shares it. */
enum { SUM_COST = 160, LOADING_COST = 20, WORTHWHILE_COST = 90, CREDIT = 90, LONG_CREDIT = 66 };
enum { SEARCH_CREDIT = 1600 };

#include "../screening.h"

static ptrdiff_t item_cost(const inquiry *q, size_t count) {
  return q->is_cramped && count > 12 ? 60 : 2 * count < LEAST_IN_BUCKETS ? 42 : 24;
}

/* The challenges are given. */
static void challenges_of(scalar *e, const call *c) {
  for (size_t i = 0; i < c->count; i++)
    scalar_load(&e[i], get_item(c->ARG(verifyMany, challenge), i));
}

static void weigher_start(weigher *w, const inquiry *q) {
  const uint32_t features = q->features;
  sha512_start(&w->hash, BEST(sha512)->sha512);
}

static void weigher_absorb(weigher *w, const void *bytes) {
  sha512_update(&w->hash, bytes, SCALAR_BYTES);
}

static void weigher_end(weigher *w) { sha512_finish(&w->hash, w->digest), w->drawn = 0; }

static void weigher_draw(weigher *w, void *weight) {
  const size_t at = w->drawn % (SHA512_BYTES / WEIGHT_BYTES) * WEIGHT_BYTES;
  if (!at) {
    sha512_start(&w->hash, w->hash.compress);
    sha512_update(&w->hash, w->digest, sizeof w->digest);
    sha512_update(&w->hash, &w->drawn, sizeof w->drawn);
    sha512_finish(&w->hash, w->row);
  }
  copy_bytes(weight, w->row + at, WEIGHT_BYTES), w->drawn++;
}

static void decode_terms_vartime(const inquiry *q, term *first, size_t count) {
  const uint32_t features = q->features;
  BEST(decode_many)->decode_many(&first->point, sizeof(claim_terms), count);
}

static bool is_well_formed_vartime(const claim_terms *terms, const call *c, size_t item) {
  scalar unused;
  return is_decoded(&terms->commitment.point) && !is_small_vartime(&terms->key.point) &&
         scalar_decode(&unused, get_item(c->ARG(verifyMany, challenge), item));
}

static void term_settle_vartime(term *t) { (void)t; }

static bool vanishes_vartime(const claim_sum *sum) { return is_small_vartime(sum); }

/* r = r + p, or r - p. */
OUTLINE void sum_add(claim_sum *r, const packed *p, uint32_t negative) {
  packed addend;
  edwards sum;
  edwards_unpack(&sum, p), edwards_addend(&addend, &sum);
  edwards_unpack(&sum, r), edwards_add(&sum, &addend, negative, false), edwards_pack(r, &sum);
}

static void sum_subtract(claim_sum *r, claim_sum *part) { sum_add(r, part, 1); }

static void sum_with_base_vartime(claim_sum *r, const inquiry *q, const scalar *base, term *terms,
                                  size_t count) {
  const uint32_t features = q->features;
  packed part, (*tables)[1 << POINT_BITS] = (void *)q->room.bytes;
  size_t live = 0;
  for (size_t i = 0; i < count; i++) live += !scalar_is_zero(&terms[i].k);
  if (live >= LEAST_IN_BUCKETS || live * (sizeof *tables + sizeof(edwards_term)) > q->room.length) {
    BEST(buckets)->buckets(r, terms, count, q->room);
  } else {
    edwards_term *const sparse = (edwards_term *)(tables + live), *next = sparse;
    for (const term *t = terms; t < terms + count; t++) {
      if (scalar_is_zero(&t->k)) continue;
      BEST(multiples)->multiples(*tables, 1 << POINT_BITS, &t->point);
      term_begin_vartime(next++, *tables++, POINT_BITS, false, &t->k, false);
    }
    BEST(straus)->straus(r, sparse, live);
  }
  BEST(comb)->comb(&part, base_comb(), base);
  sum_add(r, &part, 0);
}

HANDLER(verifyMany) { return verify_together_vartime(c); }
