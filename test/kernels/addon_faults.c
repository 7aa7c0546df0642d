/* The addon, with a failure injected into any one Node-API call, and its resources counted. The
 * test shares `counters` through the `counters` property of the exports that it passes in. */
#include <node_api.h>
#include <stdlib.h>

/* In the order of the fields of `counters` in addon.test.ts. */
static struct {
  int32_t calls_until_failure, keeps_failing, failures, live_resources, unwiped_bytes;
} *counters;

static bool should_fail(void) {
  const int32_t remaining = --counters->calls_until_failure;
  const bool fails = remaining == 0 || (remaining < 0 && counters->keeps_failing);
  counters->failures += fails;
  return fails;
}

static napi_status count_resource(napi_status status, int32_t change) {
  if (status == napi_ok) counters->live_resources += change;
  return status;
}

static void *allocate_counted(size_t size) {
  counters->live_resources++;
  return malloc(size);
}

static void free_counted(void *job);

#define FAILING(call) (should_fail() ? napi_generic_failure : (call))
#define napi_create_reference(...) FAILING(count_resource(napi_create_reference(__VA_ARGS__), 1))
#define napi_create_async_work(...) FAILING(count_resource(napi_create_async_work(__VA_ARGS__), 1))
#define napi_delete_reference(...) count_resource(napi_delete_reference(__VA_ARGS__), -1)
#define napi_delete_async_work(...) count_resource(napi_delete_async_work(__VA_ARGS__), -1)
#include FAILING_FUNCTIONS /* wraps every other function in FAILING */

#define malloc allocate_counted
#define free free_counted
#define napi_register_module_v1 register_addon
/* NOLINTNEXTLINE(bugprone-suspicious-include): the macros above must apply to its source. */
#include "../../native/src/napi/addon.c"
#undef napi_register_module_v1
#undef free

static void free_counted(void *job) {
  const async_job *freed = job;
  for (size_t i = 0; i < freed->memory_size; i++) counters->unwiped_bytes += freed->memory[i] != 0;
  counters->live_resources--;
  free(job);
}

/* NOLINTNEXTLINE(misc-use-internal-linkage): Node looks this symbol up at load time. */
NAPI_MODULE_EXPORT napi_value napi_register_module_v1(napi_env env, napi_value exports) {
  napi_value array;
  void *data;
  if (napi_get_named_property(env, exports, "counters", &array) != napi_ok ||
      (napi_get_typedarray_info)(env, array, nullptr, nullptr, &data, nullptr, nullptr) != napi_ok)
    abort();
  counters = data;
  return register_addon(env, exports);
}
