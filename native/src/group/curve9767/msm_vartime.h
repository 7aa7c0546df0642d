/* Sums of many public multiples: Straus's method for a few terms, and Pippenger's for more. */
#pragma once
#include "buckets_vartime.h"
#include "vartime.h"

typedef struct ALIASED {
  comb_entry point;
  scalar k;       /* below 2^251 */
  uint8_t gap[4]; /* zeros, which the top digit reads */
  uint8_t length; /* of k in bits, or 0 if the term counts for nothing */
  bool negative;
} term;

typedef struct {
  term *first;
  size_t count;
} term_list;

#define FOR_TERMS(t, list) for (term *t = (list).first; t < (list).first + (list).count; t++)

LOCAL bool entry_is_neutral_vartime(const comb_entry *p) {
  for (int i = 0; i < DEGREE; i++)
    if (p->y.c[i]) return false;
  return true;
}

/* Completes a term that has its point, and any scalar in k. */
OUTLINE void term_finish_vartime(term *t) {
  t->negative = scalar_bit(&t->k, ORDER_BITS - 1);
  if (t->negative) scalar_negate(&t->k, &t->k);
  zero_bytes(t->gap, sizeof t->gap);
  t->length = entry_is_neutral_vartime(&t->point) ? 0 : (uint8_t)integer_length_vartime(&t->k);
}

LOCAL void signed_entry_load(affine *r, signed_entry p) {
  entries_gather(r, (entry_places){entry_of(p)}, true);
  fe_negate_if(&r->y, &r->y, 0 - (word)(p & 1));
}

/* Pippenger's method pays sooner where lanes are wide. At least two rows share an inversion. */
#ifdef VEC_BITS
enum { STRAUS_MOST = 8, STRAUS_BITS = 3, LEAST_WAITING = VEC_BITS / 16 };
#else
enum { STRAUS_MOST = 24, STRAUS_BITS = 3, LEAST_WAITING = 16 };
#endif

OUTLINE void straus_vartime(point *r, term_list terms) {
  sparse_term sparse[STRAUS_MOST];
  affine tables[STRAUS_MOST][1 << STRAUS_BITS];
  size_t count = 0;
  FOR_TERMS(t, terms) {
    if (!t->length) continue;
    signed_entry_load(tables[count], (signed_entry)&t->point | t->negative);
    odd_multiples(tables[count], tables[count], 1, STRAUS_BITS);
    sparse_begin_vartime(&sparse[count], tables[count], STRAUS_BITS, &t->k);
    count++;
  }
  sum_terms_vartime(r, sparse, count, 1, NULL, 0);
}

/* Sorts the points by `rows` signed digits of `width` bits, from bit `low` on. A digit whose top
 * bit is set goes negative, and lends 1 to the next. */
OUTLINE void sort_terms_vartime(bucket_set *b, term_list terms, size_t low, size_t rows,
                                size_t width) {
  const uint32_t mask = (2u << width) - 1;
  FOR_TERMS(t, terms) {
    if (!t->length) continue;
    const size_t end = MIN(low + rows * width, t->length + 1u);
    const signed_entry p = (signed_entry)&t->point | t->negative;
    for (size_t at = low, row = 0; at < end; at += width, row += mask / 4 + 1) {
      uint32_t bits;
      copy_bytes(&bits, (uint8_t *)t + offsetof(term, k) + (at ? at - 1 : 0) / 8, sizeof bits);
      bits = at ? bits >> (at - 1) % 8 : bits << 1;
      const uint32_t negative = bits >> width & 1,
                     size = (((bits ^ (0 - negative)) & mask) + 1) / 2;
      if (size) bucket_put_vartime(b, row + size - 1, p ^ negative);
    }
  }
}

enum { MOST_WIDTH = 14, CACHED_BUCKETS = 2048, LEAST_SUM_ROOM = 8 * 1024 };

/* `bits` is the length of all the scalars together. */
OUTLINE void pippenger_vartime(point *r, term_list terms, size_t bits, span room) {
  CHECK(room.length >= LEAST_SUM_ROOM);
  const size_t most_waiting =
      MAX(LEAST_WAITING, MIN(MOST_PAIRS, room.length / 2 / PAIR_BYTES / 16 * 16));
  const size_t most_buckets =
      (room.length - sizeof(void *) - most_waiting * PAIR_BYTES) / BUCKET_BYTES;
  /* A digit costs an addition, and so does a bucket, as its first point is free. */
  size_t width = 2, length = 2;
  while (width < MOST_WIDTH && 2 * length <= most_buckets &&
         bits > ORDER_BITS * length * (width - 1)) {
    width++, length *= 2;
  }
  const size_t most_rows = MAX(1, MIN(most_buckets, CACHED_BUCKETS) / length);
  running_sum running = {r, 0, false};
  point_zero(r);
  for (size_t left = (ORDER_BITS + width - 1) / width; left;) {
    const size_t rows = MIN(left, most_rows);
    bucket_set b;
    left -= rows;
    buckets_start(&b, room.bytes, rows * length, most_waiting);
    sort_terms_vartime(&b, terms, left * width, rows, width);
    buckets_fold_vartime(&b, rows, length);
    for (size_t row = rows; row--;) {
      for (size_t place = length; place; place /= 2) {
        const signed_entry p = b.held[row * length + place - 1];
        affine q;
        running.doublings++;
        if (!p) continue;
        signed_entry_load(&q, p);
        running_add_vartime(&running, &q, 0);
      }
    }
  }
  running_settle_vartime(&running);
}

/* `room` is aligned to 8, and has at least LEAST_SUM_ROOM bytes. */
LOCAL void msm_vartime(point *r, term_list terms, span room) {
  size_t count = 0, bits = 0;
  FOR_TERMS(t, terms) count += t->length > 0, bits += t->length;
  if (count <= STRAUS_MOST) {
    straus_vartime(r, terms);
  } else {
    pippenger_vartime(r, terms, bits, room);
  }
}
