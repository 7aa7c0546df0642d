/* Runs the known-answer tests of self_test.h. Their inputs are public. */
#include "self_test.h"
#include "../base/secret.h"
#ifndef __wasm__

/* Returns true if `b` computes the expected outputs for the first `count` records. */
OUTLINE bool check_known_answer(const backend *b, const known_answer *answer, size_t count) {
  const shape *s = &b->module->shapes[answer->op];
  size_t stride = 0;
  for (size_t i = 0; i < MAX_INPUTS; i++) stride += s->inputs[i];
  for (size_t i = 0; i < MAX_DATA; i++) stride += answer->data_lengths[i];

  const size_t output_stride = answer->output_length + 1;
  uint8_t *outputs = __builtin_alloca(count * output_stride);
  zero_bytes(outputs, count * output_stride);
  call c = {.count = count,
            .option = answer->option,
            .output = {outputs, output_stride},
            .output_length = answer->output_length,
            .valid = {outputs + answer->output_length, output_stride}};
  uint8_t *field = (uint8_t *)answer->records;
  for (size_t i = 0; i < MAX_INPUTS; field += s->inputs[i++]) {
    c.inputs[i] = (column){field, stride};
    if (count > 1) continue;
    /* An operation without lanes may update an input, and the records are read-only. */
    c.inputs[i].first = copy_bytes(__builtin_alloca(s->inputs[i] + 1), field, s->inputs[i]);
  }
  for (size_t i = 0; i < MAX_DATA; field += answer->data_lengths[i++]) {
    c.data[i] = source_of(field, answer->data_lengths[i], stride);
  }
  c9767_run(b, answer->op, &c);

  for (size_t i = 0, item = 0; i < count; i++) {
    const uint8_t *expected = answer->expected + item * answer->expected_length;
    if (*get_item(c.valid, i) != 1) return false;
    if (!bytes_equal(get_item(c.output, i), expected, answer->expected_length)) return false;
    if (++item == answer->item_count) item = 0;
  }
  return true;
}

const char *c9767_run_self_test(const backend *b, bool with_lanes) {
  for (const known_answer *answer = b->module->known_answers; answer->failure; answer++) {
    const bool in_lanes = with_lanes && b->lanes && answer->item_count > 1;
    if (!check_known_answer(b, answer, 1) ||
        (in_lanes && !check_known_answer(b, answer, b->lanes->lane_count))) {
      return answer->failure;
    }
  }
  return NULL;
}
#endif
