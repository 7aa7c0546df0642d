/* The compression function of sha256_instructions.c, for a CPU that has what it needs. */
#pragma once
#include "../runtime/cpu.h"

#if (defined(__x86_64__) || defined(__aarch64__)) && !defined(C9767_PLAIN_C)
#define HAS_SHA256_INSTRUCTIONS (!SMALL_CORE)
#else
#define HAS_SHA256_INSTRUCTIONS 0
#endif

typedef struct {
  uint32_t needs; /* CPU features */
  void (*blocks)(uint32_t chain[8], const uint8_t *blocks, size_t count);
} sha256_loops;

extern const sha256_loops c9767_sha256_loops;
