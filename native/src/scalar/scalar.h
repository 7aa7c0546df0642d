/* Integers modulo a prime n, in constant time. A scalar is below n unless stated.
 *
 * The includer defines these first. A list is four 64-bit words, the highest first.
 *
 *   ORDER_BITS             the length of n
 *   ORDER_WORDS            n, as a list
 *   ORDER_R1, ORDER_R2     2^256 and 2^512 mod n, as lists
 *   ORDER_NEGATED_INVERSE  -1/n mod 2^64 */
#pragma once
#include "../base/secret.h"

#ifndef ORDER_BITS
#error "define the order's constants before including scalar.h"
#endif

#if defined(__SIZEOF_INT128__) && !defined(__wasm__) && !SMALL_CORE
typedef uint64_t scalar_limb;
__extension__ typedef unsigned __int128 scalar_wide;
#define LIMBS_OF(x) x
#else
typedef uint32_t scalar_limb;
typedef uint64_t scalar_wide;
#define LIMBS_OF(x) (uint32_t)(x), (uint32_t)((uint64_t)(x) >> 32)
#endif

enum {
  SCALAR_BYTES = 32,
  LIMB_WIDTH = 8 * sizeof(scalar_limb),
  LIMBS = SCALAR_BYTES / sizeof(scalar_limb)
};

typedef struct {
  scalar_limb limb[LIMBS];
} scalar;

#define FOR_SCALAR_LIMBS(i) UNROLL_IF_NATIVE for (int i = 0; i < LIMBS; i++)
#define LIMBS_OF_LIST(d, c, b, a) LIMBS_OF(a), LIMBS_OF(b), LIMBS_OF(c), LIMBS_OF(d)
#define HIGHEST_WORD(d, c, b, a) (uint64_t)(d)
#define LOWEST_WORD(d, c, b, a) (uint64_t)(a)
#define OF_LIST(macro, ...) macro(__VA_ARGS__)

_Static_assert(ORDER_BITS <= 254,
               "Montgomery products have no spare limb, so 4n must fit 256 bits");
_Static_assert(ORDER_BITS >= 250, "scalar_reduce_32 estimates its quotient in 32 bits");
_Static_assert(OF_LIST(HIGHEST_WORD, ORDER_WORDS) >> (ORDER_BITS - 1) % 64 == 1, "the length of n");
_Static_assert(OF_LIST(LOWEST_WORD, ORDER_WORDS) * ORDER_NEGATED_INVERSE == UINT64_MAX, "-1/n");

static const scalar MODULUS = {{OF_LIST(LIMBS_OF_LIST, ORDER_WORDS)}};
static const scalar TWO_TO_256 = {{OF_LIST(LIMBS_OF_LIST, ORDER_R1)}};
static const scalar TWO_TO_512 = {{OF_LIST(LIMBS_OF_LIST, ORDER_R2)}};

#ifndef limb_product
INLINE scalar_wide limb_product(scalar_limb a, scalar_limb b) { return (scalar_wide)a * b; }
#endif

/* Copies 256 bits, whatever their value. */
INLINE void scalar_load(scalar *r, const uint8_t *bytes) { copy_bytes(r, bytes, SCALAR_BYTES); }
INLINE void scalar_store(uint8_t *bytes, const scalar *a) { copy_bytes(bytes, a, SCALAR_BYTES); }

#if COMPACT_BUILD
/* a + factor b mod 2^256, for a factor below 2^15 in size. Returns the signed carry. It works on
 * 16 bits at a time, so that no sum needs 64. */
OUTLINE int32_t integer_add_multiple(scalar *r, const scalar *a, const scalar *b, int32_t factor) {
  typedef uint16_t ALIASED half_limb;
  int32_t carry = 0;
  for (size_t i = 0; i < SCALAR_BYTES / 2; i++) {
    carry += ((const half_limb *)a)[i] + factor * ((const half_limb *)b)[i];
    ((half_limb *)r)[i] = (uint16_t)carry;
    carry >>= 16;
  }
  return carry;
}

INLINE void integer_add_if(scalar *r, const scalar *a, const scalar *b, uint32_t mask) {
  integer_add_multiple(r, a, b, (int32_t)(0 - mask));
}

INLINE uint32_t integer_sub(scalar *r, const scalar *a, const scalar *b) {
  return opaque((uint32_t)integer_add_multiple(r, a, b, -1));
}
#else
/* a + (b & mask) mod 2^256. */
INLINE void integer_add_if(scalar *r, const scalar *a, const scalar *b, uint32_t mask) {
  scalar_wide carry = 0;
  FOR_SCALAR_LIMBS(i) {
    carry += (scalar_wide)a->limb[i] + (b->limb[i] & (scalar_limb)(int32_t)mask);
    r->limb[i] = (scalar_limb)carry;
    carry >>= LIMB_WIDTH;
  }
}

/* a - b mod 2^256. Returns whether a < b. */
INLINE uint32_t integer_sub(scalar *r, const scalar *a, const scalar *b) {
  scalar_limb borrow = 0;
  FOR_SCALAR_LIMBS(i) {
    scalar_wide difference = (scalar_wide)a->limb[i] - b->limb[i] - borrow;
    r->limb[i] = (scalar_limb)difference;
    borrow = (scalar_limb)(difference >> LIMB_WIDTH) & 1;
  }
  return mask_of_bit((uint32_t)borrow);
}
#endif

/* Strict decoding. Returns whether the integer is below n, and gives 0 if it is not. */
OUTLINE uint32_t scalar_decode(scalar *r, const uint8_t *bytes) {
  scalar unused;
  scalar_load(r, bytes);
  uint32_t valid = integer_sub(&unused, r, &MODULUS);
  FOR_SCALAR_LIMBS(i) r->limb[i] &= (scalar_limb)(int32_t)valid;
  return valid;
}

/* Right for any a and b with -n <= a - b < n. */
OUTLINE void scalar_sub(scalar *r, const scalar *a, const scalar *b) {
  uint32_t negative = integer_sub(r, a, b);
  integer_add_if(r, r, &MODULUS, negative);
}

LOCAL void scalar_add(scalar *r, const scalar *a, const scalar *b) {
  integer_add_if(r, a, b, ~0u);
  scalar_sub(r, r, &MODULUS);
}

LOCAL void scalar_negate(scalar *r, const scalar *a) { scalar_sub(r, &(scalar){{0}}, a); }

/* a b / 2^256 mod n, below 2n but not always below n. That holds for any 256-bit a, and also where
 * both are below 2n. The running sum stays below b + n. */
OUTLINE void integer_montgomery(scalar *r, const scalar *a, const scalar *b) {
  scalar sum = {{0}};
  KEEP_LOOP for (int i = 0; i < LIMBS; i++) {
    scalar_limb digit = a->limb[i],
                factor = (sum.limb[0] + digit * b->limb[0]) * (scalar_limb)ORDER_NEGATED_INVERSE;
    scalar_wide product = 0, multiple = 0;
    UNROLL for (int j = 0; j < LIMBS; j++) {
      product = limb_product(digit, b->limb[j]) + sum.limb[j] + (product >> LIMB_WIDTH);
      multiple =
          limb_product(factor, MODULUS.limb[j]) + (scalar_limb)product + (multiple >> LIMB_WIDTH);
      if (j) sum.limb[j - 1] = (scalar_limb)multiple;
    }
    sum.limb[LIMBS - 1] =
        (scalar_limb)(product >> LIMB_WIDTH) + (scalar_limb)(multiple >> LIMB_WIDTH);
  }
  UNROLL for (int i = 0; i < LIMBS; i++) r->limb[i] = sum.limb[i];
}

INLINE void scalar_montgomery(scalar *r, const scalar *a, const scalar *b) {
  integer_montgomery(r, a, b);
  scalar_sub(r, r, &MODULUS);
}

LOCAL void scalar_mul(scalar *r, const scalar *a, const scalar *b) {
  integer_montgomery(r, a, b);
  scalar_montgomery(r, r, &TWO_TO_512);
}

/* The quotient of any 256-bit integer by n, or one less, from the top 16 bits of both. */
INLINE uint32_t estimate_quotient(const scalar *a) {
  const uint32_t reciprocal =
      (1u << 25) / ((uint32_t)(MODULUS.limb[LIMBS - 1] >> (LIMB_WIDTH - 16)) + 1);
  return (uint32_t)(a->limb[LIMBS - 1] >> (LIMB_WIDTH - 16)) * reciprocal >> 25;
}

/* Any 256-bit integer mod n. */
INLINE void scalar_reduce_32(scalar *r, const uint8_t *bytes) {
  scalar multiple;
  scalar_load(r, bytes);
  scalar_limb quotient = estimate_quotient(r);
  scalar_wide carry = 0;
  FOR_SCALAR_LIMBS(i) {
    carry = limb_product(quotient, MODULUS.limb[i]) + (carry >> LIMB_WIDTH);
    multiple.limb[i] = (scalar_limb)carry;
  }
  integer_sub(r, r, &multiple);
  scalar_sub(r, r, &MODULUS);
}

/* 2^256 high + low mod n, for any two 256-bit integers. */
OUTLINE void scalar_fold(scalar *r, const scalar *high, const uint8_t *low) {
  scalar part;
  scalar_reduce_32(&part, low);
  scalar_montgomery(r, high, &TWO_TO_512);
  scalar_add(r, r, &part);
}

LOCAL void scalar_reduce_64(scalar *r, const uint8_t *bytes) {
#if COMPACT_BUILD /* Horner's rule in base 16, from the top 256 bits on. */
  _Static_assert(ORDER_BITS <= 252, "16 n must fit 256 bits");
  scalar_load(r, bytes + SCALAR_BYTES);
  for (size_t nibble = 2 * SCALAR_BYTES;;) {
    integer_add_multiple(r, r, &MODULUS, -(int32_t)estimate_quotient(r));
    scalar_sub(r, r, &MODULUS);
    if (!nibble--) break;
    integer_add_multiple(r, r, r, 15);
    r->limb[0] |= bytes[nibble / 2] >> nibble % 2 * 4 & 15;
  }
#else
  scalar_load(r, bytes + SCALAR_BYTES);
  scalar_fold(r, r, bytes);
#endif
}

LOCAL uint32_t scalar_is_zero(const scalar *a) {
  return bytes_are_zero((const uint8_t *)a, SCALAR_BYTES);
}

LOCAL void scalar_avoid_zero(scalar *a) { a->limb[0] |= scalar_is_zero(a) & 1; }

INLINE uint32_t scalar_bit(const scalar *a, size_t at) {
  return (uint32_t)(a->limb[at / LIMB_WIDTH] >> at % LIMB_WIDTH) & 1;
}

/* `count` bits of k, at most 16, from bit `at` on. Those past the end are 0. */
INLINE uint32_t scalar_bits(const scalar *k, size_t at, size_t count) {
  size_t i = at / LIMB_WIDTH, shift = at % LIMB_WIDTH;
  scalar_limb bits = i < LIMBS ? k->limb[i] >> shift : 0;
  if (shift && i + 1 < LIMBS) bits |= k->limb[i + 1] << (LIMB_WIDTH - shift);
  return (uint32_t)bits & ((1u << count) - 1);
}

/* a^(n - 2), by a sliding window over the public exponent. 0 gives 0. */
LOCAL void scalar_invert(scalar *r, const scalar *a) {
  scalar odd[16], exponent, power;
  integer_montgomery(&odd[0], a, &TWO_TO_512);
  integer_montgomery(&power, &odd[0], &odd[0]);
  KEEP_LOOP for (int i = 1; i < 16; i++) integer_montgomery(&odd[i], &odd[i - 1], &power);
  integer_sub(&exponent, &MODULUS, &(scalar){{2}});
  power = TWO_TO_256;
  uint32_t window = 0; /* the bits that wait for their product */
  KEEP_LOOP for (size_t at = ORDER_BITS; at--;) {
    integer_montgomery(&power, &power, &power);
    window = window << 1 | scalar_bit(&exponent, at);
    if (!(window & 1)) continue;
    size_t zeros = 0;
    while (zeros < at && !scalar_bit(&exponent, at - zeros - 1)) zeros++;
    if (zeros < at && zeros < 4 && window << (zeros + 1) < 32) continue;
    integer_montgomery(&power, &power, &odd[window / 2]);
    window = 0;
  }
  scalar_montgomery(r, &power, &(scalar){{1}});
}
