/* The kernel of poly1305.h for small cores: ten limbs of 13 bits, and no product over 32.
 *
 * Before a product, limb 1 is below 2^13 + 2^8 and the others below 2^13. A column then stays below
 * 2^13 * (46 * 2^13 + 5 * 2^8) < 2^31.53, and its carry below 2^18.53. */
#pragma once

enum { NARROW_LIMBS = 10, LOW_13 = (1 << 13) - 1 };

typedef struct {
  uint32_t column[NARROW_LIMBS]; /* the sum, not yet carried */
  /* factor[9 + j] is r's limb j, and factor[j - 1] is 5 times that, as 2^130 = 5. */
  uint32_t factor[2 * NARROW_LIMBS - 1];
} poly1305;

/* Limb i of a 128-bit number. */
INLINE uint32_t narrow_limb(const uint32_t *words, size_t i) {
  const size_t at = 13 * i / 32, shift = 13 * i % 32;
  if (shift <= 19) return words[at] << (19 - shift) >> 19;
  return words[at] >> shift | (at < 3 ? words[at + 1] << (51 - shift) >> 19 : 0);
}

#if THUMB_SYMMETRIC
void c9767_poly1305_block(poly1305 *mac, const uint8_t *block);
#define poly_group c9767_poly1305_block
#else
OUTLINE void poly_group(poly1305 *mac, const uint8_t *block) {
  uint32_t h[NARROW_LIMBS], words[4], carry = 0;
  copy_bytes(words, block, sizeof words);
  for (size_t i = 0; i < NARROW_LIMBS; i++) {
    carry += mac->column[i] + narrow_limb(words, i) + (i == NARROW_LIMBS - 1 ? 1 << 11 : 0);
    h[i] = carry & LOW_13, carry >>= 13;
  }
  h[0] += 5 * carry, h[1] += h[0] >> 13, h[0] &= LOW_13;
  CHECK(h[1] < (1 << 13) + (1 << 8));
  for (size_t k = 0; k < NARROW_LIMBS; k++) {
    uint32_t sum = 0;
    for (size_t i = 0; i < NARROW_LIMBS; i++) sum += h[i] * mac->factor[NARROW_LIMBS - 1 + k - i];
    mac->column[k] = sum;
  }
}
#endif

INLINE size_t poly_start(poly1305 *mac, const uint32_t r[4], size_t blocks) {
  (void)blocks;
  for (size_t j = 0; j < NARROW_LIMBS; j++) {
    const uint32_t limb = narrow_limb(r, j);
    mac->column[j] = 0, mac->factor[NARROW_LIMBS - 1 + j] = limb;
    if (j) mac->factor[j - 1] = 5 * limb;
  }
  return 0;
}

INLINE void poly_limbs(uint32_t h[5], poly1305 *mac) {
  uint32_t carry = 0;
  for (size_t i = 0; i < 5; i++) {
    const uint32_t low = carry + mac->column[2 * i], high = (low >> 13) + mac->column[2 * i + 1];
    h[i] = (low & LOW_13) | (high & LOW_13) << 13, carry = high >> 13;
  }
  h[0] += 5 * carry;
}
