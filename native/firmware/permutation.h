/* The Keccak permutation of the small build, for keccak.h. */
#pragma once
#include "small_build.h"

#include "../src/base/compiler.h"

#if THUMB_KERNELS && COMPACT_BUILD
/* It has its own round constants, packed into 24 bytes. */
void c9767_compact_keccak(void *state);
#define PERMUTATION(state, iota) ((void)(iota), c9767_compact_keccak(state))
#elif THUMB_KERNELS
#define PERMUTATION c9767_keccak
void c9767_keccak(void *state, const uint64_t iota[24]);
#else
/* One unrolled round, in which every index and rotation is a constant that needs no helper. */
#define PERMUTATION permute_by_rounds
OUTLINE void permute_by_rounds(void *state, const uint64_t iota[24]);
#include "../src/symmetric/keccak.h"

OUTLINE void keccak_one_round(uint64_t *to, const uint64_t *from, uint64_t parity[5],
                              uint64_t iota) {
  keccak_round(to, from, parity, iota);
}

OUTLINE void permute_by_rounds(void *state, const uint64_t iota[24]) {
  uint64_t *lanes = state;
  uint64_t other[25];
  uint64_t parity[5];
  for (int x = 0; x < 5; x++) {
    parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
  }
  for (int round = 0; round < 24; round += 2) {
    keccak_one_round(other, lanes, parity, iota[round]);
    keccak_one_round(lanes, other, parity, iota[round + 1]);
  }
}
#endif
