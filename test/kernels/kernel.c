/* The field kernel of the unit in UNIT_FILE, against plain integers. */
#include "../../native/src/modules/curve9767/generated/curve9767.h"
#include "../support/native/program.h"

static bool check_kernel(void);
static const unit *const tested;

/* This comes before the unit, which may switch on instructions that the CPU lacks. */
MAIN {
  bool runs = false;
  for (const backend *b = c9767_find_best_backend(&MODULE, c9767_get_cpu_features());
       tested && b < MODULE.backends + MODULE.backend_count; b++) {
    runs |= b->single == tested || b->lanes == tested;
  }
  puts(runs && check_kernel() ? "checked" : "not for this machine");
  return fflush(stdout);
}

#include UNIT_FILE

#if defined(UNIT) || defined(X4)
/* An x4 unit runs wherever the unit of single calls that uses it does. */
extern const unit IN_MODULE(OWNER_UNIT);
static const unit *const tested = &IN_MODULE(OWNER_UNIT);
#include "kernel_linear.h"
#include "kernel_products.h"

static bool check_kernel(void) {
  check_selection(), check_shrink(), check_scale(), check_scale_each();
  check_products(), check_reduction();
  return true;
}
#else
static const unit *const tested = NULL;
static bool check_kernel(void) { return false; }
#endif
