/* Keccak-f[1600] (FIPS 202) on KECCAK_WAYS states at once. */
#pragma once
#include "../base/ways.h"

/* A unit that hashes little defines COMPACT_KECCAK as 1. Otherwise every index and rotation of a
 * round is a constant, which a small core needs too, as it has only a helper for other rotations.
 */
#if COMPACT_KECCAK
#define KECCAK_LOOP KEEP_LOOP
#else
#define KECCAK_LOOP ALWAYS_UNROLL
#endif

#ifndef KECCAK_WAYS
#define KECCAK_WAYS MAX(WAYS / 2, 1)
#endif
#if KECCAK_WAYS == 1
typedef uint64_t keccak_lane;
#else
typedef uint64_t keccak_lane __attribute__((vector_size(8 * KECCAK_WAYS)));
#endif

typedef struct {
  _Alignas(keccak_lane) uint64_t lane[25][WAYS];
} keccak_state;

static const uint64_t KECCAK_IOTA[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};

static const uint8_t KECCAK_RHO[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                       25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

INLINE keccak_lane keccak_rotate(keccak_lane x, int by) {
  return by ? x << by | x >> (64 - by) : x;
}

/* WebAssembly has no scalar and-not. Keeping these six lanes complemented during a permutation lets
 * chi use plain `and` and `or` for all but about one lane in each row. */
#if defined(__wasm__) && KECCAK_WAYS == 1 && !COMPACT_KECCAK
enum { KECCAK_COMPLEMENTED = 1 << 1 | 1 << 2 | 1 << 8 | 1 << 12 | 1 << 17 | 1 << 20 };
#else
enum { KECCAK_COMPLEMENTED = 0 };
#endif

/* These are macros so that they fold to constants in builds that do not force inlining. */
#define IS_COMPLEMENTED(index) (KECCAK_COMPLEMENTED >> (index) & 1)
#define IS_PARITY_COMPLEMENTED(x) __builtin_parity(KECCAK_COMPLEMENTED & 0x108421 << (x) % 5)
#define COMPLEMENT_IF(condition, lane) ((condition) ? ~(lane) : (lane))

/* One round. `parity` holds the column parities of `from`, and leaves with those of `to`. */
INLINE void keccak_round(keccak_lane *to, const keccak_lane *from, keccak_lane parity[5],
                         uint64_t iota) {
  keccak_lane theta[5];
  KECCAK_LOOP for (int x = 0; x < 5; x++) {
    theta[x] = parity[(x + 4) % 5] ^ keccak_rotate(parity[(x + 1) % 5], 1);
  }
  KECCAK_LOOP for (int y = 0; y < 5; y++) {
    keccak_lane row[5];
    unsigned complemented = 0; /* bit x is set if row[x] is complemented */
    KECCAK_LOOP for (int x = 0; x < 5; x++) {
      int column = (x + 3 * y) % 5, at = column + 5 * x;
      row[x] = keccak_rotate(from[at] ^ theta[column], KECCAK_RHO[at]);
      complemented |= (unsigned)(IS_COMPLEMENTED(at) ^ IS_PARITY_COMPLEMENTED(column + 4) ^
                                 IS_PARITY_COMPLEMENTED(column + 1))
                      << x;
    }
    KECCAK_LOOP for (int x = 0; x < 5; x++) {
      const keccak_lane b = COMPLEMENT_IF(complemented >> (x + 1) % 5 & 1, row[(x + 1) % 5]);
      const keccak_lane c = COMPLEMENT_IF(complemented >> (x + 2) % 5 & 1, row[(x + 2) % 5]);
      const bool is_inverted = (complemented >> x & 1) != IS_COMPLEMENTED(x + 5 * y);
      keccak_lane lane = row[x] ^ (is_inverted ? b | ~c : ~b & c);
      if (x + y == 0) lane ^= iota;
      to[x + 5 * y] = lane;
      parity[x] = y ? parity[x] ^ lane : lane;
    }
  }
}

/* Two rounds in a step need no copy of the state, and one is half the download. In WebAssembly only
 * the permutation that hashes long messages in the SIMD module has two. */
#if defined(__wasm__) && !(defined(__wasm_simd128__) && KECCAK_WAYS == 1 && !COMPACT_KECCAK)
enum { KECCAK_ROUNDS_IN_STEP = 1 };
#else
enum { KECCAK_ROUNDS_IN_STEP = 2 };
#endif

#ifdef PERMUTATION /* the kernel's own */
INLINE void keccak_permute(keccak_state *state) { PERMUTATION(state, KECCAK_IOTA); }
#else
OUTLINE void keccak_permute(keccak_state *state) {
  KEEP_LOOP for (size_t w = 0; w < WAYS; w += KECCAK_WAYS) {
    keccak_lane a[25], b[25], parity[5];
    KECCAK_LOOP for (int i = 0; i < 25; i++) {
      a[i] = COMPLEMENT_IF(IS_COMPLEMENTED(i), *(keccak_lane *)&state->lane[i][w]);
      parity[i % 5] = i < 5 ? a[i] : parity[i % 5] ^ a[i];
    }
    KEEP_LOOP for (int round = 0; round < 24; round++) {
      keccak_round(b, a, parity, KECCAK_IOTA[round]);
      if (KECCAK_ROUNDS_IN_STEP == 2) {
        keccak_round(a, b, parity, KECCAK_IOTA[++round]);
      } else {
        KECCAK_LOOP for (int i = 0; i < 25; i++) a[i] = b[i];
      }
    }
    KECCAK_LOOP for (int i = 0; i < 25; i++) {
      *(keccak_lane *)&state->lane[i][w] = COMPLEMENT_IF(IS_COMPLEMENTED(i), a[i]);
    }
  }
}
#endif
