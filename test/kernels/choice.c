/* Prints the back end chosen for CPUID and XGETBV values in the environment, and what the fastest
 * one lacks. */
#include "../../native/src/modules/curve9767/generated/curve9767.h"
#include "../../native/src/runtime/cpu.h"
#include "../support/native/program.h"

static uint32_t given(const char *name) { return (uint32_t)strtoul(getenv(name), NULL, 10); }

MAIN {
  uint32_t features = decode_cpu_features((cpu_report){.leaf1_ecx = given("leaf1_ecx"),
                                                       .leaf7_ebx = given("leaf7_ebx"),
                                                       .leaf7_ecx = given("leaf7_ecx"),
                                                       .xcr0 = given("xcr0")});
  const char *missing = c9767_find_missing_feature(MODULE.backends, features);
  printf("%s, lacking %s", c9767_find_best_backend(&MODULE, features)->name,
         missing ? missing : "nothing");
  return 0;
}
