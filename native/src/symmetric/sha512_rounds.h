/* SHA-512's compression function (FIPS 180-4). */
#pragma once
#include "../base/compiler.h"
#include "generated/sha512_constants.h"

enum { SHA512_BYTES = 64, SHA512_BLOCK = 128, SHA512_ROUNDS = 80 };

/* The schedules of blocks do not depend on each other, so a vector makes several at once. The
 * includer defines SCHEDULES, as 1, 2 or 4. */
#if SCHEDULES == 1
typedef uint64_t schedule_word;
#define OF_BLOCK(x, block) (x)
#else
typedef uint64_t schedule_word __attribute__((vector_size(8 * SCHEDULES)));
#define OF_BLOCK(x, block) ((x)[block])
#endif

#define TURN(x, bits) ((x) >> (bits) | (x) << (64 - (bits)))

INLINE void sha512_load(schedule_word *w, const uint8_t *blocks, size_t count) {
  KEEP_LOOP for (size_t t = 0; t < 16; t++) {
    schedule_word row = {0};
    UNROLL for (size_t block = 0; block < SCHEDULES; block++) {
      uint64_t big;
      copy_bytes(&big, blocks + SHA512_BLOCK * MIN(block, count - 1) + 8 * t, 8);
      OF_BLOCK(row, block) = __builtin_bswap64(big);
    }
    w[t] = row;
  }
}

/* With four schedules, one vector addition of a round constant replaces four scalar ones. A word
 * gets its constant once no later word depends on it. */
enum { SCHEDULE_HAS_CONSTANTS = SCHEDULES == 4 };

/* Computes w[16]. `constant` points to the round constant of w[0]. */
INLINE void sha512_extend(schedule_word *w, const uint64_t *constant) {
  const schedule_word x = w[1], y = w[14];
  w[16] = w[0] + w[9] + (TURN(x, 1) ^ TURN(x, 8) ^ x >> 7) + (TURN(y, 19) ^ TURN(y, 61) ^ y >> 6);
  if (SCHEDULE_HAS_CONSTANTS) w[0] += *constant;
}

/* Adds the constants of the last 16 words of a complete schedule. */
INLINE void sha512_add_last_constants(schedule_word *w) {
  UNROLL for (size_t t = SHA512_ROUNDS - 16; t < SHA512_ROUNDS; t++) w[t] += SHA512_K[t];
}

/* Fixes the order of a sum, so that its last term alone waits for the round before. */
#if defined(__x86_64__) && !defined(C9767_NO_ASM)
#define settle(x) __extension__({ __asm__("" : "+r"(x)); })
#else
#define settle(x) ((void)0)
#endif

/* One block's rounds. Beside them it makes the words of the schedules `ahead` from `from` to `to`,
 * `pace` for every eight rounds, which keeps the vector units busy too. */
INLINE void sha512_rounds(uint64_t chain[8], const schedule_word *w, size_t block,
                          schedule_word *ahead, size_t from, size_t to, size_t pace) {
  uint64_t a = chain[0], b = chain[1], c = chain[2], d = chain[3];
  uint64_t e = chain[4], f = chain[5], g = chain[6], h = chain[7];
  typedef const uint64_t ALIASED piece;
  piece *word = (piece *)w + block;
  schedule_word *next = ahead + from;
  const uint64_t *constant = SHA512_K + (from - 16);
  KEEP_LOOP for (piece *k = SHA512_K; k < SHA512_K + SHA512_ROUNDS; k += 8, word += 8 * SCHEDULES) {
    settle(k);
    if (next < ahead + to) {
      UNROLL for (size_t i = 0; i < pace; i++) sha512_extend(next++ - 16, constant++);
      if (SCHEDULE_HAS_CONSTANTS && next == ahead + SHA512_ROUNDS) sha512_add_last_constants(ahead);
    }
    UNROLL for (size_t t = 0; t < 8; t++) {
      h += (SCHEDULE_HAS_CONSTANTS ? 0 : k[t]) + word[t * SCHEDULES], settle(h);
#if SCHEDULES == 4 /* beside AVX2, one instruction takes ~e & g */
      /* The next e and the next a each depend on the current one through four operations. The
       * next a is computed from the next e, less d. */
      uint64_t mixed = (b & c) - d, b_xor_c = b ^ c;
      settle(mixed), h += d, settle(h);
      h += ~e & g, settle(h), h += e & f, settle(h);
      const uint64_t next_e = h + (TURN(e, 14) ^ TURN(e, 18) ^ TURN(e, 41));
      settle(b_xor_c), mixed += a & b_xor_c, settle(mixed);
      mixed += next_e;
#else
      h += g ^ (e & (f ^ g)), settle(h);
      const uint64_t sum = h + (TURN(e, 14) ^ TURN(e, 18) ^ TURN(e, 41)), next_e = d + sum;
      uint64_t mixed = sum + (b ^ ((a ^ b) & (b ^ c)));
#endif
      settle(mixed);
      mixed += TURN(a, 28) ^ TURN(a, 34) ^ TURN(a, 39);
      h = g, g = f, f = e, e = next_e, d = c, c = b, b = a, a = mixed;
    }
  }
  chain[0] += a, chain[1] += b, chain[2] += c, chain[3] += d;
  chain[4] += e, chain[5] += f, chain[6] += g, chain[7] += h;
}

/* `count` blocks in a row, at least one. The first makes its own schedule as it goes. */
static void sha512_blocks(uint64_t chain[8], const uint8_t *blocks, size_t count) {
  enum { SHARE = (SHA512_ROUNDS - 16) / SCHEDULES };
  schedule_word w[SCHEDULES == 1 ? 1 : 2][SHA512_ROUNDS];
  for (size_t done = 0; done < count; done++, blocks += SHA512_BLOCK) {
    if (SCHEDULES == 1 || !done) {
      sha512_load(w[0], blocks, count - done);
      sha512_rounds(chain, w[0], 0, w[0], 16, SHA512_ROUNDS, 8);
      continue;
    }
#if SCHEDULES > 1
    /* The first row has one block fewer to make the next one's schedules in. */
    const size_t block = done % SCHEDULES, row = done / SCHEDULES, after = SCHEDULES * (row + 1);
    schedule_word *ahead = w[(row + 1) % 2];
    size_t from = 16 + SHARE * block, to = after < count ? from + SHARE : from;
    if (after < count && (!block || done == 1)) {
      sha512_load(ahead, blocks + SHA512_BLOCK * (after - done), count - after);
      KEEP_LOOP for (size_t t = 16; t < from; t++) sha512_extend(ahead + t - 16, SHA512_K + t - 16);
    }
    sha512_rounds(chain, w[row % 2], block, ahead, from, to, SHARE / 8);
#endif
  }
}
