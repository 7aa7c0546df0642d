/* Runs one call every way that it can be run, and expects the same bytes from each. */
#pragma once
#include MANIFESTS

LOCAL uint8_t *tight_copy(const uint8_t *bytes, size_t size) {
  return size ? memcpy(malloc(size), bytes, size) : NULL;
}

/* On buffers of exactly the right size, so that AddressSanitizer sees any step outside them. */
LOCAL void run_tightly(sample *s, const backend *b) {
  uint8_t *exchange = tight_copy(s->exchange, sample_size(s));
  span external[EXTERNAL_BUFFER_COUNT], *output = &external[EXTERNAL_OUTPUT];
  for (int i = 0; i < EXTERNAL_BUFFER_COUNT; i++) {
    external[i] = (span){tight_copy(s->external[i], s->external_length[i]), s->external_length[i]};
  }
  EXPECT(c9767_run_call_buffer(b, exchange, sample_size(s), external));
  memcpy(s->exchange, exchange, sample_size(s));
  if (output->length) memcpy(output_of(s, 0), output->bytes, output->length);
  free(exchange);
  for (int i = 0; i < EXTERNAL_BUFFER_COUNT; i++) free(external[i].bytes);
}

INLINE size_t result_count(const sample *s) { return DETAILS[s->op].sums ? 1 : s->count; }

LOCAL void expect_same_results(sample *a, sample *b, const backend *on, const char *how) {
  for (size_t i = 0; i < result_count(a); i++) {
    const bool same = !memcmp(output_of(a, i), output_of(b, i), output_length(a));
    if (same && *valid_of(a, i) == *valid_of(b, i)) continue;
    FAIL("%s: item %zu differs on %s, %s", title_of(a->op, a->count), i, on->name, how);
  }
}

/* Leaves the results in `s`. Lanes are also forced on calls that they would not pay for. */
LOCAL void run_everywhere(sample *s) {
  static sample given, again;
  sample_copy(&given, s);
  bool first = true;
  FOR_RUNNABLE_BACKENDS(b) {
    backend singly = *b, in_lanes = *b;
    singly.lanes = NULL;
    sample_copy(&again, &given);
    run_tightly(first ? s : &again, &singly);
    if (!first) expect_same_results(s, &again, b, "one by one");
    first = false;
    if (!b->lanes || !b->lanes->rows[s->op].min_items) continue;
    unit_row rows[s->op + 1];
    rows[s->op] = b->lanes->rows[s->op], rows[s->op].min_items = 1;
    in_lanes.lanes = &(unit){b->lanes->lane_count, rows};
    sample_copy(&again, &given);
    run_tightly(&again, &in_lanes);
    expect_same_results(s, &again, b, "in lanes");
    if (s->count <= b->lanes->lane_count) continue;
    sample_copy(&again, &given);
    run_tightly(&again, b);
    expect_same_results(s, &again, b, "as a batch");
  }
  for (size_t i = 0; i < result_count(s); i++) {
    EXPECT(*valid_of(s, i) <= 1);
    for (size_t at = 0; !*valid_of(s, i) && at < output_length(s); at++) {
      EXPECT(output_of(s, i)[at] == 0);
    }
  }
}
