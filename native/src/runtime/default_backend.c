/* The back end of the C API. It is in a file of its own, so that a test or a benchmark can link
 * another choice. */
#include "self_test.h"

/* The choices so far, for single calls and for batches. Each module takes the first free entry. */
enum { MAX_MODULES = 8 };
static const backend *choices[2][MAX_MODULES];
static const char *first_failure;

/* A single call has too little stack for lanes, so they are tested before the first batch. */
OUTLINE const backend *find_passing_backend(const module_entry *m, bool for_batches) {
  for (const backend *b = m->backends; b < m->backends + m->backend_count; b++) {
    if (b->required_features & ~c9767_get_cpu_features()) continue;
    const char *failure = c9767_run_self_test(b, for_batches);
    if (!failure) return b;
    const char *none = NULL;
    __atomic_compare_exchange_n(&first_failure, &none, failure, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
  }
  return NULL;
}

/* Threads that come at the same time each run the tests, and so none waits for another. */
const backend *c9767_get_default_backend(const module_entry *m, bool for_batches) {
  const backend *found = NULL;
  for (size_t i = 0; i < MAX_MODULES; i++) {
    const backend **entry = &choices[for_batches][i];
    const backend *chosen = __atomic_load_n(entry, __ATOMIC_RELAXED);
    if (!chosen) {
      if (!found) found = find_passing_backend(m, for_batches);
      if (!found || __atomic_compare_exchange_n(entry, &chosen, found, false, __ATOMIC_RELAXED,
                                                __ATOMIC_RELAXED)) {
        return found;
      }
    }
    if (chosen->module == m) return chosen;
  }
  return find_passing_backend(m, for_batches);
}

const char *c9767_get_self_test_failure(void) {
  return __atomic_load_n(&first_failure, __ATOMIC_RELAXED);
}
