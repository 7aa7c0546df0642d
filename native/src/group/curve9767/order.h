/* Curve9767's prime order n, and the arithmetic modulo it. */
#pragma once

#define ORDER_BITS 252
#define ORDER_WORDS 0x0e204b002e7bdf53, 0x9f8b2e0ed634742d, 0x33527e75417be49b, 0xfb31f1a665275e71
#define ORDER_R1 0x01bab9fcbb4a4c1e, 0xc836c2f4f04fd4d2, 0x64331bc16549ed08, 0x567d024ce33b5c0e
#define ORDER_R2 0x0b9b57992ca456c5, 0x160058003c001ceb, 0x2e60892bd6436682, 0x07642a60a62b881b
#define ORDER_NEGATED_INVERSE 0xb69135142e0f5d6f

#include "../../scalar/digits.h"
#include "../../scalar/split.h"

typedef struct {
  word part[SIGNED_PARTS(256)];
} signed_bits;

/* Each way's scalar as `length` signed bits, from ORDER_BITS to 256 of them. */
OUTLINE void to_signed_bits(signed_bits *r, const scalar k[WAYS], size_t length) {
  CHECK(ORDER_BITS <= length && length <= 256);
#if COMPACT_BUILD /* recode_signed on the scalar routine, which is linked anyway. */
  scalar odd;
  uint32_t above = (uint32_t)integer_add_multiple(&odd, k, &MODULUS, (int32_t)(k->limb[0] & 1) - 1);
  for (size_t i = LIMBS; i--; above = odd.limb[i]) r->part[i] = above << 31 | odd.limb[i] >> 1;
  r->part[LIMBS - 1] ^= 1u << (length - 1) % 32;
#else
  FOR_WAYS(w) recode_signed(r->part, w, SIGNED_PARTS(256), &k[w], &MODULUS, SCALAR_BYTES, length);
#endif
}
