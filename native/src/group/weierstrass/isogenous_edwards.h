/* Wronski's route for y^2 = x^3 - 3x + b: over GF(p^3), where the cubic has the roots r0, r0 + R1
 * and r0 + R2, the curve is 2-isogenous to a x^2 + y^2 = 1 + d x^2 y^2 with a = 4 R1, d = 4 R2. */
#pragma once
#include "../../field/prime/cubic.h"
#include "../../scalar/words.h"

/* Inverted coordinates: the point (Z/X, Z/Y). They cannot hold the neutral element. */
typedef struct {
  cubic x, y, z;
} inverted;

typedef struct {
  cubic r0, r1_r2, gap, a, d; /* R1 R2, and R1 - R2 */
} isogeny;

LOCAL void isogeny_load(isogeny *e) {
  cubic_load(e->r0, ROOT_0), cubic_load(e->a, ROOT_GAP_1), cubic_load(e->d, ROOT_GAP_2);
  cubic_mul(e->r1_r2, e->a, e->d), cubic_sub(e->gap, e->a, e->d);
  for (int i = 0; i < 2; i++) cubic_add(e->a, e->a, e->a), cubic_add(e->d, e->d, e->d);
}

/* With w = x - r0, the image is (y/(R1 R2 - w^2), (y^2 - gap w^2)/(y^2 + gap w^2)). */
LOCAL void isogeny_forward(inverted *p, const isogeny *e, const fp x, const fp y) {
  cubic ww, yy, ordinate;
  cubic_embed(ww, x), cubic_sub(ww, ww, e->r0), cubic_mul(ww, ww, ww);
  cubic_embed(ordinate, y), cubic_mul(yy, ordinate, ordinate);
  cubic_sub(p->x, e->r1_r2, ww), cubic_mul(ww, ww, e->gap);
  cubic_add(p->y, yy, ww), cubic_sub(p->z, yy, ww);
  cubic_mul(p->x, p->x, p->z), cubic_mul(p->y, p->y, ordinate), cubic_mul(p->z, p->z, ordinate);
}

/* The dual: x = X^2/(4 Z^2) + r0 and y = gap X Y/(2 (Z^2 - Y^2)). There and back doubles. */
LOCAL void isogeny_back(fp x, fp y, const isogeny *e, const inverted *p) {
  cubic over, under, zz, t;
  cubic_mul(zz, p->z, p->z), cubic_add(under, zz, zz), cubic_add(under, under, under);
  cubic_mul(over, p->x, p->x), cubic_mul(t, under, e->r0), cubic_add(over, over, t);
  cubic_quotient(x, over, under);
  cubic_mul(over, p->x, p->y), cubic_mul(over, over, e->gap);
  cubic_mul(t, p->y, p->y), cubic_sub(under, zz, t), cubic_add(under, under, under);
  cubic_quotient(y, over, under);
}

/* p += q, for any two points whose sum is not neutral. */
OUTLINE void inverted_add(inverted *p, const inverted *q, const isogeny *e) {
  cubic zz, b, xx, yy, h, i;
  cubic_mul(zz, p->z, q->z), cubic_mul(b, zz, zz), cubic_mul(b, b, e->d);
  cubic_mul(xx, p->x, q->x), cubic_mul(yy, p->y, q->y);
  cubic_add(h, p->x, p->y), cubic_add(i, q->x, q->y), cubic_mul(i, i, h);
  cubic_sub(i, i, xx), cubic_sub(i, i, yy);
  cubic_mul(h, yy, e->a), cubic_sub(h, xx, h), cubic_mul(xx, xx, yy);
  cubic_add(p->x, xx, b), cubic_mul(p->x, p->x, h);
  cubic_sub(p->y, xx, b), cubic_mul(p->y, p->y, i);
  cubic_mul(p->z, zz, h), cubic_mul(p->z, p->z, i);
}

OUTLINE void inverted_double(inverted *p, const isogeny *e) {
  cubic xx, ayy, xy, s, t;
  cubic_mul(xx, p->x, p->x), cubic_mul(ayy, p->y, p->y), cubic_mul(ayy, ayy, e->a);
  cubic_mul(xy, p->x, p->y), cubic_add(xy, xy, xy);
  cubic_add(s, xx, ayy), cubic_sub(t, xx, ayy), cubic_mul(p->x, s, t);
  cubic_mul(xx, p->z, p->z), cubic_mul(xx, xx, e->d), cubic_add(xx, xx, xx), cubic_sub(s, s, xx);
  cubic_mul(p->y, xy, s), cubic_mul(p->z, t, xy);
}

enum { ODD_WIDTH = 4, ODD_MULTIPLES = 1 << (ODD_WIDTH - 1) };

/* [2 index + 1]P from the table of those, negated if the bit is set. */
LOCAL void inverted_select(inverted *r, const inverted *table, uint32_t index, uint32_t negative) {
  cubic negated;
  *r = table[0];
  KEEP_LOOP for (uint32_t i = 1; i < ODD_MULTIPLES; i++) {
    limb mask = limb_mask(mask_if_zero(index ^ i) & 1);
    cubic_take(r->x, table[i].x, mask), cubic_take(r->y, table[i].y, mask);
    cubic_take(r->z, table[i].z, mask);
  }
  cubic_sub(negated, r->x, r->x), cubic_sub(negated, negated, r->x);
  cubic_take(r->x, negated, limb_mask(negative));
}

/* p = [k]p for an odd k below the order. With odd digits every partial sum is odd and at most k,
 * so neither it nor its doublings are neutral. */
LOCAL void inverted_multiply(inverted *p, const uint64_t k[FP_WORDS], const isogeny *e) {
  enum { TOP = (SCALAR_BITS - 1) / ODD_WIDTH };
  inverted table[ODD_MULTIPLES], addend;
  table[0] = *p, inverted_double(p, e);
  for (int i = 1; i < ODD_MULTIPLES; i++) table[i] = table[i - 1], inverted_add(&table[i], p, e);
  inverted_select(p, table, number_bits(k, TOP * ODD_WIDTH + 1, ODD_WIDTH - 1), 0);
  KEEP_LOOP for (int at = (TOP - 1) * ODD_WIDTH; at >= 0; at -= ODD_WIDTH) {
    uint32_t bits = number_bits(k, at + 1, ODD_WIDTH), negative = ~bits >> (ODD_WIDTH - 1) & 1;
    for (int i = 0; i < ODD_WIDTH; i++) inverted_double(p, e);
    inverted_select(&addend, table, (bits ^ mask_of_bit(negative)) % ODD_MULTIPLES, negative);
    inverted_add(p, &addend, e);
  }
}

/* Replaces k by ORDER - k unless its low bit is `parity`. Returns a mask that says if it did. */
LOCAL uint32_t force_parity(uint64_t k[FP_WORDS], uint32_t parity) {
  uint64_t negated[FP_WORDS];
  uint32_t wrong = mask_of_bit(number_bit(k, 0) ^ parity);
  number_subtract(negated, ORDER, k, ~0u);
  bytes_take((uint8_t *)k, (const uint8_t *)negated, sizeof negated, wrong);
  return wrong;
}

/* (x, y) = [k](x, y), for k from 1 to ORDER - 1, by an odd multiplier that is ±k/2. Spoils k. */
OUTLINE void multiply_through_edwards(fp x, fp y, uint64_t k[FP_WORDS]) {
  isogeny e;
  inverted p;
  uint32_t negated = force_parity(k, 0);
  FOR_WORDS(i) k[i] = k[i] >> 1 | (uint64_t)number_bit(k, 64 * i + 64) << 63;
  negated ^= force_parity(k, 1);
  isogeny_load(&e);
  isogeny_forward(&p, &e, x, y);
  inverted_multiply(&p, k, &e);
  isogeny_back(x, y, &e, &p);
  fp_negate_if(y, negated);
}
