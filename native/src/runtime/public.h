/* How the functions of curve9767.h reach the operations. A file includes its module's generated
 * header as well. */
#pragma once
#include "../../include/curve9767.h"
#include "../base/buffers.h"
#include "../base/registers.h"
#include "../base/secret.h"
#include "module.h"

/* Firmware binds these to its one kernel. WIPE_SHALLOW follows a pass that reads
 * secrets, and clears the registers and the little stack that it used. CHECK_BACKEND gives the
 * status of the self-test for a call of `count` items, and must precede RUN. */
#ifndef RUN
#define RUN(name, c) run_on_default_backend(&MODULE, OP_##name, c)
#define CHECK_BACKEND(count)                                                                       \
  (c9767_get_default_backend(&MODULE, (count) > 1) ? CURVE9767_OK : CURVE9767_SELF_TEST_FAILED)
#define WIPE_SHALLOW() (c9767_wipe_registers(), wipe_stack(opaque(512)))

/* Traps if there is no back end: a function that returns no status cannot report that. */
LOCAL void run_on_default_backend(const module_entry *m, operation op, call *c) {
  const backend *b = c9767_get_default_backend(m, c->count > 1);
  if (!b) __builtin_trap();
  c9767_run(b, op, c);
}
#endif

#define COLUMN(first, stride) ((column){(uint8_t *)(first), stride})
/* GCC calls memset for members that an initializer omits. */
#define SOURCE(first, size) ((source){(const uint8_t *)(first), size, 0, 0})

/* A call of one item, as yet without inputs. */
LOCAL call make_single_call(void *output, size_t length, uint8_t *valid) {
  return (call){
      .count = 1, .output = COLUMN(output, 0), .output_length = length, .valid = COLUMN(valid, 0)};
}

/* CURVE9767_OK if `valid` is 1, and `failure` if it is 0, without a branch. */
INLINE curve9767_status convert_mask_to_status(uint32_t valid, curve9767_status failure) {
  return (curve9767_status)(mask_if_zero(valid) & (uint32_t)failure);
}

LOCAL uint32_t are_all_valid(const uint8_t *valid, size_t count) {
  uint32_t all = 1;
  for (size_t i = 0; i < count; i++) all &= valid[i];
  return all;
}

/* Clears `output`, unless it is NULL or `length` is impossible. */
LOCAL curve9767_status reject_call(void *output, size_t length, curve9767_status why) {
  if (length && is_buffer(output, length)) zero_bytes(output, length);
  return why;
}

INLINE curve9767_status check_arguments(bool are_valid) {
  return are_valid ? CURVE9767_OK : CURVE9767_INVALID_ARGUMENT;
}

/* The status with which a single call starts: that of its arguments, then that of the self-test. */
#define CHECK_CALL(are_valid) ((are_valid) ? CHECK_BACKEND(1) : CURVE9767_INVALID_ARGUMENT)

/* Clears a finished hasher, except for the bytes that hold its `output`. */
LOCAL void reset_hasher(void *hasher, size_t size, const void *output, size_t output_length) {
  uint8_t *bytes = hasher;
  if (!have_overlap(hasher, size, output, output_length)) {
    wipe(hasher, size);
    return;
  }
  for (size_t i = 0; i < size; i++) {
    if (!have_overlap(bytes + i, 1, output, output_length)) wipe(bytes + i, 1);
  }
}
