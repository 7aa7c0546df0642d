/* What every test program shares. One file of each program includes this. */
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../../native/src/runtime/call.h"

#define FAIL(...) (printf(__VA_ARGS__), printf("\n"), fflush(stdout), exit(1))
#define EXPECT(condition)                                                                          \
  ((condition) ? (void)0 : FAIL("%s:%d: %s", __FILE__, __LINE__, #condition))

#ifdef C9767_CHECKED
_Noreturn void c9767_check_failed(const char *condition, const char *file, int line) {
  FAIL("%s:%d: broken bound: %s", file, line, condition);
}
#endif

#ifdef __wasm__
/* Test programs keep all their data in memory. */
const uint8_t *c9767_source_window(size_t which, size_t offset, size_t size) {
  FAIL("a window on %zu bytes at %zu of data %zu", size, offset, which);
}
uint8_t c9767_output_window[SOURCE_PIECE];
void c9767_flush_output(size_t offset, size_t size) {
  FAIL("a window on %zu bytes at %zu of the output", size, offset);
}
#define MAIN __attribute__((export_name("start"))) int start(void)
#else
#define MAIN int main(void)
#endif

static uint64_t random_state = 1;

LOCAL uint32_t random_below(uint32_t limit) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)((random_state >> 32) * limit >> 32);
}

LOCAL void random_bytes(uint8_t *to, size_t size) {
  while (size--) *to++ = (uint8_t)random_below(256);
}
