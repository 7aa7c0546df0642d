/* Converts a failed napi_status to a JavaScript error. */
#pragma once
#include "host.h"

static const char INVALID_CALL_CODE[] = "ERR_INVALID_ARGUMENT";
static const char INVALID_CALL_MESSAGE[] = "curve9767 addon: expected a well-formed call";
static const char HOST_FAILURE_CODE[] = "ERR_BACKEND";
static const char HOST_FAILURE_MESSAGE[] = "curve9767 addon: a Node-API call failed";

/* An exception that is already pending takes precedence. Returns nullptr, for a callback to return.
 */
static napi_value throw_status(napi_env env, napi_status status) {
  discard_status(status == napi_invalid_arg
                     ? NODE_API(napi_throw_type_error)(env, INVALID_CALL_CODE, INVALID_CALL_MESSAGE)
                     : NODE_API(napi_throw_error)(env, HOST_FAILURE_CODE, HOST_FAILURE_MESSAGE));
  return nullptr;
}

[[nodiscard]] static napi_status create_string(napi_env env, const char *text, napi_value *result) {
  return NODE_API(napi_create_string_utf8)(env, text, NAPI_AUTO_LENGTH, result);
}

/* Rejects with the error that throw_status would throw. */
[[nodiscard]] static napi_status reject_with_status(napi_env env, napi_deferred deferred,
                                                    napi_status status) {
  const bool is_invalid_call = status == napi_invalid_arg;
  napi_value code, message, error;
  TRY(create_string(env, is_invalid_call ? INVALID_CALL_CODE : HOST_FAILURE_CODE, &code));
  TRY(create_string(env, is_invalid_call ? INVALID_CALL_MESSAGE : HOST_FAILURE_MESSAGE, &message));
  TRY(is_invalid_call ? NODE_API(napi_create_type_error)(env, code, message, &error)
                      : NODE_API(napi_create_error)(env, code, message, &error));
  return NODE_API(napi_reject_deferred)(env, deferred, error);
}
