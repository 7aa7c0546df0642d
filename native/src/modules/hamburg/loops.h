/* The long loop that only this curve has. */
#pragma once
#include "../../field/prime/powers.h"

#if FP_WAYS == 1
#include "../../field/prime/encoding.h"

/* Raises a number to the power (p - 3)/4. Each product waits for the last, so lanes are no help. */
static void inverse_root(uint64_t *number) {
  fp a;
  fp_load(a, number), fp_pow(a, a, FP_ROOT_EXPONENT), fp_encode((uint8_t *)number, a);
}
#define OWN_MEMBERS .inverse_root = inverse_root
#else
#define OWN_MEMBERS
#endif
