/* SHA-256's compression function (FIPS 180-4) in plain C, on WAYS chains at once. */
#pragma once
#include "../base/ways.h"
#include "generated/sha256_constants.h"

enum { SHA256_BYTES = 32, SHA256_BLOCK = 64 };

INLINE uint32_t big_word(const uint8_t *b) {
#if SMALL_CORE
  return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
#else
  uint32_t little;
  copy_bytes(&little, b, 4);
  return swap_bytes(little);
#endif
}

INLINE word turn(word x, int bits) { return x >> bits | x << (32 - bits); }

/* Sixteen rounds at a time bring the schedule and the state back to their places. */
#if SMALL_CORE || SMALL_DOWNLOAD
#define ROUNDS_TOGETHER 1
#else
#define ROUNDS_TOGETHER 16
#endif

/* Takes in one block for each way. They lie one after another. */
OUTLINE void sha256_compress(word chain[8], const uint8_t *blocks) {
  word w[16];
  KEEP_LOOP for (size_t i = 0; i < 16; i++) {
    UNROLL FOR_WAYS(way) WAY(w[i], way) = big_word(blocks + SHA256_BLOCK * way + 4 * i);
  }
  word a = chain[0], b = chain[1], c = chain[2], d = chain[3];
  word e = chain[4], f = chain[5], g = chain[6], h = chain[7];
  KEEP_LOOP for (size_t first = 0; first < 64; first += ROUNDS_TOGETHER) {
    ALWAYS_UNROLL for (size_t i = 0; i < ROUNDS_TOGETHER; i++) {
      const size_t t = ROUNDS_TOGETHER == 1 ? first : i;
      if (first >= 16) {
        const word x = w[(t + 1) % 16], y = w[(t + 14) % 16];
        w[t % 16] += (turn(x, 7) ^ turn(x, 18) ^ x >> 3) + w[(t + 9) % 16] +
                     (turn(y, 17) ^ turn(y, 19) ^ y >> 10);
      }
      const word sum = h + SHA256_K[first + i] + w[t % 16] + (g ^ (e & (f ^ g))) +
                       (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25));
      const word mixed = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + (b ^ ((a ^ b) & (b ^ c)));
      h = g, g = f, f = e, e = d + sum, d = c, c = b, b = a, a = sum + mixed;
    }
  }
  chain[0] += a, chain[1] += b, chain[2] += c, chain[3] += d;
  chain[4] += e, chain[5] += f, chain[6] += g, chain[7] += h;
}
