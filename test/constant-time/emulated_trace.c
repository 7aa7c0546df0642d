/* Runs the variants of every secret call in QEMU, under plugin.c. */
#define _GNU_SOURCE
#include "../support/constant-time/variants.h"
#include "plugin.h"

#include <fcntl.h>
#include <unistd.h>

static int reports[2];

static uint32_t trace(sample *s, const backend *b, size_t variant) {
  (void)variant;
  trace_report seen[2];
  syscall(REPORT_TRACE, reports[1]);
  sample_run(s, b);
  syscall(REPORT_TRACE, reports[1]);
  EXPECT(read(reports[0], seen, sizeof seen) == sizeof seen && seen[1].checksum);
  if (seen[1].divisions) FAIL("%s on %s divides", title_of(s->op, s->count), b->name);
  return (uint32_t)(seen[1].checksum >> 32);
}

MAIN {
  EXPECT(!pipe2(reports, O_NONBLOCK));
  expect_independence(trace, "the trace, to");
  return 0;
}
