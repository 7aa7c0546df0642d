/* How a program asks plugin.c for its trace. */
#pragma once
#include <stdint.h>

/* A system call that Linux lacks. The plugin writes a report to the file descriptor that is its
 * argument, and starts afresh. */
enum { REPORT_TRACE = 9767 };

typedef struct {
  uint64_t checksum, divisions;
} trace_report;
