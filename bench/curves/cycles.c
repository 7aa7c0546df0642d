/* Times one operation, such as x25519_multiply, on the back end that is named before it. With no
 * arguments, lists the back ends that can run. */
#include "../c/clock.h"

#include MANIFESTS

static sample s;

static void time_named(const backend *b, const char *wanted) {
  for (operation op = 0; op < tested->entry->operation_count; op++) {
    char name[64];
    snprintf(name, sizeof name, "%s_%s", tested->entry->name, DETAILS[op].name);
    if (strcmp(name, wanted)) continue;
    sample_make(&s, op, 0, 1);
    TIME(name, 1, sample_run(&s, b));
  }
}

int main(int count, char **arguments) {
  FOR_MODULES FOR_RUNNABLE_BACKENDS(b) {
    if (c9767_find_missing_feature(b, c9767_get_cpu_features())) continue;
    if (count < 3 && !strcmp(tested->entry->name, "x25519")) puts(b->name);
    if (count >= 3 && !strcmp(arguments[1], b->name)) time_named(b, arguments[2]);
  }
}
