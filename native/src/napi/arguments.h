/* Reads the arguments of run() and runAsync(): the call buffer, then the external buffers. */
#pragma once
#include "../runtime/module.h"
#include "host.h"

enum { MAX_ARGUMENTS = 1 + EXTERNAL_BUFFER_COUNT, OUTPUT_ARGUMENT = 1 + EXTERNAL_OUTPUT };

/* The spans are valid only until JavaScript next runs, since it may detach or resize a buffer. */
typedef struct {
  const backend *backend;
  span call_buffer, external[EXTERNAL_BUFFER_COUNT];
} call_arguments;

/* Fails with napi_invalid_arg unless `value` is a Uint8Array. A detached one has length 0. */
[[nodiscard]] INLINE napi_status get_bytes(napi_env env, napi_value value, span *result) {
  napi_typedarray_type type;
  void *data;
  size_t length;
  if (NODE_API(napi_get_typedarray_info)(env, value, &type, &length, &data, nullptr, nullptr) !=
          napi_ok ||
      type != napi_uint8_array) {
    return napi_invalid_arg;
  }
  *result = (span){data, length};
  return napi_ok;
}

INLINE uint32_t read_header_word(span call_buffer, size_t index) {
  uint32_t word;
  copy_bytes(&word, call_buffer.bytes + sizeof word * index, sizeof word);
  return word;
}

/* Returns nullptr if `index` is out of range, or if this CPU cannot run that back end. */
INLINE const backend *find_runnable_backend(uint32_t index) {
  const backend *found = c9767_get_backend(index);
  return found && !(found->required_features & ~c9767_get_cpu_features()) ? found : nullptr;
}

[[nodiscard]] INLINE napi_status read_arguments(napi_env env, napi_callback_info info,
                                                napi_value values[static MAX_ARGUMENTS],
                                                call_arguments *result) {
  size_t count = MAX_ARGUMENTS;
  TRY(NODE_API(napi_get_cb_info)(env, info, &count, values, nullptr, nullptr));
  TRY(get_bytes(env, values[0], &result->call_buffer));
  if (result->call_buffer.length < HEADER_BYTES) return napi_invalid_arg;
  for (size_t i = 0; i < EXTERNAL_BUFFER_COUNT; i++) {
    napi_valuetype type = napi_undefined;
    if (1 + i < count) TRY(NODE_API(napi_typeof)(env, values[1 + i], &type));
    result->external[i] = (span){};
    if (type != napi_undefined) TRY(get_bytes(env, values[1 + i], &result->external[i]));
  }
  result->backend = find_runnable_backend(read_header_word(result->call_buffer, HEADER_BACKEND));
  return result->backend ? napi_ok : napi_invalid_arg;
}

/* `scratch_size` bytes after the call buffer are the operation's scratch memory. */
[[nodiscard]] INLINE napi_status run_call(const call_arguments *arguments, size_t scratch_size) {
  const span buffer = arguments->call_buffer;
  return c9767_run_call_buffer(arguments->backend, buffer.bytes, buffer.length + scratch_size,
                               arguments->external)
             ? napi_ok
             : napi_invalid_arg;
}
