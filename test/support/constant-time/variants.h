/* Calls that differ in their secrets and in nothing else. */
#pragma once
#include "secrets.h"

enum { VARIANTS = 8 };

static int filler;
static const sample *public_from;

LOCAL void fill_secret(sample *s, uint8_t *bytes, size_t secret, size_t size) {
  (void)s, (void)size;
  memset(bytes, filler, secret);
}

LOCAL void copy_public(sample *s, uint8_t *bytes, size_t secret, size_t size) {
  const uint8_t *same = (const uint8_t *)public_from + (bytes - (uint8_t *)s);
  memcpy(bytes + secret, same + secret, size - secret);
}

/* Variant 0 is `first`, and 1 is random. 2 and 3 are all zeros and all ones, which many operations
 * refuse. The rest are edge cases. All take their public parts from `first`. */
LOCAL void variant_make(sample *s, const sample *first, uint32_t option, size_t count,
                        size_t variant) {
  if (!variant) return sample_copy(s, first);
  sample_make(s, first->op, option, count);
  filler = variant == 2 ? 0 : 0xff;
  if (variant == 2 || variant == 3) visit_values(s, fill_secret);
  for (size_t item = 0; variant > 3 && item < s->count; item++) {
    for (size_t i = 0; i < DETAILS[s->op].input_count; i++) {
      edge_input(s, item, i, 10 + variant + item);
    }
  }
  public_from = first;
  visit_values(s, copy_public);
}

/* Runs a call, and gives a number that must not depend on its secrets. */
typedef uint32_t observer(sample *s, const backend *b, size_t variant);

/* Observes each variant of each secret call, always at the same address. */
LOCAL void expect_independence(observer *observe, const char *what) {
  static sample first, s;
  bool independent = true;
  FOR_MODULES {
    FOR_RUNNABLE_BACKENDS(b) {
      /* A back end's first call builds its tables and reads the CPU's timing mode. */
      FOR_OPERATIONS(op, option) sample_make(&s, op, *option, 1), sample_run(&s, b);
      FOR_SECRET_CALLS(b, op, option, count) {
        uint32_t seen[VARIANTS];
        sample_make(&first, op, *option, count);
        for (size_t variant = 0; variant < VARIANTS; variant++) {
          variant_make(&s, &first, *option, count, variant);
          seen[variant] = observe(&s, b, variant);
          if (!variant) EXPECT(*valid_of(&s, 0));
          if (seen[variant] == seen[0]) continue;
          printf("%s on %s: secrets change %s %u\n", title_of(op, count), b->name, what,
                 seen[variant]);
          independent = false;
          break;
        }
      }
      puts(b->name);
    }
  }
  EXPECT(independent);
}
