/* scrypt's ROMix (RFC 7914, section 5) for r = 8, in resumable steps. It is not a module with a
 * manifest: its addresses depend on the passphrase by design, and it needs up to 1 GiB of memory.
 * Each Salsa20 call depends on the previous one, so scalar code is faster than SIMD. */
#include "../export.h"
#include <stddef.h>
#include <stdint.h>

enum { SALSA_WORDS = 16, SALSA_CALLS = 16, BLOCK_WORDS = SALSA_WORDS * SALSA_CALLS };

typedef union {
  uint32_t words[BLOCK_WORDS];
  uint64_t pairs[BLOCK_WORDS / 2];
} block;

/* BlockMix of section 4. `output` and `input` must not overlap. */
[[gnu::noinline]] static void mix_block(block *output, const block *input) {
  uint32_t x[SALSA_WORDS];
#pragma clang loop unroll(full)
  for (size_t i = 0; i < SALSA_WORDS; i++) x[i] = input->words[BLOCK_WORDS - SALSA_WORDS + i];
  for (size_t call = 0; call < SALSA_CALLS; call++) {
    /* Volatile, so that Salsa20's input is reloaded from here instead of occupying 16 registers. */
    volatile uint32_t *result = output->words + SALSA_WORDS * (call / 2 + call % 2 * 8);
#pragma clang loop unroll(full)
    for (size_t i = 0; i < SALSA_WORDS; i++) {
      x[i] ^= input->words[SALSA_WORDS * call + i];
      result[i] = x[i];
    }
#pragma clang loop unroll(full)
    for (size_t double_round = 0; double_round < 4; double_round++) {
      /* 4 steps on the columns, then 4 on the rows. Each step has 4 independent operations. */
#pragma clang loop unroll(full)
      for (size_t operation = 0; operation < 32; operation++) {
        static const uint32_t ROTATIONS[4] = {7, 9, 13, 18};
        const size_t line = operation % 4, step = operation / 4 % 4;
        const size_t stride = operation < 16 ? 4 : 1, first = operation < 16 ? line : 4 * line;
        const uint32_t sum =
            x[first + (line + step) % 4 * stride] + x[first + (line + step + 3) % 4 * stride];
        x[first + (line + step + 1) % 4 * stride] ^= __builtin_rotateleft32(sum, ROTATIONS[step]);
      }
    }
#pragma clang loop unroll(full)
    for (size_t i = 0; i < SALSA_WORDS; i++) {
      x[i] += result[i];
      result[i] = x[i];
    }
  }
}

/* Runs the steps from `start` to `end`, of 2 * cost in total. `cost` is a power of 2 above 1, and
 * `blocks` has cost + 2 entries. The input is blocks[0], and the output is blocks[cost]. */
/* NOLINTNEXTLINE(misc-use-internal-linkage): the linker drops a static export. */
EXPORT(runSteps) void run_steps(block *blocks, size_t cost, size_t start, size_t end) {
  for (size_t step = start; step < end; step++) {
    if (step < cost) {
      mix_block(&blocks[step + 1], &blocks[step]);
      continue;
    }
    block *current = &blocks[cost + step % 2];
    const block *selected = &blocks[current->words[BLOCK_WORDS - SALSA_WORDS] & (cost - 1)];
    /* Each iteration loads from 8 cache lines, so that their misses overlap. */
    for (size_t i = 0; i < 16; i++) {
#pragma clang loop unroll(full)
      for (size_t j = 0; j < 8; j++) current->pairs[16 * j + i] ^= selected->pairs[16 * j + i];
    }
    mix_block(&blocks[cost + 1 - step % 2], current);
  }
}
