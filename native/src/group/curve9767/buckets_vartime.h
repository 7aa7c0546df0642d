/* Buckets that add up the public points put into them.
 *
 * A bucket holds at most one point. The next to come takes it out again, and the two wait as a
 * pair. Many pairs are added at once, and each sum then comes to its bucket in turn. So no addition
 * waits for another, however the points are spread. */
#pragma once
#include "../../runtime/call.h"
#include "bulk.h"

typedef struct {
  signed_entry *held; /* 0 for an empty bucket */
  pair *pairs;
  size_t waiting, most_waiting;
  comb_entry *places; /* for sums */
  size_t place_count;
  comb_entry **free; /* the top of a stack of them */
} bucket_set;

/* Each bucket may hold a sum, and each pair two. */
enum {
  PLACE_BYTES = sizeof(comb_entry) + sizeof(comb_entry *),
  BUCKET_BYTES = sizeof(signed_entry) + PLACE_BYTES,
  PAIR_BYTES = sizeof(pair) + 2 * PLACE_BYTES,
};

/* Lays empty buckets out in `room`, which is aligned to 8. It needs a pointer's size more than they
 * do. */
LOCAL void buckets_start(bucket_set *b, uint8_t *room, size_t count, size_t most_waiting) {
  b->waiting = 0, b->most_waiting = most_waiting, b->place_count = count + 2 * most_waiting;
  b->pairs = (pair *)room, b->held = (signed_entry *)(b->pairs + most_waiting);
  b->places = (comb_entry *)(b->held + count);
  b->free = (comb_entry **)(b->places + b->place_count);
  zero_bytes(b->held, count * sizeof *b->held);
  for (size_t i = b->place_count; i--;) *b->free++ = &b->places[i];
}

/* Frees the place of a point, if it is a sum. */
INLINE void buckets_release(bucket_set *b, signed_entry p) {
  *b->free = entry_of(p);
  b->free += p - (uintptr_t)b->places < b->place_count * sizeof(comb_entry);
}

/* Without a branch, as no predictor could guess it. There must be room for a pair. */
INLINE void bucket_receive(bucket_set *b, size_t at, signed_entry p) {
  const signed_entry held = b->held[at], empty = held == 0;
  pair *next = &b->pairs[b->waiting];
  __builtin_prefetch((void *)held), __builtin_prefetch((void *)(held + 64));
  next->p = held, next->q = p, next->tag = (uint32_t)at;
  b->held[at] = p & (0 - empty);
  b->waiting += 1 - empty;
}

/* Adds up the pairs that wait. Their sums may make new ones. */
OUTLINE void buckets_step_vartime(bucket_set *set) {
  bucket_set copy = *set, *b = &copy; /* which no store can change */
  const size_t count = b->waiting;
  pair *const end = b->pairs + count;
  for (size_t i = count; i--;) {
    pair *two = &b->pairs[i];
    buckets_release(b, two->p), buckets_release(b, two->q);
    two->sum = *--b->free, two->cancels = false;
  }
  BULK(add_pairs_vartime)(b->pairs, count);
  b->waiting = 0;
  for (pair *two = b->pairs; two < end; two++) {
    if (two->cancels) {
      *b->free++ = two->sum;
    } else {
      bucket_receive(b, two->tag, (signed_entry)two->sum);
    }
  }
  *set = copy;
}

/* The point must stay where it is until the buckets have settled. */
INLINE void bucket_put_vartime(bucket_set *b, size_t at, signed_entry p) {
  bucket_receive(b, at, p);
  while (b->waiting == b->most_waiting) buckets_step_vartime(b);
}

LOCAL void buckets_settle_vartime(bucket_set *b) {
  while (b->waiting) buckets_step_vartime(b);
}

/* Takes rows of `length` buckets, a power of 2, in which a point counts for its place, from 1 on.
 * Leaves the same total in the places that are powers of 2, for two additions a bucket. */
OUTLINE void buckets_fold_vartime(bucket_set *b, size_t rows, size_t length) {
  buckets_settle_vartime(b);
  for (size_t half = length / 2; half > 1; half /= 2) {
    for (size_t row = 0; row < rows * length; row += length) {
      for (size_t rest = 1; rest < half; rest++) {
        const signed_entry p = b->held[row + half + rest - 1];
        if (!p) continue;
        comb_entry *copy = *--b->free;
        *copy = *entry_of(p);
        bucket_put_vartime(b, row + half - 1, (signed_entry)copy | (p & 1));
        bucket_put_vartime(b, row + rest - 1, p);
      }
    }
    buckets_step_vartime(b); /* each bucket below `half` has at most one pair */
  }
  buckets_settle_vartime(b);
}
