/* Any operation, from a valid call that the input then edits. Every back end must agree on it,
 * singly and in lanes. At the end the input may edit the header too. */
#include "../support/native/agreement.h"
#include "input.h"

static sample s;

static void edit(void) {
  const details *d = &DETAILS[s.op];
  size_t how = next_byte() % 4, item = next_byte() % s.count, i = next_byte() % MAX_INPUTS;
  size_t at = next_byte();
  if (i >= d->input_count) {
    size_t which = how % MAX_DATA, length = length_of(&s, which);
    /* Data of a fixed length, such as a table, only ever comes from the module itself. */
    if (length && d->data[which].bytes < 0) data_of(&s, item, which)[at % length] = next_byte();
    return;
  }
  uint8_t *to = input_of(&s, item, i);
  size_t size = (size_t)d->inputs[i].bytes;
  if (how == 0) to[at % size] ^= next_byte();
  if (how == 1) next_bytes(to, MIN(size, at));
  if (how == 2) edge_input(&s, item, i, at);
  if (how == 3) memmove(to, input_of(&s, at % s.count, i), size);
}

/* A header may be refused, but must never lead outside its buffers. */
static void run_with_any_header(void) {
  uint8_t *exchange = tight_copy(s.exchange, sample_size(&s));
  span external[EXTERNAL_BUFFER_COUNT];
  for (int i = 0; i < EXTERNAL_BUFFER_COUNT; i++) {
    external[i].length = next_byte(), external[i].bytes = calloc(external[i].length, 1);
  }
  for (int edits = 2; edits--;) {
    size_t at = next_byte() % HEADER_BYTES;
    exchange[at] = next_byte();
  }
  c9767_run_call_buffer(best_backend(), exchange, sample_size(&s), external);
  free(exchange);
  for (int i = 0; i < EXTERNAL_BUFFER_COUNT; i++) free(external[i].bytes);
}

static void fuzz(void) {
  tested = &TESTED[next_byte() % TESTED_COUNT];
  operation op = next_byte() % tested->entry->operation_count;
  uint32_t option = DETAILS[op].options[next_byte() % DETAILS[op].option_count];
  size_t count = next_byte(), length = next_byte();
  count = count < 240 ? count % 3 : count - 237;
  sample_lay_out(&s, op, option, count, count == ONE_LONG ? 9 * length : length);
  sample_fill(&s);
  for (size_t edits = next_byte() % 8; edits--;) edit();
  if (next_byte() >= 0xe0) return run_with_any_header();
  run_everywhere(&s);
}
