/* Prints the variants of each secret call, one call of JSON on each line, for WebAssembly. */
#include "variants.h"

static void print_hex(const uint8_t *bytes, size_t size) {
  putchar('"');
  while (size--) printf("%02x", *bytes++);
  putchar('"');
}

MAIN {
  static sample first, s;
  const backend four_lanes = {.lanes = &(unit){.lane_count = 4}};
  FOR_MODULES FOR_SECRET_CALLS(&four_lanes, op, option, count) {
    sample_make(&first, op, *option, count);
    printf("{\"title\": \"%s\", \"variants\": [", title_of(op, count));
    for (size_t variant = 0; variant < VARIANTS; variant++) {
      variant_make(&s, &first, *option, count, variant);
      printf(variant ? ",[" : "["), print_hex(s.exchange, sample_size(&s));
      for (int i = 0; i < EXTERNAL_BUFFER_COUNT; i++) {
        printf(","), print_hex(s.external[i], s.external_length[i]);
      }
      printf("]");
    }
    puts("]}");
  }
  return 0;
}
