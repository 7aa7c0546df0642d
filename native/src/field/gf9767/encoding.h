/* Elements to and from bytes. docs/formats.md defines the encodings. */
#pragma once
#include "field.h"
#include "generated/constants.h"

enum { FE_BYTES = 32, FE_MAP_BYTES = 48 };

/* The residue from 0 to p - 1, for |x| < p. */
INLINE uint32_t least_residue(int32_t x) { return (uint32_t)(x + ((x >> 31) & P)); }

/* A small core would call memcpy for an unaligned word. */
INLINE void put_low_bytes(uint8_t *bytes, uint32_t value, size_t count) {
#if SMALL_CORE
  _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i++) bytes[i] = (uint8_t)(value >> 8 * i);
#else
  copy_bytes(bytes, &value, count);
#endif
}

/* Three coefficients share five bytes: 11 bits each, then their top digits in base 5. */
LOCAL void pack_coefficients(uint8_t *bytes, const coefficients *from) {
  for (int i = 0; i < 18; i += 3, bytes += 5) {
    uint32_t a = least_residue(from->c[i]), b = least_residue(from->c[i + 1]);
    uint32_t c = least_residue(from->c[i + 2]);
    uint32_t low = (a & 2047) | (b & 2047) << 11 | c << 22;
    put_low_bytes(bytes, low, 4);
    bytes[4] = (uint8_t)((c >> 10 & 1) | ((a >> 11) + 5 * (b >> 11) + 25 * (c >> 11)) << 1);
  }
  put_low_bytes(bytes, least_residue(from->c[18]), 2);
}

/* Ignores the top two bits. Coefficients are below 2^14; returns whether all are below p. */
LOCAL uint32_t unpack_coefficients(coefficients *to, const uint8_t *bytes) {
  for (int i = 0; i < 18; i += 3, bytes += 5) {
    uint32_t low, digits = bytes[4] >> 1;
    copy_bytes(&low, bytes, 4);
    uint32_t fifth = digits * 103 >> 9, top = digits * 41 >> 10; /* exact for 0 to 127 */
    to->c[i] = (int16_t)((low & 2047) | (digits - 5 * fifth) << 11);
    to->c[i + 1] = (int16_t)((low >> 11 & 2047) | (fifth - 5 * top) << 11);
    to->c[i + 2] = (int16_t)(low >> 22 | (bytes[4] & 1u) << 10 | top << 11);
  }
  to->c[18] = (int16_t)(bytes[0] | (bytes[1] & 63) << 8);
  to->c[DEGREE] = 0;
  uint16_t slack = 0;
  for (int i = 0; i < PADDED; i++) slack |= (uint16_t)(P - 1 - to->c[i]);
  return mask_if_zero(slack >> 15);
}

/* The true coefficients of k a, from -4883 to 4883, for OUT_OF_FIELD(k). */
#define OUT_OF_FIELD(k) FRACTION((k) * R_INVERSE)
LOCAL void fe_export(coefficients to[WAYS], const fe *a, uint32_t factor) {
  fe plain;
  fe_scale(&plain, a, factor);
  fe_get(to, &plain);
}

/* k times the element with these true coefficients, each below 2^14, for INTO_FIELD(k). */
#define INTO_FIELD(k) FRACTION((k) * R)
LOCAL void fe_import(fe *r, const coefficients from[WAYS], uint32_t factor) {
  fe_set(r, from, 1 << 14);
  fe_scale(r, r, factor);
}

OUTLINE void fe_encode(strings bytes, const fe *a, uint32_t factor) {
  coefficients plain[WAYS];
  fe_export(plain, a, factor);
  FOR_WAYS(w) pack_coefficients(bytes.way[w], &plain[w]);
}

/* Returns whether every coefficient was in range. */
OUTLINE word fe_decode(fe *r, strings bytes, uint32_t factor) {
  coefficients plain[WAYS];
  word valid = {0};
  FOR_WAYS(w) WAY(valid, w) = unpack_coefficients(&plain[w], bytes.way[w]);
  fe_import(r, plain, factor);
  return valid;
}

/* Whether the highest coefficient that is not 0 is 4884 or more, which here is negative. */
OUTLINE word fe_is_negative(const fe *a) {
  fe plain;
  fe_scale(&plain, a, OUT_OF_FIELD(1));
  word highest = {0};
  for (size_t m = 0; m < PADDED / 2; m++) {
    word pair;
    copy_bytes(&pair, raw_pair(&plain.raw, 0, m), sizeof pair);
    pair |= (pair << 16) & word_is_zero(pair >> 16);
    highest = pair | (highest & word_is_zero(pair));
  }
  return ~word_is_zero(highest >> 31);
}

/* The quotient of a sum from -p to 2^27, and its remainder. */
INLINE int32_t divide_by_p(int16_t *remainder, int32_t sum) {
  int32_t estimate = ((sum >> 11) * 27483) >> 17; /* the quotient or one less */
  int32_t rest = sum - estimate * P - P;
  int32_t below = (int32_t)opaque((uint32_t)(rest >> 31));
  CHECK(-P <= rest && rest < P);
  *remainder = (int16_t)(rest + (below & P));
  return estimate + 1 + below;
}

/* A 384-bit integer, in a form that yields each of its digits in base p before any carry. */
#if SMALL_CORE || (defined(__wasm__) && !defined(WEIGHS_BYTES))
typedef int16_t uncarried[DEGREE];

/* Horner's rule needs no table. Each 16 bits add less than 1.25 digits. */
OUTLINE void uncarried_load(uncarried digits, const uint8_t *bytes) {
  zero_bytes(digits, sizeof(uncarried));
  for (int at = FE_MAP_BYTES, quarters = 4; (at -= 2) >= 0;) {
    int32_t carry = bytes[at] | bytes[at + 1] << 8;
    quarters += 5;
    int16_t *digit = digits, *end = digits + MIN(quarters >> 2, DEGREE);
    do {
      int32_t sum = *digit * 65536 + carry; /* below 2^31 in size */
      carry = (sum >> 13) * 6871 >> 13;     /* nearly the quotient */
      sum -= carry * P;
      CHECK(-P / 2 < sum && sum < 2 * P);
      *digit = (int16_t)sum;
    } while (++digit != end);
    CHECK(!carry || end == digits + DEGREE);
  }
}

INLINE int32_t uncarried_digit(const uncarried digits, int k) { return digits[k]; }
#elif defined(WEIGHS_BYTES)
typedef const uint8_t *uncarried[1];

#ifdef __wasm__
/* Digit k of 256^i in base p. Working them out takes less time than downloading them would. */
static int16_t BYTE_WEIGHTS[DEGREE][FE_MAP_BYTES];

OUTLINE void build_byte_weights(void) {
  for (int i = 0; i < FE_MAP_BYTES; i++) {
    int32_t carry = !i;
    for (int k = 0; k < DEGREE; k++) {
      carry = divide_by_p(&BYTE_WEIGHTS[k][i], carry + (i ? 256 * BYTE_WEIGHTS[k][i - 1] : 0));
    }
  }
}
#endif

INLINE void uncarried_load(uncarried input, const uint8_t *bytes) {
#ifdef __wasm__
  if (!BYTE_WEIGHTS[DEGREE - 1][FE_MAP_BYTES - 1]) build_byte_weights(); /* the last one written */
#endif
  *input = bytes;
}

INLINE int32_t uncarried_digit(uncarried input, int k) {
  return raw_weigh_bytes(*input, BYTE_WEIGHTS[k], FE_MAP_BYTES);
}
#else
typedef int16_t uncarried[FE_MAP_BYTES];

INLINE void uncarried_load(uncarried input, const uint8_t *bytes) {
  for (int i = 0; i < FE_MAP_BYTES; i++) input[i] = bytes[i];
}

INLINE int32_t uncarried_digit(const uncarried input, int k) {
  int32_t sum = 0;
  for (int i = 0; i < FE_MAP_BYTES; i++) sum += input[i] * BYTE_WEIGHTS[k][i];
  return sum;
}
#endif

/* MapToField: the low 19 digits, in base p, of a 384-bit integer. */
OUTLINE void fe_map(fe *r, strings bytes) {
  coefficients digits[WAYS];
  FOR_WAYS(w) {
    uncarried input;
    uncarried_load(input, bytes.way[w]);
    int32_t carry = 0;
    KEEP_LOOP for (int k = 0; k < DEGREE; k++) {
      int32_t sum = uncarried_digit(input, k) + carry; /* from -p to 48 * 255 * p + 2^14 < 2^27 */
      carry = divide_by_p(&digits[w].c[k], sum);
    }
    digits[w].c[DEGREE] = 0;
  }
  fe_import(r, digits, INTO_FIELD(1));
}
