/* The Node-API functions that the addon calls, always as NODE_API(name)(arguments).
 *
 * A Windows import names the file that it comes from, and the host may be node.exe, electron.exe or
 * a single-executable application. So there the functions are resolved from the running executable.
 * On other systems the dynamic linker resolves them. */
#pragma once
#ifdef _WIN32
#define NAPI_EXTERN /* neither imported nor exported, so a direct call fails to link */
#endif
#include <node_api.h>

#include "../base/once.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* napi_throw_error is first, so that it can report any other function as missing. */
#define NODE_API_FUNCTIONS(X)                                                                      \
  X(napi_throw_error)                                                                              \
  X(napi_create_array)                                                                             \
  X(napi_create_async_work)                                                                        \
  X(napi_create_error)                                                                             \
  X(napi_create_function)                                                                          \
  X(napi_create_object)                                                                            \
  X(napi_create_promise)                                                                           \
  X(napi_create_reference)                                                                         \
  X(napi_create_string_utf8)                                                                       \
  X(napi_create_type_error)                                                                        \
  X(napi_create_uint32)                                                                            \
  X(napi_delete_async_work)                                                                        \
  X(napi_delete_reference)                                                                         \
  X(napi_get_cb_info)                                                                              \
  X(napi_get_reference_value)                                                                      \
  X(napi_get_typedarray_info)                                                                      \
  X(napi_get_undefined)                                                                            \
  X(napi_get_value_uint32)                                                                         \
  X(napi_queue_async_work)                                                                         \
  X(napi_reject_deferred)                                                                          \
  X(napi_resolve_deferred)                                                                         \
  X(napi_set_element)                                                                              \
  X(napi_set_named_property)                                                                       \
  X(napi_throw_type_error)                                                                         \
  X(napi_typeof)

#define NODE_API(name) host_##name
#define DECLARE_POINTER(name) static typeof(name) *NODE_API(name);
NODE_API_FUNCTIONS(DECLARE_POINTER)

/* Returns an error message that names the first missing function, or nullptr. */
static const char *resolve_host_functions(void) {
  HMODULE executable = GetModuleHandleW(nullptr);
#define RESOLVE_POINTER(name)                                                                      \
  NODE_API(name) = (typeof(name) *)(void (*)(void))GetProcAddress(executable, #name);              \
  if (!NODE_API(name)) return "the host executable does not export " #name;
  NODE_API_FUNCTIONS(RESOLVE_POINTER)
  return nullptr;
}
#else
#define NODE_API(name) name
#endif

/* Returns the status of `call` from the enclosing function, unless it is napi_ok. Once a worker is
 * terminating, most Node-API calls fail and leave their results unset. */
#define TRY(call)                                                                                  \
  do {                                                                                             \
    const napi_status call_status = (call);                                                        \
    if (call_status != napi_ok) return call_status;                                                \
  } while (false)

/* Takes the status of a call whose failure has no remedy: throwing, rejecting or releasing. Those
 * fail only if an exception is already pending or the environment is terminating. */
INLINE void discard_status([[maybe_unused]] napi_status status) {}

/* Returns whether the host has every function. If not, throws where the host allows it. */
[[nodiscard]] static bool bind_host([[maybe_unused]] napi_env env) {
#ifdef _WIN32
  static once resolution;
  static const char *error_message;
  if (once_begin(&resolution)) {
    error_message = resolve_host_functions();
    once_end(&resolution);
  }
  if (error_message && NODE_API(napi_throw_error)) {
    discard_status(NODE_API(napi_throw_error)(env, "ERR_BACKEND", error_message));
  }
  return !error_message;
#else
  return true;
#endif
}
