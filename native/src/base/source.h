/* Byte strings of any length, one for each item of a call, read a piece at a time. */
#pragma once
#include "compiler.h"

enum { SOURCE_PIECE = 32768 };

typedef struct {
  const uint8_t *bytes;
  size_t length; /* of each string */
  size_t stride; /* from one item's string to the next; 0 when all share one */
  size_t start;  /* of the first item's string */
#ifdef __wasm__
  size_t window; /* which of the call's data it is, if `bytes` is NULL */
#endif
} source;

INLINE source source_of(const void *bytes, size_t length, size_t stride) {
  source s;
  zero_bytes(&s, sizeof s);
  s.bytes = (const uint8_t *)bytes, s.length = length, s.stride = stride;
  return s;
}

/* Data that a binding passes as an external buffer. */
INLINE source make_external_source(const uint8_t *bytes, size_t length, size_t which) {
  source s = source_of(bytes, length, 0);
#ifdef __wasm__
  s.window = which;
#endif
  (void)which;
  return s;
}

#ifdef __wasm__
/* WebAssembly's memory is fixed, so the host copies long inputs through a window. */
const uint8_t *c9767_source_window(size_t which, size_t offset, size_t size);
#endif

/* `size` bytes, at most SOURCE_PIECE, of one item's string. They last until the next read. */
INLINE const uint8_t *source_read(const source *s, size_t item, size_t offset, size_t size) {
  CHECK(size <= SOURCE_PIECE && offset + size <= s->length);
  size_t at = s->start + item * s->stride + offset;
#ifdef __wasm__
  if (!s->bytes) return c9767_source_window(s->window, at, size);
#endif
  (void)size;
  return s->bytes + at;
}
