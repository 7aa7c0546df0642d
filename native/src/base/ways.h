/* A unit runs WAYS independent operations in step: 1 for single calls, 4 to 16 for batches.
 * Algorithms are written over these types, and so serve both. */
#pragma once
#include "secret.h"

#ifndef WAYS
#define WAYS 1
#endif

#define FOR_WAYS(w) for (size_t w = 0; w < WAYS; w++)

/* A `word` is 32 bits for each way, and takes C's integer operators. */
#if WAYS == 1
typedef uint32_t word;
#define WAY(x, w) (x)
INLINE word word_is_zero(word x) { return mask_if_zero(x); }
#else
typedef uint32_t word __attribute__((vector_size(4 * WAYS)));
#define WAY(x, w) ((x)[w])
INLINE word word_is_zero(word x) {
  word mask = (word)(x == 0);
#ifdef __wasm__
  __asm__("" : "+r"(mask)); /* as in mask_of_bit */
#elif defined(__x86_64__) && !defined(C9767_NO_ASM)
  __asm__("" : "+v"(mask)); /* clang would load under it, and such a load's time may show it */
#endif
  return mask;
}
#endif

/* One byte string for each way. */
typedef struct {
  uint8_t *way[WAYS];
} strings;

/* Ways from `count` on repeat the last string, so a short batch needs no padding. */
LOCAL strings strings_at(const void *first, size_t stride, size_t count) {
  strings s;
  FOR_WAYS(w) s.way[w] = (uint8_t *)first + stride * MIN(w, count - 1);
  return s;
}

/* The rows of an array with one row for each way. */
#define EACH(rows) strings_at(rows, sizeof(rows)[0], WAYS)
/* The same bytes for every way. */
#define SAME(bytes) strings_at(bytes, 0, 1)

LOCAL strings strings_skip(strings s, size_t count) {
  FOR_WAYS(w) s.way[w] += count;
  return s;
}
