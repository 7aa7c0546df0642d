/* Arguments for the functions of curve9767.h, each in a buffer of exactly its size. */
#pragma once
#include "../../native/include/curve9767.h"
#include "input.h"

static void *buffers[128];
static size_t buffer_count;

/* Full of junk, and NULL if it is empty. */
static void *fresh(size_t size) {
  EXPECT(buffer_count < sizeof buffers / sizeof *buffers);
  return size ? memset(buffers[buffer_count++] = malloc(size), 0xee, size) : NULL;
}

static void *given(size_t size) {
  uint8_t *bytes = fresh(size);
  random_bytes(bytes, size);
  if (next_byte() % 4 == 1) next_bytes(bytes, size);
  return bytes;
}

static void maybe_spoil(void *bytes, size_t size) {
  uint8_t how = next_byte() % 8;
  if (size && how == 1) ((uint8_t *)bytes)[next_byte() * size / 256] ^= 1 << random_below(8);
  if (size && how == 2) curve9767_wipe(bytes, size);
}

static bool same(const void *a, const void *b, size_t size) {
  bool equal = !size || !memcmp(a, b, size);
  EXPECT((curve9767_compare(a, b, size) == CURVE9767_OK) == equal);
  return equal;
}

static bool all_zeros(const uint8_t *bytes, size_t size) {
  while (size && !bytes[size - 1]) size--;
  return !size;
}

LOCAL bool is_blank_seed(const uint8_t seed[32]) {
  return !memcmp(seed, seed + 1, 31) && (seed[0] == 0 || seed[0] == 0xff);
}

static bool succeeded(curve9767_status status, const void *output, size_t size) {
  EXPECT(!status || all_zeros(output, size));
  return !status;
}

static void free_buffers(void) {
  while (buffer_count) free(buffers[--buffer_count]);
}
