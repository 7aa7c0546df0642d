/* ChaCha20 (RFC 8439), on ROW_WAYS consecutive blocks at once. */
#pragma once
#include "rows.h"

enum {
  CHACHA_KEY_BYTES = 32,
  CHACHA_NONCE_BYTES = 12,
  CHACHA_BLOCK = 64,
  CHACHA_BATCH = CHACHA_BLOCK * ROW_WAYS,
  CHACHA_COUNTER = 12,
  DOUBLE_ROUNDS = 10,
};

/* The input of block 0. */
INLINE void chacha_start(uint32_t input[16], const uint8_t *key, const uint8_t *nonce) {
  copy_bytes(input, "expand 32-byte k", 16);
  copy_bytes(input + 4, key, CHACHA_KEY_BYTES);
  input[CHACHA_COUNTER] = 0;
  copy_bytes(input + CHACHA_COUNTER + 1, nonce, CHACHA_NONCE_BYTES);
}

INLINE row chacha_input(const uint32_t input[16], size_t i) {
#if ROW_WAYS > 1
#define ITSELF(lane) (lane)
  if (i == CHACHA_COUNTER) return (row){EACH_LANE(ITSELF)} + input[i];
#endif
  return (row){0} + input[i];
}

INLINE void quarter_round(row *a, row *b, row *c, row *d) {
  *a += *b, *d = rotate(*d ^ *a, 16);
  *c += *d, *b = rotate(*b ^ *c, 12);
  *a += *b, *d = rotate(*d ^ *a, 8);
  *c += *d, *b = rotate(*b ^ *c, 7);
}

/* Returns the state index of word `position` of quarter round `index`, as double_round has them. */
INLINE size_t get_word_index(size_t index, size_t position) {
  return 4 * position + (index + index / 4 * position) % 4;
}

/* The columns, and then the diagonals. */
INLINE void double_round(row x[16]) {
  UNROLL for (size_t n = 0; n < 8; n++) {
    const size_t i = n % 4, slant = n / 4;
    quarter_round(&x[i], &x[4 + (i + slant) % 4], &x[8 + (i + 2 * slant) % 4],
                  &x[12 + (i + 3 * slant) % 4]);
  }
}

/* Swaps the runs of four or eight lanes that lie off the diagonal of two rows. */
#define EVEN_FOURS(i) ((i) + (i) / 4 % 2 * (ROW_WAYS - 4))
#define ODD_FOURS(i) (EVEN_FOURS(i) + 4)
#define EVEN_EIGHTS(i) ((i) + (i) / 8 * (ROW_WAYS - 8))
#define ODD_EIGHTS(i) (EVEN_EIGHTS(i) + 8)
#define EXCHANGE(a, b, first, second)                                                              \
  do {                                                                                             \
    const row kept = PICK(a, b, first);                                                            \
    b = PICK(a, b, second), a = kept;                                                              \
  } while (0)

/* Adds the input to the rounds' result, and writes the blocks one after another. */
INLINE void chacha_finish(stored_row stream[16], row x[16], const uint32_t input[16]) {
  UNROLL for (size_t i = 0; i < 16; i++) x[i] += chacha_input(input, i);
#if ROW_WAYS == 1
  copy_bytes(stream, x, CHACHA_BATCH);
#else
  /* After this, each 128 bits of x[4g + j] are the words from 4g on of one block in four. */
  UNROLL for (size_t g = 0; g < 16; g += 4) {
    EXCHANGE(x[g], x[g + 1], LOW_WORDS, HIGH_WORDS);
    EXCHANGE(x[g + 2], x[g + 3], LOW_WORDS, HIGH_WORDS);
    EXCHANGE(x[g], x[g + 2], LOW_PAIRS, HIGH_PAIRS);
    EXCHANGE(x[g + 1], x[g + 3], LOW_PAIRS, HIGH_PAIRS);
    const row second = x[g + 2];
    x[g + 2] = x[g + 1], x[g + 1] = second;
  }
#if ROW_WAYS >= 8
  UNROLL for (size_t i = 0; i < 8; i++) {
    EXCHANGE(x[i + (i & 4)], x[i + (i & 4) + 4], EVEN_FOURS, ODD_FOURS);
  }
#endif
#if ROW_WAYS == 16
  UNROLL for (size_t i = 0; i < 8; i++) EXCHANGE(x[i], x[i + 8], EVEN_EIGHTS, ODD_EIGHTS);
#endif
  UNROLL for (size_t i = 0; i < 16; i++) {
    enum { ROWS_OF_BLOCK = 16 / ROW_WAYS };
    stream[i % ROW_WAYS * ROWS_OF_BLOCK + i / ROW_WAYS] = x[i];
  }
#endif
}
