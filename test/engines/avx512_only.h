/* Included first, this makes a test program run avx512 alone, and fail if that is not the best. */
#define _GNU_SOURCE
#include MANIFESTS

LOCAL const backend *get_avx512_backend(void) {
  EXPECT(!strcmp(best_backend()->name, "avx512"));
  return best_backend();
}

#undef FOR_RUNNABLE_BACKENDS
#define FOR_RUNNABLE_BACKENDS(b) for (const backend *(b) = get_avx512_backend(); (b); (b) = NULL)
