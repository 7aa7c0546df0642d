/* In place of default_backend.c: the back end that BACKEND names, if this CPU runs it. */
#include "../../../native/src/runtime/module.h"
#include <stdlib.h>
#include <string.h>

static const char *wanted;

__attribute__((constructor)) static void choose(void) { wanted = getenv("BACKEND"); }

const backend *c9767_get_default_backend(const module_entry *m, bool for_batches) {
  (void)for_batches;
  const backend *b = c9767_find_best_backend(m, c9767_get_cpu_features());
  while (b + 1 < m->backends + m->backend_count && strcmp(b->name, wanted)) b++;
  return b;
}

const char *c9767_get_self_test_failure(void) { return NULL; }
