/* Runs the variants of every secret call through the traced copy that shadow.ts made. */
#define _GNU_SOURCE
#include "variants.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static uint8_t *shadow;

static uint32_t trace(sample *s, const backend *b, size_t variant) {
  static sample plain;
  sample_copy(&plain, s);
  volatile uint64_t *checksum = (uint64_t *)shadow;
  __typeof__(c9767_run_call_buffer) *traced = (void *)(shadow + 4096);
  *checksum = 0;
  EXPECT(traced(b, s->exchange, sizeof s->exchange, spans_of(s)) && *checksum);
  if (!variant) { /* the copy computes what the original does */
    sample_run(&plain, b);
    EXPECT(!memcmp(plain.exchange, s->exchange, sample_size(s)));
  }
  return (uint32_t)*checksum;
}

MAIN {
  int file = open(getenv("SHADOW"), O_RDONLY);
  shadow = mmap((void *)SHADOW_AT, (size_t)lseek(file, 0, SEEK_END),
                PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_FIXED_NOREPLACE, file, 0);
  EXPECT(shadow == (void *)SHADOW_AT);
  expect_independence(trace, "the trace, to");
  return 0;
}
