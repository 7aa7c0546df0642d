/* Runs ML-KEM's independent hashes in the lanes of one Keccak state. A lane takes the next job as
 * soon as it is free, so a long hash overlaps many short ones. A unit with lanes defines
 * HASH_LANES, and PERMUTE_LANES as a function of units/keccak_lanes.h. */
#pragma once
#include "../runtime/generated/constants.h"
#include "../symmetric/keccak.h"
#include "sampling.h"

#ifdef HASH_LANES
void PERMUTE_LANES(void *state);
#else
#define HASH_LANES 1
#define PERMUTE_LANES(state) keccak_permute((keccak_state *)(state))
#endif

enum { SEED_BYTES = 32, STATE_WORDS = 25 };

/* A rate in bytes, with the padding byte above it. */
typedef enum {
  SHA3_512 = 72 | PAD_SHA3 << 8,
  SHA3_256 = 136 | PAD_SHA3 << 8,
  SHAKE256 = 136 | PAD_SHAKE << 8,
  /* Its output is a polynomial, by SampleNTT. Only such a job's time depends on its input. */
  SHAKE128_TO_POLYNOMIAL = SHAKE128_RATE | PAD_SHAKE << 8,
} hash_function;

/* The input is SEED_BYTES of `seed`, and then `suffix`. Bytes of output fit in one block. */
typedef struct {
  const uint8_t *seed, *suffix;
  uint16_t suffix_length, function;
  uint16_t output_length;
  void *output;
} hash_job;

typedef struct ALIASED {
  _Alignas(8 * HASH_LANES) uint64_t words[STATE_WORDS][HASH_LANES];
} lane_states;

typedef struct {
  const hash_job *job; /* NULL if the lane is free */
  size_t absorbed_length, coefficient_count;
  bool is_squeezing;
} lane_progress;

INLINE uint8_t *get_state_byte(lane_states *states, size_t lane, size_t offset) {
  if (HASH_LANES == 1) return (uint8_t *)states + offset;
  return (uint8_t *)&states->words[offset / 8][lane] + offset % 8;
}

/* `offset` is a multiple of 8. */
STEP void absorb_bytes(lane_states *states, size_t lane, size_t offset, const uint8_t *bytes,
                       size_t length) {
  const size_t end = offset + length;
  for (; !SMALL_CORE && offset + 8 <= end; offset += 8, bytes += 8) {
    uint64_t input_word;
    copy_bytes(&input_word, bytes, 8);
    states->words[offset / 8][lane] ^= input_word;
  }
  KEEP_LOOP for (; offset < end; offset++) * get_state_byte(states, lane, offset) ^= *bytes++;
}

/* Absorbs the rest of the block from `offset`, and pads the input if it ends in this block. */
INLINE void absorb_suffix(lane_states *states, size_t lane, size_t offset,
                          lane_progress *progress) {
  const hash_job *job = progress->job;
  const size_t rate = job->function & 0xff;
  const size_t length = MIN(job->suffix_length - progress->absorbed_length, rate - offset);
  absorb_bytes(states, lane, offset, job->suffix + progress->absorbed_length, length);
  progress->absorbed_length += length;
  progress->is_squeezing = offset + length < rate;
  if (!progress->is_squeezing) return;
  *get_state_byte(states, lane, offset + length) ^= (uint8_t)(job->function >> 8);
  *get_state_byte(states, lane, rate - 1) ^= 0x80;
}

/* Takes one block of output. Returns true if the job is complete. */
INLINE bool squeeze_block(const lane_states *states, size_t lane, lane_progress *progress) {
  const hash_job *job = progress->job;
#if HASH_LANES == 1
  const uint64_t *block = states->words[lane];
#else
  uint64_t block[SHAKE128_RATE / 8 + 1];
  UNROLL_IF_NATIVE for (size_t i = 0; i < sizeof block / 8; i++) block[i] = states->words[i][lane];
#endif
  if (job->function != SHAKE128_TO_POLYNOMIAL) {
    copy_bytes(job->output, block, job->output_length);
    return true;
  }
  progress->coefficient_count =
      sample_uniform_vartime(job->output, progress->coefficient_count, (const uint8_t *)block);
  return progress->coefficient_count == RING_DEGREE;
}

/* Where the scalar permutation is faster than the vector one, it serves a lane that runs alone. */
#if HAS_FASTER_SCALAR_KECCAK
OUTLINE void permute_one_lane(lane_states *states, size_t lane) {
  keccak_state state;
  UNROLL for (size_t i = 0; i < STATE_WORDS; i++) state.lane[i][0] = states->words[i][lane];
  keccak_permute(&state);
  UNROLL for (size_t i = 0; i < STATE_WORDS; i++) states->words[i][lane] = state.lane[i][0];
}
#endif

/* Jobs start in order, so the longest should be first. No output may overlap an input. */
OUTLINE void run_hash_jobs(const hash_job *jobs, size_t job_count) {
  lane_states states;
  lane_progress lanes[HASH_LANES];
  zero_bytes(&states, sizeof states);
  zero_bytes(lanes, sizeof lanes);
  for (size_t next_job = 0, active_count = 0; active_count || next_job < job_count;) {
    __attribute__((unused)) size_t active_lane = 0;
    KEEP_LOOP for (size_t lane = 0; lane < HASH_LANES; lane++) {
      lane_progress *progress = &lanes[lane];
      size_t offset = 0;
      if (!progress->job) {
        if (next_job == job_count) continue;
        *progress = (lane_progress){.job = &jobs[next_job++]};
        UNROLL_IF_NATIVE for (size_t i = 0; i < STATE_WORDS; i++) states.words[i][lane] = 0;
        absorb_bytes(&states, lane, 0, progress->job->seed, SEED_BYTES);
        offset = SEED_BYTES;
        active_count++;
      }
      if (!progress->is_squeezing) absorb_suffix(&states, lane, offset, progress);
      active_lane = lane;
    }
#if HAS_FASTER_SCALAR_KECCAK
    active_count == 1 ? permute_one_lane(&states, active_lane) : PERMUTE_LANES(&states);
#else
    PERMUTE_LANES(&states);
#endif
    KEEP_LOOP for (size_t lane = 0; lane < HASH_LANES; lane++) {
      lane_progress *progress = &lanes[lane];
      if (progress->job && progress->is_squeezing && squeeze_block(&states, lane, progress)) {
        progress->job = NULL;
        active_count--;
      }
    }
  }
}
