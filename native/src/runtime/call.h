/* A call runs one operation of a module on `count` items. native/gen/manifest.ts has the terms. */
#pragma once
#include "../base/source.h"
#include "generated/constants.h"

/* Where one argument of every item lies. A stride of 0 gives all items the same bytes. */
typedef struct {
  uint8_t *first;
  size_t stride;
} column;

INLINE uint8_t *get_item(column of, size_t item) { return of.first + item * of.stride; }

typedef struct {
  uint8_t *bytes;
  size_t length;
} span;

typedef struct {
  size_t count;
  uint32_t option;
  uint32_t features; /* those of the CPU that the back end may use; the runtime fills them in */
  column inputs[MAX_INPUTS];
  source data[MAX_DATA];
  column output; /* zeros for an item that is not valid */
  size_t output_length;
  column valid;          /* one byte: 1 or 0 */
  const uint8_t *random; /* 32 bytes to randomise coordinates with, or NULL */
#if !BARE_METAL
  span scratch; /* for public values; aligned to 8, possibly empty, and not wiped */
  const struct backend *backend; /* the runtime fills it in */
#endif
} call;

/* The member of `call` that holds the parameter `name` of the operation `op`, as in
 * `c.ARG(sign, digest)`. The module's generated header defines each. */
#define ARG(op, name) ARG_##op##_##name

/* An index into the operations of a module's manifest. */
typedef uint32_t operation;

/* Runs as many of a call's first items as its unit has lanes. Bit i of the result is set if item i
 * is valid. */
typedef uint32_t handler(const call *c);

#ifdef __wasm__
/* WebAssembly's memory is fixed, so the host takes a long output through a window. */
extern uint8_t c9767_output_window[SOURCE_PIECE];
void c9767_flush_output(size_t offset, size_t size);
#endif

/* Advances a call by `count` items. */
INLINE void advance_call(call *c, size_t count) {
  for (int i = 0; i < MAX_INPUTS; i++) {
    if (c->inputs[i].first) c->inputs[i].first += count * c->inputs[i].stride;
  }
  for (int i = 0; i < MAX_DATA; i++) c->data[i].start += count * c->data[i].stride;
  if (c->output.first) c->output.first += count * c->output.stride;
  c->valid.first += count * c->valid.stride;
  c->count -= count;
}
