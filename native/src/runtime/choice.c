/* What this CPU has, and the choice among a module's back ends. */
#include "cpu.h"
#include "module.h"
#include "timing_support.h"

/* CPUID is slow, and slower in a virtual machine, so the answer is kept. */
uint32_t c9767_get_cpu_features(void) {
  enum { ASKED = 1u << CPU_FEATURE_COUNT };
  static uint32_t known;
  uint32_t features = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (!features)
    __atomic_store_n(&known, features = detect_cpu_features() | ASKED, __ATOMIC_RELAXED);
  return features & ~(uint32_t)ASKED;
}

const char *c9767_find_missing_feature(const backend *b, uint32_t features) {
  return get_first_feature_name(b->required_features & ~features);
}

const backend *c9767_find_best_backend(const module_entry *m, uint32_t features) {
  const backend *b = m->backends;
  while (b->required_features & ~features) b++;
  return b;
}
