/* Checks many Schnorr signatures by one equation, on any curve: the sum of z (R + e Q - d G) over
 * all, for weights z of 128 bits. The group's order is prime, so a sum with a bad signature in it
 * vanishes for at most one value of its weight. The weights are a hash of every e and d, and e is
 * one of R, Q and the message. A call's first two inputs are R with d, and Q.
 *
 * The includer has scalar.h, an operation `verify` with the same inputs, and these:
 *
 *   term, claim_sum, weigher  a `point` that starts it with a scalar `k`; a sum; a hash's state
 *   SUM_COST, LOADING_COST    what any sum costs, and loading an item, in hundredths of a `verify`
 *   WORTHWHILE_COST           the most that a sum may cost for each item
 *   CREDIT                    what each item allows to be spent on sums that may save nothing
 *   LONG_CREDIT               the same in a long batch, which has SEARCH_CREDIT beside it
 *
 * After this file, it defines the hooks below. */
#pragma once
#include "../runtime/handler.h"
#include "../runtime/items.h"
#include "../runtime/scratch.h"

/* An item's verdict has this bit too, until a sum that holds it has vanished. */
enum { IN_DOUBT = 2, WEIGHT_BYTES = 16 };

typedef struct {
  term commitment, key;
} claim_terms;

typedef struct {
  scalar d;        /* times z / 2^256, once it is weighed */
  uint16_t owner;  /* the number of its key, among those that differ */
  uint16_t leader; /* for the key of this number, the claim that has its term in the current sum */
} claim_notes;

enum {
  CLAIM_BYTES = sizeof(claim_terms) + sizeof(claim_notes) + sizeof(scalar),
  MOST_CLAIMS = 1024
};

typedef struct {
  claim_terms *terms;
  claim_notes *notes;
  scalar *e; /* weighed as d is */
  column valid;
  span room;        /* for sums */
  ptrdiff_t credit; /* what may still be spent on them */
  bool is_cramped;
  uint32_t features;
} inquiry;

/* What a sum of `count` claims costs for each. */
static ptrdiff_t item_cost(const inquiry *q, size_t count);
/* Each item's e. */
static void challenges_of(scalar *e, const call *c);
/* A hash that takes in SCALAR_BYTES at a time, and then gives out WEIGHT_BYTES at a time. */
static void weigher_start(weigher *w, const inquiry *q);
static void weigher_absorb(weigher *w, const void *bytes);
static void weigher_end(weigher *w);
static void weigher_draw(weigher *w, void *weight);
/* Replaces encodings by points, in one term of each of `count` claims. */
static void decode_terms_vartime(const inquiry *q, term *first, size_t count);
/* Whether `verify` takes an item's decoded points, and all else but its d. */
static bool is_well_formed_vartime(const claim_terms *terms, const call *c, size_t item);
/* Follows each change to a term's scalar. */
static void term_settle_vartime(term *t);
/* The terms' sum, and `base` times G. A term whose scalar is 0 may have no point. */
static void sum_with_base_vartime(claim_sum *r, const inquiry *q, const scalar *base, term *terms,
                                  size_t count);
/* r = r - part. */
static void sum_subtract(claim_sum *r, claim_sum *part);
static bool vanishes_vartime(const claim_sum *sum);

/* Takes the cost of a sum from the credit, if that covers it. */
LOCAL bool afford(inquiry *q, size_t count, ptrdiff_t more_each) {
  const ptrdiff_t cost = SUM_COST + (ptrdiff_t)count * (item_cost(q, count) + more_each);
  if (cost > q->credit || cost > (ptrdiff_t)count * WORTHWHILE_COST) return false;
  q->credit -= cost;
  return true;
}

/* Decodes each key once. Keys that are made to collide in the table just stay apart. */
OUTLINE void load_keys_vartime(const inquiry *q, column keys, size_t count) {
  enum { SLOTS = 2 * MOST_CLAIMS, TRIES = 4 };
  uint16_t *const owners = (uint16_t *)q->room.bytes; /* each plus 1 */
  size_t found = 0;
  zero_bytes(owners, (SLOTS + TRIES) * sizeof *owners);
  for (size_t i = 0; i < count; i++) {
    const uint8_t *key = get_item(keys, i);
    uint16_t *slot = &owners[(key[0] | key[1] << 8) % SLOTS];
    for (int tries = 0;; slot++) {
      if (!*slot || ++tries == TRIES) {
        copy_bytes(&q->terms[found].key, key, POINT_BYTES);
        *slot = (uint16_t)++found;
      }
      if (bytes_equal((uint8_t *)&q->terms[*slot - 1].key, key, POINT_BYTES)) break;
    }
    q->notes[i].owner = *slot - 1;
  }
  decode_terms_vartime(q, &q->terms->key, found);
  while (count--) q->terms[count].key.point = q->terms[q->notes[count].owner].key.point;
}

/* A claim that is not well formed gets the verdict 0 and the weight 0. */
OUTLINE void load_claims_vartime(const inquiry *q, const call *c) {
  weigher hash;
  weigher_start(&hash, q);
  challenges_of(q->e, c);
  for (size_t i = 0; i < c->count; i++) {
    const uint8_t *signature = get_item(c->inputs[0], i);
    /* It is hashed as it came. Were one that is out of range hashed as 0, a forger could choose
     * which items count after seeing the weights. */
    uint8_t d[SCALAR_BYTES];
    copy_bytes(d, signature + POINT_BYTES, sizeof d);
    copy_bytes(&q->terms[i].commitment, signature, POINT_BYTES);
    *get_item(q->valid, i) = 1 & scalar_decode(&q->notes[i].d, d);
    weigher_absorb(&hash, &q->e[i]), weigher_absorb(&hash, d);
  }
  weigher_end(&hash);
  decode_terms_vartime(q, &q->terms->commitment, c->count);
  load_keys_vartime(q, c->inputs[1], c->count);
  for (size_t i = 0; i < c->count; i++) {
    term *commitment = &q->terms[i].commitment;
    uint8_t *valid = get_item(q->valid, i);
    *valid &= is_well_formed_vartime(&q->terms[i], c, i);
    commitment->k = (scalar){{0}};
    if (*valid) weigher_draw(&hash, &commitment->k);
    *valid |= IN_DOUBT;
    term_settle_vartime(commitment);
    scalar_montgomery(&q->e[i], &q->e[i], &commitment->k);
    scalar_montgomery(&q->notes[i].d, &commitment->k, &q->notes[i].d);
  }
}

OUTLINE void sum_claims_vartime(claim_sum *r, const inquiry *q, size_t first, size_t count) {
  scalar base = {{0}};
  for (size_t i = first; i < first + count; i++) q->notes[q->notes[i].owner].leader = (uint16_t)i;
  for (size_t i = first; i < first + count; i++) q->terms[i].key.k = base;
  for (size_t i = first; i < first + count; i++) {
    term *key = &q->terms[i].key;
    scalar *merged = &q->terms[q->notes[q->notes[i].owner].leader].key.k; /* here, or further on */
    scalar_add(merged, merged, &q->e[i]);
    scalar_sub(&base, &base, &q->notes[i].d);
    if (merged == &key->k) scalar_montgomery(merged, merged, &TWO_TO_512);
    term_settle_vartime(key);
  }
  scalar_montgomery(&base, &base, &TWO_TO_512);
  sum_with_base_vartime(r, q, &base, (term *)&q->terms[first], 2 * count);
}

/* Clears the claims if their sum vanishes, and otherwise halves them while the credit lasts. */
OUTLINE void settle_claims_vartime(inquiry *q, size_t first, size_t count, claim_sum *sum) {
  if (vanishes_vartime(sum)) {
    for (size_t i = first; i < first + count; i++) *get_item(q->valid, i) &= 1;
    q->credit += 100 * (ptrdiff_t)count;
    return;
  }
  const size_t half = (count + 16) / 32 * 16; /* whole rows of any lanes */
  claim_sum front;
  if (half >= count || !afford(q, half, 0)) return;
  sum_claims_vartime(&front, q, first, half);
  sum_subtract(sum, &front);
  const bool back_first = vanishes_vartime(sum); /* for the credit that it earns */
  if (back_first) settle_claims_vartime(q, first + half, count - half, sum);
  settle_claims_vartime(q, first, half, &front);
  if (!back_first) settle_claims_vartime(q, first + half, count - half, sum);
}

/* Leaves a verdict for each item, or IN_DOUBT. Sums may cost the credit and what they have saved
 * so far, so no choice of items makes a batch cost more than checking each, and CREDIT for each. */
OUTLINE void screen_claims_vartime(const call *whole, span room) {
  const size_t most = MIN(MOST_CLAIMS, room.length / 8 * 5 / CLAIM_BYTES / 16 * 16);
  const ptrdiff_t count = (ptrdiff_t)MIN(whole->count, 1 << 20);
  /* A long batch needs less for each item, to find its first bad signature. */
  inquiry q = {.credit = MIN(CREDIT * count, LONG_CREDIT * count + SEARCH_CREDIT),
               .is_cramped = most < 128,
               .features = whole->features};
  call c = *whole;
  for (size_t left = c.count; left; left -= c.count, advance_call(&c, c.count)) {
    c.count = left <= most ? left : left < 2 * most ? left / 32 * 16 + 16 : most;
    if (!afford(&q, c.count, LOADING_COST)) {
      for (size_t i = 0; i < c.count; i++) *get_item(c.valid, i) = IN_DOUBT;
      continue;
    }
    const size_t used = (c.count * CLAIM_BYTES + 7) & -(size_t)8;
    claim_sum sum;
    q.terms = (claim_terms *)room.bytes, q.e = (scalar *)(q.terms + c.count);
    q.notes = (claim_notes *)(q.e + c.count), q.valid = c.valid;
    q.room = (span){room.bytes + used, room.length - used};
    load_claims_vartime(&q, &c);
    sum_claims_vartime(&sum, &q, 0, c.count);
    settle_claims_vartime(&q, 0, c.count, &sum);
    q.credit = MIN(q.credit, 1 << 30);
  }
}

OUTLINE uint32_t verify_together_vartime(const call *c) {
  run_with_scratch(screen_claims_vartime, c);
  for (call rest = *c; rest.count;) {
    call doubted = rest;
    doubted.count = 0;
    while (doubted.count < rest.count && *get_item(rest.valid, doubted.count) & IN_DOUBT)
      doubted.count++;
    advance_call(&rest, MAX(doubted.count, 1));
    c9767_run(c->backend, OP_verify, &doubted);
  }
  return *c->valid.first;
}
