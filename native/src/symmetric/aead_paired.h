/* Two batches of ChaCha20 at once, interleaved with Poly1305. Part of aead.h, for AVX2.
 *
 * One batch has four independent quarter rounds, too few to fill the vector units. Two batches do
 * not fit the registers, so their states stay in memory, and each step loads only what it updates.
 */
#pragma once

/* Runs quarter rounds `index` and `index + 1` of a double round. */
INLINE void run_two_quarter_rounds(row state[16], size_t index) {
  row words[2][4];
  UNROLL for (size_t i = 0; i < 8; i++) {
    words[i / 4][i % 4] = state[get_word_index(index + (i / 4), i % 4)];
  }
  UNROLL for (size_t i = 0; i < 2; i++) {
    quarter_round(&words[i][0], &words[i][1], &words[i][2], &words[i][3]);
  }
  UNROLL for (size_t i = 0; i < 8; i++) {
    state[get_word_index(index + (i / 4), i % 4)] = words[i / 4][i % 4];
  }
  /* Otherwise the compiler moves the states into registers, and spills them at worse points. */
  __asm__ volatile("" : : "r"(state) : "memory");
}

/* Fills the whole stream, and authenticates the queue. */
OUTLINE void aead_advance_pair(aead *a) {
  row states[2][16];
  UNROLL for (size_t i = 0; i < 16; i++) states[0][i] = states[1][i] = chacha_input(a->input, i);
  states[1][CHACHA_COUNTER] += ROW_WAYS;
  poly_cursor cursor = poly_begin_blocks(&a->mac, a->queue, a->queued);

  KEEP_LOOP for (size_t round = 0; round < DOUBLE_ROUNDS; round++) {
    UNROLL for (size_t step = 0; step < 8; step++) {
      run_two_quarter_rounds(states[step / 2 % 2], (step / 4 * 4) + (step % 2 * 2));
      if (step % 4 != 3) poly_absorb_next(&cursor);
    }
  }
  poly_end_blocks(&cursor);
  KEEP_LOOP for (size_t batch = 0; batch < 2; batch++) {
    chacha_finish(a->stream + (16 * batch), states[batch], a->input);
    a->input[CHACHA_COUNTER] += ROW_WAYS;
  }
  a->queued = a->used = 0;
}
