/* The kernel of poly1305.h for hosts: five limbs of 26 bits, in each of POLY_WAYS lanes.
 *
 * Each lane has every POLY_WAYS-th block, and is multiplied by r^POLY_WAYS after each. After the
 * last, it is multiplied by the power that is due to its place in the group. */
#pragma once

/* The bound of a product's limbs. A block's are below 2^26. */
enum { POLY_CARRIED = (1 << 26) + 128 };

typedef struct {
  wide limb[5], folded[5]; /* operands; `folded` is 5 times `limb`, as 2^130 = 5 */
} poly_factor;

typedef struct {
  wide sum[5];
  wide top_bit; /* of the next group's blocks, but not of the zeros before the first */
  size_t groups_left;
  poly_factor powers[2]; /* for the last group, and for the others */
} poly1305;

INLINE void poly_carry(wide d[5], size_t from) {
  const wide carry = d[from] >> 26;
  d[from] &= LOW_26;
  d[(from + 1) % 5] += from == 4 ? carry + (carry << 2) : carry;
}

/* h is below 2^26 + POLY_CARRIED, so each limb of d gains less than 21 * 2^53.1 < 2^58. */
INLINE void poly_add_product(wide d[5], const wide h[5], const poly_factor *by) {
  UNROLL for (size_t i = 0; i < 5; i++) {
    for (size_t w = 0; w < POLY_WAYS; w++) CHECK(WIDE_LANE(h[i], w) < LOW_26 + POLY_CARRIED);
    UNROLL for (size_t k = 0; k < 5; k++) {
      d[k] += times(operand(h[i]), k >= i ? by->limb[k - i] : by->folded[5 + k - i]);
    }
  }
}

/* d is one such product. */
INLINE void poly_reduce(wide h[5], wide d[5]) {
  poly_carry(d, 3), poly_carry(d, 0), poly_carry(d, 4), poly_carry(d, 1);
  poly_carry(d, 2), poly_carry(d, 0), poly_carry(d, 3);
  UNROLL for (size_t i = 0; i < 5; i++) {
    for (size_t w = 0; w < POLY_WAYS; w++) CHECK(WIDE_LANE(d[i], w) < POLY_CARRIED);
    h[i] = d[i];
  }
}

INLINE void poly_multiply(wide h[5], const poly_factor *by) {
  wide d[5] = {0};
  poly_add_product(d, h, by);
  poly_reduce(h, d);
}

/* Adds the 128-bit numbers with these halves. */
INLINE void poly_add(wide h[5], wide low, wide high) {
  h[0] += low & LOW_26, h[1] += low >> 26 & LOW_26, h[2] += (low >> 52 | high << 12) & LOW_26;
  h[3] += high >> 14 & LOW_26, h[4] += high >> 40;
}

INLINE void poly_factor_of(poly_factor *f, const wide value[5]) {
  UNROLL for (size_t i = 0; i < 5; i++) {
    f->limb[i] = operand(value[i]), f->folded[i] = operand(value[i] + (value[i] << 2));
  }
}

INLINE size_t poly_start(poly1305 *mac, const uint32_t r[4], size_t blocks) {
  const size_t zeros = -blocks % POLY_WAYS;
  const wide none = {0};
  wide last[5];
  UNROLL for (size_t i = 0; i < 5; i++) mac->sum[i] = last[i] = none;
  poly_add(last, none + (r[0] | (uint64_t)r[1] << 32), none + (r[2] | (uint64_t)r[3] << 32));
  mac->top_bit = none + (1 << 24);
  mac->groups_left = (blocks + zeros) / POLY_WAYS;
#if POLY_WAYS > 1
  wide other[5];
  wide place = none; /* of each lane's block in a group, as poly_group loads them */
  UNROLL for (size_t w = 0; w < POLY_WAYS; w++) place[w] = w / 2 + w % 2 * POLY_WAYS / 2;
  mac->top_bit &= (wide)(place >= zeros);
  /* Lane 0 has r^bit. A lane takes that factor if the count of the blocks after its own has the
   * bit.
   */
  UNROLL for (size_t bit = 1; bit < POLY_WAYS; bit *= 2) {
    const wide takes = (wide)((place & bit) == 0);
    UNROLL for (size_t i = 0; i < 5; i++) { other[i] = (takes & last[i][0]) | (~takes & (i == 0)); }
    poly_factor_of(&mac->powers[1], other);
    poly_multiply(last, &mac->powers[1]);
  }
  UNROLL for (size_t i = 0; i < 5; i++) other[i] = none + last[i][0];
  poly_factor_of(&mac->powers[1], other);
#endif
  poly_factor_of(&mac->powers[0], last);
  return zeros * POLY_BLOCK;
}

#if POLY_WAYS > 1
INLINE void poly_add_group(wide h[5], poly1305 *mac, const uint8_t *group) {
  const row a = ((const loose_row *)group)[0], b = ((const loose_row *)group)[1];
  poly_add(h, (wide)PICK(a, b, LOW_PAIRS), (wide)PICK(a, b, HIGH_PAIRS));
  h[4] += mac->top_bit;
  mac->top_bit = (wide){0} + (1 << 24);
}
#endif

INLINE void poly_group(poly1305 *mac, const uint8_t *group) {
#if POLY_WAYS > 1
  poly_add_group(mac->sum, mac, group);
  poly_multiply(mac->sum, &mac->powers[--mac->groups_left > 0]);
#else
  uint64_t halves[2];
  copy_bytes(halves, group, sizeof halves);
  poly_add(mac->sum, halves[0], halves[1]);
  mac->sum[4] += 1 << 24;
  poly_multiply(mac->sum, &mac->powers[0]);
#endif
}

INLINE void poly_limbs(uint32_t h[5], poly1305 *mac) {
  CHECK(POLY_WAYS == 1 || !mac->groups_left);
  UNROLL for (size_t i = 0; i < 5; i++) {
    uint64_t sum = 0;
    UNROLL for (size_t w = 0; w < POLY_WAYS; w++) sum += WIDE_LANE(mac->sum[i], w);
    h[i] = (uint32_t)sum;
  }
}
