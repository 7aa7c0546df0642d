#pragma once
#include "../../field/prime/number.h"

/* A scalar as RFC 7748 reads it. */
LOCAL void clamp(number k, const uint8_t bytes[FP_BYTES]) {
  const uint64_t top = 1ull << (SCALAR_BITS - 1) % 64;
  number_from_bytes(k, bytes);
  k[0] &= -(uint64_t)COFACTOR;
  k[FP_WORDS - 1] = (k[FP_WORDS - 1] & (top - 1)) | top;
}
