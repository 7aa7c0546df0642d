/* All that the WebAssembly files export and import, but for the known answer. */
#include "../native/src/base/secret.h"
#include "../native/src/runtime/module.h"
#include "export.h"

#define IMPORT(name) __attribute__((import_module("host"), import_name(#name)))

static _Alignas(64) uint8_t static_call_buffer[CALL_BUFFER_BYTES];
static span exchange = {static_call_buffer, sizeof static_call_buffer};

/* Each holds one of the call's data from `start` to `end`. Any piece fits from an aligned start. */
static struct {
  _Alignas(64) uint8_t bytes[2 * SOURCE_PIECE];
  size_t start, end;
} windows[MAX_DATA];
_Alignas(64) uint8_t c9767_output_window[SOURCE_PIECE];
static span external[EXTERNAL_BUFFER_COUNT];

/* The host copies `size` bytes at `offset` of what lies beside the call: data to `at`, or the
 * output from there. */
IMPORT(copy) void host_copy(size_t which, uint8_t *at, size_t offset, size_t size);

const uint8_t *c9767_source_window(size_t which, size_t offset, size_t size) {
  __auto_type w = &windows[which];
  if (offset < w->start || offset + size > w->end) {
    w->start = offset & -(size_t)SOURCE_PIECE;
    w->end = w->start + MIN(sizeof w->bytes, external[which].length - w->start);
    host_copy(which, w->bytes, w->start, w->end - w->start);
  }
  return w->bytes + (offset - w->start);
}

void c9767_flush_output(size_t offset, size_t size) {
  host_copy(EXTERNAL_OUTPUT, c9767_output_window, offset, size);
}

/* With `pages`, the buffer moves to that many new ones. Gives NULL if the memory cannot grow. */
EXPORT(exchange) uint8_t *exchange_address(size_t pages) {
  enum { PAGE = 65536 };
  if (!pages) return exchange.bytes;
  const size_t end = __builtin_wasm_memory_grow(0, pages);
  if (end == SIZE_MAX) return NULL;
  exchange = (span){(uint8_t *)(end * PAGE), pages * PAGE};
  return exchange.bytes;
}

/* Runs the call in the exchange buffer, with the lengths of what the host holds beside it. */
EXPORT(run) bool run(size_t first, size_t second, size_t output) {
  external[0].length = first, external[1].length = second,
  external[EXTERNAL_OUTPUT].length = output;
  for (int i = 0; i < MAX_DATA; i++) windows[i].start = windows[i].end = 0;
  const backend *b = c9767_get_backend(((const uint32_t *)exchange.bytes)[HEADER_BACKEND]);
  const bool ran = b && c9767_run_call_buffer(b, exchange.bytes, exchange.length, external);
  if (!(first | second | output)) return ran;
  for (int i = 0; i < MAX_DATA; i++) {
    wipe(windows[i].bytes, MIN(external[i].length, sizeof windows[i].bytes));
  }
  wipe(c9767_output_window, MIN(output, sizeof c9767_output_window));
  return ran;
}
