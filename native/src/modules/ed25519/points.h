/* What signing and verifying share: hashes, and points as bytes. */
#pragma once
#include "../../field/prime/encoding.h"
#include "../../group/edwards/comb_table.h"
#include "../../symmetric/sha512.h"
#include "../prime/loops.h"
#include "loops.h"

enum { POINT_BYTES = FP_BYTES, SIGNATURE_BYTES = POINT_BYTES + SCALAR_BYTES };

/* The most points that share an inversion. */
enum { MOST_ENCODED = 16 };

/* The hash of some bytes and then one item's message, modulo the order. */
OUTLINE void hash_to_scalar(scalar *r, const uint8_t *start, size_t length, const call *c,
                            size_t item) {
  const uint32_t features = c->features;
  uint8_t digest[SHA512_BYTES];
  sha512 hash;
  sha512_start(&hash, BEST(sha512)->sha512);
  sha512_update(&hash, start, length);
  sha512_update_source(&hash, &c->data[0], item);
  sha512_finish(&hash, digest);
  scalar_reduce_64(r, digest);
}

/* RFC 8032's k. */
LOCAL void challenge(scalar *e, const uint8_t *r, const uint8_t *key, const call *c, size_t item) {
  uint8_t both[2 * POINT_BYTES];
  copy_bytes(both, r, POINT_BYTES), copy_bytes(both + POINT_BYTES, key, POINT_BYTES);
  hash_to_scalar(e, both, sizeof both, c, item);
}

/* Writes y, with the low bit of x on top. No Z is 0, as the formulas are complete. */
OUTLINE void encode_points(uint8_t (*encodings)[POINT_BYTES], const packed *points, size_t count) {
  fp before[MOST_ENCODED], running, t;
  CHECK(count <= MOST_ENCODED);
  fp_one(running);
  for (size_t i = 0; i < count; i++) {
    fp_copy(before[i], running);
    packed_get(t, &points[i], 2), fp_mul(running, running, t);
  }
  fp_invert(running, running);
  while (count--) {
    uint8_t x[FP_BYTES];
    fp_mul(before[count], before[count], running);
    packed_get(t, &points[count], 2), fp_mul(running, running, t);
    packed_get(t, &points[count], 1), fp_mul(t, t, before[count]), fp_encode(x, t);
    packed_get(t, &points[count], 0), fp_mul(t, t, before[count]), fp_encode(encodings[count], t);
    encodings[count][POINT_BYTES - 1] |= (uint8_t)(x[0] << 7);
  }
}

/* Whether decoding gave a point. */
INLINE bool is_decoded(const packed *addend) { return addend->word[0][2]; }

/* Whether 8 times a point or an addend is the identity, or it is no point. That is so just when x,
 * y or x^2 + y^2 is 0. In both forms, the first two elements' squares add up to a multiple of
 * x^2 + y^2, and the last element is one of x y. */
OUTLINE bool is_small_vartime(const packed *p) {
  fp a, b;
  packed_get(a, p, 0), packed_get(b, p, 1), fp_sqr(a, a), fp_sqr(b, b), fp_sum(a, a, b);
  packed_get(b, p, 3), fp_mul(a, a, b);
  return fp_is_zero(a);
}
