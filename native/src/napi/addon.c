/* The exports of the Node addon. It keeps no per-environment state, so any number of workers can
 * load it. src/bindings/addon.ts declares the interface. */
#include "../runtime/self_test.h"
#include "arguments.h"
#include "errors.h"
#include "job.h"

static napi_value run_sync(napi_env env, napi_callback_info info) {
  napi_value values[MAX_ARGUMENTS];
  call_arguments arguments;
  napi_status status = read_arguments(env, info, values, &arguments);
  if (status == napi_ok) status = run_call(&arguments, 0);
  return status == napi_ok ? nullptr : throw_status(env, status);
}

/* Returns a promise, or undefined if there is no memory for a copy of the call. */
static napi_value start_async(napi_env env, napi_callback_info info, bool is_borrowing) {
  napi_value values[MAX_ARGUMENTS];
  call_arguments arguments;
  const napi_status status = read_arguments(env, info, values, &arguments);
  if (status != napi_ok) return throw_status(env, status);
  async_job *job = create_job(&arguments, is_borrowing);
  return job ? start_job(env, job, values) : nullptr;
}

static napi_value run_async(napi_env env, napi_callback_info info) {
  return start_async(env, info, false);
}

/* The external buffers must not be detached, resized or accessed until the promise settles. If the
 * job fails, it wipes them all. */
static napi_value run_async_borrowing(napi_env env, napi_callback_info info) {
  return start_async(env, info, true);
}

/* Sets `*message` to the failure of the back end whose index is the argument, if it has one. */
[[nodiscard]] static napi_status find_failure(napi_env env, napi_callback_info info,
                                              napi_value *message) {
  napi_value argument;
  size_t count = 1;
  uint32_t index;
  TRY(NODE_API(napi_get_cb_info)(env, info, &count, &argument, nullptr, nullptr));
  if (NODE_API(napi_get_value_uint32)(env, argument, &index) != napi_ok) return napi_invalid_arg;
  const backend *tested = find_runnable_backend(index);
  if (!tested) return napi_invalid_arg;
  const char *failure = c9767_run_self_test(tested, true);
  return failure ? create_string(env, failure, message) : napi_ok;
}

/* Returns the message of the first known answer that is wrong, or undefined. */
static napi_value run_self_test(napi_env env, napi_callback_info info) {
  napi_value message = nullptr;
  const napi_status status = find_failure(env, info, &message);
  return status == napi_ok ? message : throw_status(env, status);
}

[[nodiscard]] static napi_status set_function(napi_env env, napi_value object, const char *key,
                                              napi_callback callback) {
  napi_value value;
  TRY(NODE_API(napi_create_function)(env, key, NAPI_AUTO_LENGTH, callback, nullptr, &value));
  return NODE_API(napi_set_named_property)(env, object, key, value);
}

[[nodiscard]] static napi_status describe_backend(napi_env env, const backend *described,
                                                  napi_value *result) {
  const struct {
    const char *key, *text;
  } strings[] = {{"module", described->module->name},
                 {"name", described->name},
                 {"missing", c9767_find_missing_feature(described, c9767_get_cpu_features())}};
  napi_value value;
  TRY(NODE_API(napi_create_object)(env, result));
  for (size_t i = 0; i < sizeof strings / sizeof *strings; i++) {
    if (!strings[i].text) continue;
    TRY(create_string(env, strings[i].text, &value));
    TRY(NODE_API(napi_set_named_property)(env, *result, strings[i].key, value));
  }
  TRY(NODE_API(napi_create_uint32)(env, described->module->fingerprint, &value));
  return NODE_API(napi_set_named_property)(env, *result, "fingerprint", value);
}

/* `backends` is set last, since the loader accepts an addon by that property. */
[[nodiscard]] static napi_status define_exports(napi_env env, napi_value exports) {
  TRY(set_function(env, exports, "run", run_sync));
  TRY(set_function(env, exports, "runAsync", run_async));
  TRY(set_function(env, exports, "runAsyncBorrowing", run_async_borrowing));
  TRY(set_function(env, exports, "selfTest", run_self_test));

  napi_value backends;
  TRY(NODE_API(napi_create_array)(env, &backends));
  for (uint32_t index = 0; c9767_get_backend(index); index++) {
    napi_value description;
    TRY(describe_backend(env, c9767_get_backend(index), &description));
    TRY(NODE_API(napi_set_element)(env, backends, index, description));
  }
  return NODE_API(napi_set_named_property)(env, exports, "backends", backends);
}

NAPI_MODULE_INIT() {
  if (!bind_host(env)) return nullptr;
  const napi_status status = define_exports(env, exports);
  return status == napi_ok ? exports : throw_status(env, status);
}
