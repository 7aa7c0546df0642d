/* Runs a call on the host's thread pool. It works on a copy, which JavaScript cannot free or
 * change. A borrowing job copies only the call buffer, and uses the external buffers in place. */
#pragma once
#include <stdlib.h>

#include "../base/secret.h"
#include "arguments.h"
#include "errors.h"

enum { COPY_ALIGNMENT = 16, SCRATCH_BYTES_PER_CALL_BYTE = 16 };

typedef struct {
  call_arguments copy; /* its spans point into `memory`, except for those that it borrows */
  bool is_borrowing;
  size_t scratch_size, memory_size;
  napi_status run_status;
  napi_ref arrays[MAX_ARGUMENTS]; /* the caller's, or nullptr for one that the job does not use */
  napi_async_work work;
  napi_deferred deferred;
  alignas(COPY_ALIGNMENT) uint8_t memory[];
} async_job;

/* The addon's only copy of secret bytes. It clears the registers that memcpy moved them through. */
static void copy_secret(uint8_t *destination, span secret) {
  if (secret.length) copy_bytes(destination, secret.bytes, secret.length);
  c9767_wipe_registers();
}

static size_t align_size(size_t size) {
  return (size + COPY_ALIGNMENT - 1) & -(size_t)COPY_ALIGNMENT;
}

/* Scratch memory is for an operation that takes all its items at once, if they are public. */
static size_t get_scratch_size(const call_arguments *arguments) {
  const module_entry *module = arguments->backend->module;
  const uint32_t op = read_header_word(arguments->call_buffer, HEADER_OPERATION);
  if (op >= module->operation_count || arguments->backend->single->rows[op].stack) return 0;
  if (!module->shapes[op].takes_all_items) return 0;
  return SCRATCH_BYTES_PER_CALL_BYTE * align_size(arguments->call_buffer.length);
}

/* Copies the inputs into a new job. Returns nullptr if there is no memory. */
static async_job *create_job(const call_arguments *arguments, bool is_borrowing) {
  const size_t copied_count = is_borrowing ? 0 : EXTERNAL_BUFFER_COUNT;
  const size_t scratch_size = get_scratch_size(arguments);
  size_t offsets[EXTERNAL_BUFFER_COUNT],
      size = align_size(arguments->call_buffer.length) + scratch_size;
  for (size_t i = 0; i < copied_count; i++) {
    offsets[i] = size;
    size += align_size(arguments->external[i].length);
  }
  async_job *job = malloc(sizeof *job + size);
  if (!job) return nullptr;
  *job = (async_job){.copy = *arguments,
                     .is_borrowing = is_borrowing,
                     .scratch_size = scratch_size,
                     .memory_size = size};
  job->copy.call_buffer.bytes = job->memory;
  copy_secret(job->memory, arguments->call_buffer);
  for (size_t i = 0; i < copied_count; i++) {
    job->copy.external[i].bytes = job->memory + offsets[i];
    if (i != EXTERNAL_OUTPUT) copy_secret(job->copy.external[i].bytes, arguments->external[i]);
  }
  return job;
}

static void destroy_job(napi_env env, async_job *job) {
  wipe(job->memory, job->memory_size);
  for (size_t i = 0; i < MAX_ARGUMENTS; i++) {
    if (job->arrays[i]) discard_status(NODE_API(napi_delete_reference)(env, job->arrays[i]));
  }
  if (job->work) discard_status(NODE_API(napi_delete_async_work)(env, job->work));
  free(job);
}

[[nodiscard]] static napi_status get_referenced_bytes(napi_env env, napi_ref array, span *result) {
  napi_value value;
  TRY(NODE_API(napi_get_reference_value)(env, array, &value));
  return get_bytes(env, value, result);
}

/* Fails with napi_invalid_arg if `array` was detached or resized while the job ran. */
[[nodiscard]] static napi_status copy_to_array(napi_env env, napi_ref array, span result) {
  span destination;
  TRY(get_referenced_bytes(env, array, &destination));
  if (destination.length != result.length) return napi_invalid_arg;
  copy_secret(destination.bytes, result);
  return napi_ok;
}

static void wipe_array(napi_env env, napi_ref array) {
  span contents;
  if (array && get_referenced_bytes(env, array, &contents) == napi_ok && contents.length) {
    wipe(contents.bytes, contents.length);
  }
}

[[nodiscard]] static napi_status resolve_job(napi_env env, async_job *job) {
  napi_value undefined;
  TRY(job->run_status);
  TRY(NODE_API(napi_get_undefined)(env, &undefined));
  TRY(copy_to_array(env, job->arrays[0], job->copy.call_buffer));
  if (job->arrays[OUTPUT_ARGUMENT] && !job->is_borrowing) {
    TRY(copy_to_array(env, job->arrays[OUTPUT_ARGUMENT], job->copy.external[EXTERNAL_OUTPUT]));
  }
  napi_deferred deferred = job->deferred;
  job->deferred = nullptr; /* the host may free it even if resolving fails */
  return NODE_API(napi_resolve_deferred)(env, deferred, undefined);
}

static void execute_job([[maybe_unused]] napi_env env, void *data) {
  async_job *job = data;
  job->run_status = run_call(&job->copy, job->scratch_size);
}

/* Node also calls this while a worker terminates. No JavaScript runs after that, so on any failure
 * the caller's arrays are wiped here. */
static void complete_job(napi_env env, napi_status status, void *data) {
  async_job *job = data;
  if (status == napi_ok) status = resolve_job(env, job);
  if (status != napi_ok) {
    for (size_t i = 0; i < MAX_ARGUMENTS; i++) wipe_array(env, job->arrays[i]);
    if (job->deferred) discard_status(reject_with_status(env, job->deferred, status));
  }
  destroy_job(env, job);
}

/* Creating the async resource and the promise runs the program's async hooks, so the inputs must
 * have been copied already. */
[[nodiscard]] static napi_status prepare_job(napi_env env, async_job *job,
                                             const napi_value values[static MAX_ARGUMENTS],
                                             napi_value *promise) {
  napi_value resource_name;
  napi_ref reference;
  napi_async_work work;
  for (size_t i = 0; i < MAX_ARGUMENTS; i++) {
    const bool is_used = job->is_borrowing || i == OUTPUT_ARGUMENT;
    if (i && !(is_used && job->copy.external[i - 1].length)) continue;
    TRY(NODE_API(napi_create_reference)(env, values[i], 1, &reference));
    job->arrays[i] = reference;
  }
  TRY(create_string(env, "curve9767", &resource_name));
  TRY(NODE_API(napi_create_async_work)(env, nullptr, resource_name, execute_job, complete_job, job,
                                       &work));
  job->work = work;
  return NODE_API(napi_create_promise)(env, &job->deferred, promise);
}

/* Takes ownership of `job`. Returns its promise, or throws and returns nullptr. Throwing leaves the
 * caller's arrays unchanged, because src/bindings/queue.ts may retry the call. */
static napi_value start_job(napi_env env, async_job *job,
                            const napi_value values[static MAX_ARGUMENTS]) {
  napi_value promise;
  napi_status status = prepare_job(env, job, values, &promise);
  if (status != napi_ok) {
    destroy_job(env, job);
    return throw_status(env, status);
  }
  status = NODE_API(napi_queue_async_work)(env, job->work);
  if (status != napi_ok) complete_job(env, status, job);
  return promise;
}
