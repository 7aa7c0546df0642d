/* Points to and from bytes, in constant time. docs/formats.md defines the encoding. */
#pragma once
#include "../../field/gf9767/encoding.h"
#include "affine.h"

enum { POINT_BYTES = 32, LAST_BYTE = POINT_BYTES - 1, SIGN_BIT = 0x40 };

LOCAL void affine_encode_x(strings bytes, const affine *p) {
  fe_encode(bytes, &p->u, OUT_OF_FIELD(THIRD));
}

OUTLINE void affine_encode(strings bytes, const affine *p) {
  word negative = fe_is_negative(&p->y), neutral = fe_is_zero(&p->y);
  affine_encode_x(bytes, p);
  FOR_WAYS(w) {
    uint8_t *to = bytes.way[w], fill = (uint8_t)WAY(neutral, w);
    for (int i = 0; i < POINT_BYTES; i++) to[i] |= fill;
    to[LAST_BYTE] = (to[LAST_BYTE] | (WAY(negative, w) & SIGN_BIT)) & 0x7f;
  }
}

LOCAL void point_encode(strings bytes, const point *p) {
  affine q;
  point_to_affine(&q, p);
  affine_encode(bytes, &q);
}

/* Turns the ways that failed a check into the base point, so that what follows stays on the curve.
 */
LOCAL word affine_keep_valid(affine *p, word valid) {
  affine base;
  affine_base(&base);
  affine_take(p, &base, ~valid);
  return valid;
}

LOCAL word last_byte_has(strings bytes, uint32_t bit) {
  word last = {0};
  FOR_WAYS(w) WAY(last, w) = bytes.way[w][LAST_BYTE];
  return ~word_is_zero(last & bit);
}

/* Reads x, and leaves y^2 in the place of y. Returns whether the bytes are well formed. */
LOCAL word decode_x(affine *r, strings bytes) {
  word valid = fe_decode(&r->u, bytes, INTO_FIELD(3));
  curve_equation(&r->y, &r->u);
  return valid & ~last_byte_has(bytes, 0x80);
}

/* Returns whether the bytes encode a point, which is never the neutral. */
OUTLINE word affine_decode(affine *r, strings bytes) {
  word valid = decode_x(r, bytes);
  valid &= fe_sqrt(&r->y, &r->y);
  fe_negate_if(&r->y, &r->y, fe_is_negative(&r->y) ^ last_byte_has(bytes, SIGN_BIT));
  return affine_keep_valid(r, valid);
}

/* The same answer, without finding y. */
LOCAL word encoding_is_valid(strings bytes) {
  affine p;
  word valid = decode_x(&p, bytes);
  return valid & fe_is_square(&p.y);
}

#if WAYS == 1
/* Returns whether the bytes are the neutral's, and if so makes r the neutral. */
LOCAL word affine_decode_neutral(affine *r, const uint8_t *bytes) {
  uint8_t all = bytes[LAST_BYTE] ^ 0x80;
  for (int i = 0; i < LAST_BYTE; i++) all &= bytes[i];
  word neutral = mask_if_zero(all ^ 0xffu);
  fe zero;
  fe_zero(&zero);
  fe_take(&r->u, &zero, neutral), fe_take(&r->y, &zero, neutral);
  return neutral;
}
#endif

/* 32 zero bytes encode the base point, but as a public key they are an unfilled buffer. */
LOCAL word public_key_is_filled(strings bytes) {
  word filled = {0};
  FOR_WAYS(w) WAY(filled, w) = ~bytes_are_zero(bytes.way[w], POINT_BYTES);
  return filled;
}

LOCAL word public_key_decode(affine *r, strings bytes) {
  return affine_decode(r, bytes) & public_key_is_filled(bytes);
}

/* Between calls a point is kept in full: x then y, 32 bytes each, and all zeros for the neutral. */
LOCAL void affine_store(strings bytes, const affine *p) {
  affine_encode_x(bytes, p);
  fe_encode(strings_skip(bytes, FE_BYTES), &p->y, OUT_OF_FIELD(1));
}

/* Returns whether the bytes hold a point of the group. */
OUTLINE word affine_load(affine *r, strings bytes) {
  fe gap;
  word valid = fe_decode(&r->u, bytes, INTO_FIELD(3));
  valid &= fe_decode(&r->y, strings_skip(bytes, FE_BYTES), INTO_FIELD(1));
  curve_equation(&gap, &r->u);
  fe_mul_sub(&gap, &r->y, &r->y, &gap);
  valid &= fe_is_zero(&gap) | (fe_is_zero(&r->u) & fe_is_zero(&r->y));
  return affine_keep_valid(r, valid);
}
