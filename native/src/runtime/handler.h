/* What handlers are written with. Each checks every byte that it is given, so no binding can skip a
 * check. A unit defines WAYS and includes its module's generated header first. */
#pragma once
#include "../base/buffers.h"
#include "../base/ways.h"
#include "call.h"

#define HANDLER(name) OUTLINE uint32_t handle_##name(const call *c)
#define ALL_VALID (~0u)

/* A parameter of the operation `op`, by its name in the manifest. IN and OUT are the first item's
 * bytes, and INPUT and OUTPUT each lane's. */
#define IN(op, name) (c->ARG_##op##_##name.first)
#define INPUT(op, name)                                                                            \
  strings_at(c->ARG_##op##_##name.first, c->ARG_##op##_##name.stride, c->count)
#define DATA(op, name) (&c->ARG_##op##_##name)
#define OUT (c->output.first)
#define OUTPUT strings_at(OUT, c->output.stride, c->count)

/* What a handler returns, from a mask for each lane. With one lane, that is the mask itself. */
LOCAL uint32_t pack_valid_lanes(word mask) {
  if (WAYS == 1) return WAY(mask, 0);
  uint32_t bits = 0;
  KEEP_LOOP FOR_WAYS(w) bits |= (WAY(mask, w) & 1) << w;
  return bits;
}

/* A LONG_OUTPUT is written in chunks: at most SOURCE_PIECE bytes go here, for this offset
 * of the first item's output, and then flush_output follows. */
INLINE uint8_t *get_output_chunk(const call *c, size_t offset) {
#ifdef __wasm__
  if (!OUT) return c9767_output_window;
#endif
  return OUT + offset;
}

INLINE void flush_output(const call *c, size_t offset, size_t size) {
  CHECK(size <= SOURCE_PIECE && offset + size <= c->output_length);
#ifdef __wasm__
  if (!OUT) c9767_flush_output(offset, size);
#endif
  (void)c, (void)offset, (void)size;
}

/* Both steps, for a few bytes. */
LOCAL void write_output(const call *c, size_t offset, const void *bytes, size_t size) {
  move_bytes(get_output_chunk(c, offset), bytes, size);
  flush_output(c, offset, size);
}

/* Adds 0 or 1 to a little-endian message count, without a branch. The count is not all ones. */
INLINE void add_to_count(uint8_t count[8], uint32_t step) {
  KEEP_LOOP for (int i = 0; i < 8; i++) {
    step += count[i];
    count[i] = (uint8_t)step;
    step >>= 8;
  }
}
