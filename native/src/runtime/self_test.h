/* Known-answer tests, which a native back end must pass before it is used. They run the handlers
 * that ship, so they find a damaged binary, a miscompilation or a faulty instruction. */
#pragma once
#include "module.h"

/* One operation with its expected outputs. native/gen/self-test.ts writes these. */
struct known_answer {
  const char *failure; /* the message that reports a wrong answer */
  operation op;
  uint32_t option;
  /* Each record has the inputs and then the data of one item. If `item_count` is above 1, it is
   * also run in lanes, and the records repeat until every lane has one. */
  const uint8_t *records;
  size_t item_count, data_lengths[MAX_DATA], output_length;
  /* The first `expected_length` bytes of the output of each distinct item. */
  const uint8_t *expected;
  size_t expected_length;
};

/* Runs the known answers of `b` as single calls, and in lanes too if `with_lanes`. Returns NULL if
 * all pass, and otherwise a static message that names the module and the operation. */
const char *c9767_run_self_test(const backend *b, bool with_lanes);
