/* Four blocks of ChaCha20, for a short message or the end of one. Part of aead.h, for x86-64.
 *
 * Each 128 bits of a vector hold four words of one block, so this takes at most half of the
 * instructions that a whole batch does. */
#pragma once

enum {
  POLY_BLOCKS_PER_DOUBLE_ROUND = 6,
  CHACHA_SHORT_BYTES = 4 * CHACHA_BLOCK,
  BLOCKS_PER_VECTOR = ROW_WAYS / 4
};

#define COUNTER_OF_LANE(lane)                                                                      \
  ((lane) % 4 ? 0 : (uint32_t)((group * BLOCKS_PER_VECTOR) + ((lane) / 4)))
#define WORD_OF_LANE(lane) words[(lane) % 4]
#define ROTATE_WORDS(lane, count) (((lane) & ~3) | (((lane) + (count)) & 3))
#define NEXT_WORD(lane) ROTATE_WORDS(lane, 1)
#define OPPOSITE_WORD(lane) ROTATE_WORDS(lane, 2)
#define PREVIOUS_WORD(lane) ROTATE_WORDS(lane, 3)

/* The diagonals are formed by moving rows 0, 2 and 3, since row 1 is the last to be computed. */
INLINE void run_short_double_round(row x[4]) {
  quarter_round(&x[0], &x[1], &x[2], &x[3]);
  x[0] = PICK(x[0], x[0], PREVIOUS_WORD);
  x[2] = PICK(x[2], x[2], NEXT_WORD);
  x[3] = PICK(x[3], x[3], OPPOSITE_WORD);
  quarter_round(&x[0], &x[1], &x[2], &x[3]);
  x[0] = PICK(x[0], x[0], NEXT_WORD);
  x[2] = PICK(x[2], x[2], PREVIOUS_WORD);
  x[3] = PICK(x[3], x[3], OPPOSITE_WORD);
}

/* Transposes the 128-bit parts of `x`, so that each block is contiguous. */
INLINE void store_short_blocks(uint8_t *stream, row x[4]) {
  EXCHANGE(x[0], x[1], EVEN_FOURS, ODD_FOURS);
  EXCHANGE(x[2], x[3], EVEN_FOURS, ODD_FOURS);
  stored_row *rows = (stored_row *)stream;
#if ROW_WAYS == 16
  EXCHANGE(x[0], x[2], EVEN_EIGHTS, ODD_EIGHTS);
  EXCHANGE(x[1], x[3], EVEN_EIGHTS, ODD_EIGHTS);
  UNROLL for (size_t i = 0; i < 4; i++) rows[i] = x[i];
#else
  UNROLL for (size_t i = 0; i < 4; i++) rows[i] = x[(i % 2 * 2) + (i / 2)];
#endif
}

/* Fills the last CHACHA_SHORT_BYTES of the stream. With the scalar kernel of Poly1305, it also
 * authenticates the queue. With another, the queue must be empty. */
OUTLINE void aead_advance_short(aead *a) {
  enum { GROUP_COUNT = 4 / BLOCKS_PER_VECTOR };
  row initial[GROUP_COUNT][4];
  row x[GROUP_COUNT][4];
  UNROLL for (size_t group = 0; group < GROUP_COUNT; group++) {
    UNROLL for (size_t i = 0; i < 4; i++) {
      const uint32_t *words = a->input + (4 * i);
      initial[group][i] = (row){EACH_LANE(WORD_OF_LANE)};
    }
    initial[group][3] += (row){EACH_LANE(COUNTER_OF_LANE)};
    UNROLL for (size_t i = 0; i < 4; i++) x[group][i] = initial[group][i];
  }
#if POLY_IS_SCALAR
  poly_cursor cursor = poly_begin_blocks(&a->mac, a->queue, a->queued);
#else
  CHECK(!a->queued);
#endif
  KEEP_LOOP for (size_t round = 0; round < DOUBLE_ROUNDS; round++) {
    UNROLL for (size_t group = 0; group < GROUP_COUNT; group++) run_short_double_round(x[group]);
#if POLY_IS_SCALAR
    UNROLL for (size_t i = 0; i < POLY_BLOCKS_PER_DOUBLE_ROUND; i++) poly_absorb_next(&cursor);
#endif
  }
#if POLY_IS_SCALAR
  poly_end_blocks(&cursor);
#endif
  a->queued = 0;
  a->used = STREAM_BYTES - CHACHA_SHORT_BYTES;
  a->input[CHACHA_COUNTER] += CHACHA_SHORT_BYTES / CHACHA_BLOCK;
  UNROLL for (size_t group = 0; group < GROUP_COUNT; group++) {
    UNROLL for (size_t i = 0; i < 4; i++) x[group][i] += initial[group][i];
    const size_t offset = a->used + (group * BLOCKS_PER_VECTOR * CHACHA_BLOCK);
    store_short_blocks((uint8_t *)a->stream + offset, x[group]);
  }
}
