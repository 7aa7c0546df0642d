/* Linked with --wrap=c9767_get_cpu_features, this hides ADX, which Bochs 2.7 executes incorrectly.
 */
#include "../../native/src/runtime/cpu.h"

uint32_t __real_c9767_cpu_features(void);
/* NOLINTNEXTLINE(misc-use-internal-linkage): the linker redirects other objects to it. */
uint32_t __wrap_c9767_cpu_features(void) { return __real_c9767_cpu_features() & ~HAS(ADX); }
