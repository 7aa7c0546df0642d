/* Sums of many multiples. A term is a point in full (64 bytes) and then its scalar, and terms lie
 * `stride` bytes apart. */
#pragma once
#include "codec.h"
#include "multiply.h"

/* The widest lanes take fewer, to stay within MAX_STACK_BYTES. */
enum { MSM_GROUP = WAYS > 8 ? 5 : 8 };

/* Returns whether each way's term is valid. */
LOCAL word term_load(affine *p, scalar k[WAYS], strings terms) {
  word valid = affine_load(p, terms);
  FOR_WAYS(w) WAY(valid, w) &= scalar_decode(&k[w], terms.way[w] + 2 * FE_BYTES);
  return valid;
}

/* The sum of up to MSM_GROUP terms for each way, in constant time. They share their doublings, and
 * any two may be related, so every addition is complete. Returns whether all were valid. */
OUTLINE word msm_group(affine *r, const uint8_t *terms, size_t stride, size_t count) {
  window_term rows[MSM_GROUP];
  size_t row_count = (count + WAYS - 1) / WAYS;
  word valid = ~(word){0};
  for (size_t i = 0; i < row_count; i++) {
    scalar k[WAYS];
    size_t left = count - i * WAYS;
    valid &= term_load(r, k, strings_at(terms + i * WAYS * stride, stride, left));
    for (size_t w = left; w < WAYS; w++) k[w] = (scalar){{0}};
    window_prepare(&rows[i], r, k);
  }
  point sum;
  point_zero(&sum);
  for (size_t place = WINDOW_DIGITS; place--;) {
    for (size_t i = 0; i < row_count; i++) {
      window_select(r, &rows[i], place);
      point_add(&sum, r);
    }
    if (place) point_double(&sum, WINDOW);
  }
  point_to_affine(r, &sum);
  return valid;
}

/* Adds up the ways, and leaves the total in the first. */
LOCAL void affine_sum_ways(affine *p) {
  for (size_t half = WAYS / 2; half; half /= 2) {
    uint8_t stored[WAYS][2 * FE_BYTES];
    affine upper;
    affine_store(EACH(stored), p);
    affine_load(&upper, strings_at(stored[half], sizeof stored[0], half));
    affine_add(p, &upper);
  }
}

/* The sum of `count` terms, in the first way, in constant time. Returns whether all were valid. */
LOCAL uint32_t msm(affine *r, const uint8_t *terms, size_t stride, size_t count) {
  uint32_t are_all_valid = ~0u;
  fe_zero(&r->u), fe_zero(&r->y);
  for (size_t done = 0; done < count; done += MSM_GROUP * WAYS) {
    affine part;
    word valid =
        msm_group(&part, terms + done * stride, stride, MIN(count - done, MSM_GROUP * WAYS));
    FOR_WAYS(w) are_all_valid &= WAY(valid, w);
    affine_add(r, &part);
  }
  affine_sum_ways(r);
  return are_all_valid;
}
