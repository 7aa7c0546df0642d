/* Pippenger's method on an Edwards curve, over any layout. */
#pragma once
#include "../../runtime/call.h"
#include "edwards.h"
#include "terms.h"

typedef struct {
  edwards sum;
  bool used;
} ALIASED bucket;

enum { MOST_BUCKET_BITS = 12 };

/* The digit of `width` bits at place `at`, from -2^(width - 1) to 2^(width - 1). One whose top bit
 * is set is negative, and the next reads that bit again as its carry. */
INLINE int window_digit_vartime(const scalar *k, size_t at, size_t width) {
  const uint32_t bits = at ? scalar_bits(k, at - 1, width + 1) : scalar_bits(k, 0, width) << 1;
  return (int)((bits + 1) / 2) - (int)(bits >> width << width);
}

LOCAL void bucket_add_vartime(bucket *to, const bucket *from) {
  packed addend;
  if (!from->used) return;
  if (to->used) {
    edwards_addend(&addend, &from->sum), edwards_add(&to->sum, &addend, 0, false);
  } else {
    *to = *from;
  }
}

/* The room holds at least two buckets. */
static void buckets_vartime(packed *out, const term *terms, size_t count, span room) {
  const size_t skipped = -(uintptr_t)room.bytes % _Alignof(bucket);
  const size_t most = (room.length - skipped) / sizeof(bucket);
  bucket *const buckets = (bucket *)(room.bytes + skipped), total = {.used = true};
  size_t bits = 0, width = 2;
  for (size_t i = 0; i < count; i++) bits += integer_length_vartime(&terms[i].k);
  /* A window costs an addition for each term that reaches it, and about three for each bucket. */
  const size_t reaching = bits / ORDER_BITS;
  while (width < MOST_BUCKET_BITS && (size_t)1 << width <= most &&
         (reaching + (3u << width)) * width < (reaching + (3u << (width - 1))) * (width + 1)) {
    width++;
  }
  const size_t length = (size_t)1 << (width - 1);
  CHECK(length <= most);

  edwards_identity(&total.sum);
  for (size_t at = ORDER_BITS / width * width;; at -= width) {
    for (size_t i = 0; i < length; i++) buckets[i].used = false;
    for (const term *t = terms; t < terms + count; t++) {
      const int value = window_digit_vartime(&t->k, at, width);
      if (!value) continue;
      bucket *b = &buckets[__builtin_abs(value) - 1];
      if (!b->used) edwards_identity(&b->sum), b->used = true;
      edwards_add(&b->sum, &t->point, value < 0, !FP_MONTGOMERY);
    }
    for (size_t i = length; i--;) {
      bucket_add_vartime(&total, &buckets[i]);
      if (i) bucket_add_vartime(&buckets[i - 1], &buckets[i]);
    }
    if (!at) break;
    for (size_t i = 0; i < width; i++) edwards_double(&total.sum);
  }
  edwards_pack(out, &total.sum);
}
