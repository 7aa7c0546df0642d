/* The secret parts of a call: all that its manifest does not mark as open. */
#pragma once
#include MANIFESTS

/* The bytes of a value that lie before `secret` are secret, and the rest are public. */
typedef void value_visitor(sample *s, uint8_t *bytes, size_t secret, size_t size);

LOCAL void visit_value(sample *s, value_visitor *visit, uint8_t *bytes, size_t size,
                       const value *v) {
  visit(s, bytes, size - MIN(v->open, size), size);
}

LOCAL void visit_values(sample *s, value_visitor *visit) {
  const details *d = &DETAILS[s->op];
  for (size_t item = 0; item < s->count; item++) {
    for (size_t i = 0; i < d->input_count; i++) {
      visit_value(s, visit, input_of(s, item, i), (size_t)d->inputs[i].bytes, &d->inputs[i]);
    }
    for (size_t i = 0; i < d->data_count; i++) {
      visit_value(s, visit, data_of(s, item, i), length_of(s, i), &d->data[i]);
    }
  }
}

#define NO_MORE_COUNTS SIZE_MAX

LOCAL size_t next_count(operation op, size_t count) {
  return count > 1 ? 1 : count == 1 && may_be_long(&DETAILS[op]) ? ONE_LONG : NO_MORE_COUNTS;
}

/* Each operation that has secrets, with each option: as a batch, singly, and on long data. */
#define FOR_SECRET_CALLS(b, op, option, count)                                                     \
  FOR_OPERATIONS(op, option)                                                                       \
    for (size_t count = batch_size(b, op); count != NO_MORE_COUNTS && DETAILS[op].secret;          \
         count = next_count(op, count))
