/* Runs a batch of curve9767.h whose outputs may overlap its inputs.
 *
 * Such a batch runs a few items at a time, on stack copies of the overlapped inputs. It goes in the
 * direction in which no output overwrites the input of a later item. */
#pragma once
#include "seal.h"

/* Runs all the items of `c`. It may read `c->inputs` and `c->random` after writing an output, but
 * must finish reading an item's `c->data` before it writes that item's output. */
typedef curve9767_status batch_function(call *c);

/* The indices of a call's arguments. Those below DATA_ARGUMENT are `c->inputs`. */
enum { DATA_ARGUMENT = MAX_INPUTS, RANDOM_ARGUMENT, OUTPUT_ARGUMENT, VALID_ARGUMENT };

/* A plan has these flags, and bit i set if argument i must be copied. 0 means no overlap. */
enum {
  PLAN_FORWARD = 1 << OUTPUT_ARGUMENT,
  PLAN_BACKWARD = 2 * PLAN_FORWARD,
  PLAN_REJECTED = 4 * PLAN_FORWARD,
};

/* A chunk fills the widest lanes, unless its items have longer seeds than this. */
enum { CHUNK_ITEMS = SMALL_CORE ? 1 : 16, MAX_CHUNKED_SEED_BYTES = 64 };

/* One argument of all items. With a stride of 0 they share it. */
typedef struct {
  uint8_t *first;
  size_t stride, length;
} argument;

/* `length` is that of `count` items. The only input that items can share is a key. */
LOCAL argument get_argument(const call *c, size_t index, size_t count) {
  argument a = {NULL, 0, 0};
  /* Ranges come first: on Thumb-1, GCC compiles a chain of equality tests to a libgcc call. */
  if (index < DATA_ARGUMENT) {
    const column *input = &c->inputs[index];
    a = (argument){input->first, input->stride, input->first ? SEALED_BYTES : 0};
  } else if (index >= OUTPUT_ARGUMENT) {
    const column *output = index == OUTPUT_ARGUMENT ? &c->output : &c->valid;
    a = (argument){output->first, output->stride, 0};
  } else if (index == DATA_ARGUMENT) {
    a = (argument){(uint8_t *)c->data[0].bytes, c->data[0].stride, c->data[0].length};
  } else {
    a = (argument){(uint8_t *)c->random, 0, c->random ? 32 : 0};
  }
  if (a.stride) a.length = get_array_length(count, a.stride);
  return a;
}

LOCAL size_t get_chunk_size(const call *c) {
  return c->data[0].stride > MAX_CHUNKED_SEED_BYTES ? 1 : MIN(c->count, CHUNK_ITEMS);
}

/* Returns the plan for a call. Sets `*are_buffers` to false if an argument is NULL or too long. */
OUTLINE uint32_t plan_batch(const call *c, bool *are_buffers) {
  uint32_t plan = 0, directions = PLAN_FORWARD | PLAN_BACKWARD;
  for (size_t i = 0; i <= VALID_ARGUMENT; i++) {
    const argument input = get_argument(c, i, c->count);
    if (!is_buffer(input.first, input.length)) {
      *are_buffers = false;
      continue;
    }
    if (!input.length) continue;
    for (size_t j = MAX(i + 1, OUTPUT_ARGUMENT); j <= VALID_ARGUMENT; j++) {
      const argument output = get_argument(c, j, c->count);
      if (!have_overlap(output.first, output.length, input.first, input.length)) continue;
      if (i == OUTPUT_ARGUMENT) return PLAN_REJECTED;
      plan |= 1U << i;
      if (!input.stride || c->count == 1) continue;
      const uintptr_t to = (uintptr_t)output.first, from = (uintptr_t)input.first;
      if (to > from || output.stride > input.stride) directions &= ~(uint32_t)PLAN_FORWARD;
      if (to < from || output.stride < input.stride) directions &= ~(uint32_t)PLAN_BACKWARD;
    }
  }
  if (!plan) return 0;
  if (c->data[0].stride ? get_chunk_size(c) == 1 : c->count == 1) {
    plan &= ~(1U << DATA_ARGUMENT); /* Only one item reads it, before that item's output. */
  }
  const bool fits =
      !(plan >> DATA_ARGUMENT & 1) || c->data[0].length <= CURVE9767_MAX_OVERLAP_BYTES;
  return directions && fits ? plan | directions : PLAN_REJECTED;
}

/* Points `chunk` at its `chunk->count` items of `c` from `start` on, and copies the inputs that
 * `plan` names to `copies`. A shared input is copied only if `is_first`, as it is overwritten
 * later. Returns the bytes of `copies` that a whole chunk takes. With `copies` NULL, it copies
 * nothing. */
OUTLINE size_t prepare_chunk(call *chunk, const call *c, uint32_t plan, size_t start,
                             uint8_t *copies, bool is_first) {
  size_t used = 0;
  for (size_t i = 0; i <= VALID_ARGUMENT; i++) {
    argument a = get_argument(c, i, chunk->count);
    if (a.stride) a.first += start * a.stride;
    if (i < OUTPUT_ARGUMENT && plan >> i & 1) {
      if (copies && (a.stride || is_first)) move_secret(copies + used, a.first, a.length);
      if (copies) a.first = copies + used;
      used += a.stride ? get_chunk_size(c) * a.stride : a.length;
    }
    if (i < DATA_ARGUMENT) chunk->inputs[i].first = a.first;
    if (i == DATA_ARGUMENT) chunk->data[0].bytes = a.first;
    if (i == RANDOM_ARGUMENT) chunk->random = a.first;
    if (i == OUTPUT_ARGUMENT) chunk->output.first = a.first;
    if (i == VALID_ARGUMENT) chunk->valid.first = a.first;
  }
  return used;
}

/* Returns the greatest status of the chunks, so a bad key takes precedence over a bad point. */
OUTLINE curve9767_status run_in_chunks(batch_function *run, const call *c, uint32_t plan) {
  call chunk = *c;
  const size_t copies_length = prepare_chunk(&chunk, c, plan, 0, NULL, false);
  uint8_t *copies = __builtin_alloca(copies_length + 1);
  uint32_t worst = CURVE9767_OK;
  for (size_t done = 0, step = 0; done < c->count; done += step) {
    step = MIN(get_chunk_size(c), c->count - done);
    chunk = *c;
    chunk.count = step;
    prepare_chunk(&chunk, c, plan, plan & PLAN_FORWARD ? done : c->count - done - step, copies,
                  !done);
    const uint32_t status = run(&chunk);
    worst ^= (worst ^ status) & mask_of_bit((worst - status) >> 31);
  }
  wipe(copies, copies_length);
  return (curve9767_status)worst;
}

/* Clears the outputs of a call that does not run, and returns `status`. */
OUTLINE curve9767_status reject_batch(const call *c, curve9767_status status) {
  if (c->count > MAX_BUFFER_BYTES / CURVE9767_SIGNATURE_BYTES) return status; /* not a real count */
  for (size_t i = OUTPUT_ARGUMENT; i <= VALID_ARGUMENT; i++) {
    const argument output = get_argument(c, i, c->count);
    reject_call(output.first, output.length, status);
  }
  return status;
}

/* Checks the buffers of `c`, and runs it unless `status`, the result of the caller's own checks, is
 * a failure. An output's stride is the length of an item, or 0 if the caller does not see it. */
INLINE curve9767_status run_batch(batch_function *run, call *c, curve9767_status status) {
  bool are_buffers = true;
  const uint32_t plan = plan_batch(c, &are_buffers);
  if (!are_buffers) status = CURVE9767_INVALID_ARGUMENT;
  if (!status) status = CHECK_BACKEND(c->count);
  if (status) return reject_batch(c, status);
  if (plan == PLAN_REJECTED) return CURVE9767_INVALID_ARGUMENT;
  return plan ? run_in_chunks(run, c, plan) : run(c);
}

/* CURVE9767_OK if there is one key, or one for each of `count` items. */
LOCAL curve9767_status check_key_count(const void *keys, size_t key_count, size_t count) {
  return check_arguments(key_count == 1 ? keys != NULL : key_count == count);
}
