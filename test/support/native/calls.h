/* Calls of any operation of any module, laid out as the bindings lay them out. All that is known of
 * them comes from the manifests: native/gen/details.ts writes the header MANIFESTS, which includes
 * this. */
#pragma once
#include "../../../native/src/runtime/module.h"
#include "program.h"

typedef struct {
  const char *kind;
  int bytes;   /* or ANY_LENGTH */
  size_t open; /* how many of its last bytes are public */
} value;

typedef struct {
  const char *name;
  size_t input_count, data_count;
  value inputs[MAX_INPUTS], data[MAX_DATA];
  int output;
  bool secret, lanes, sums, together;
  size_t option_count;
  uint32_t options[8];
} details;

enum { SAMPLE_DATA = 32, SAMPLE_OUTPUT = 32, SAMPLE_LONG = 2300, MAX_EXTERNAL_BYTES = 1 << 16 };

/* In place of a count: one item, with all that may be long in external buffers. */
enum { ONE_LONG = 0 };

typedef struct {
  _Alignas(64) uint8_t exchange[CALL_BUFFER_BYTES];
  _Alignas(64) uint8_t external[EXTERNAL_BUFFER_COUNT][MAX_EXTERNAL_BYTES];
  operation op;
  size_t count, stride, output_at;
  size_t own_length[EXTERNAL_BUFFER_COUNT],
      external_length[EXTERNAL_BUFFER_COUNT]; /* one of each pair is 0 */
} sample;

/* What a module's header of samples supplies. Any of it may be NULL. */
typedef struct {
  /* Turns random bytes into a valid value. `b` computes it. */
  void (*make_valid)(const backend *b, uint8_t *bytes, const value *v);
  /* Replaces a valid input by the edge case numbered `which`, valid or not, if its kind has one. */
  void (*make_edge)(const backend *b, uint8_t *bytes, const value *v, size_t which);
  /* The length of an output that follows from those of the data, which it may change, or `any`. */
  size_t (*output_length)(size_t data[MAX_DATA], uint32_t option, size_t any);
  /* Makes the values of a call agree with each other. */
  void (*finish)(const backend *b, sample *s);
} sampler;

typedef struct {
  const module_entry *entry;
  const details *operations;
  const sampler *samples;
} tested_module;

/* The module that everything below is about, and the operation whose inputs are being made. */
static const tested_module *tested;
static const details *sampled;

#define DETAILS (tested->operations)
#define FOR_MODULES for (tested = TESTED; tested < TESTED + TESTED_COUNT; tested++)

INLINE const backend *best_backend(void) {
  return c9767_find_best_backend(tested->entry, c9767_get_cpu_features());
}

INLINE const backend *backends_end(void) {
  return tested->entry->backends + tested->entry->backend_count;
}

INLINE bool is_kind(const value *v, const char *kind) { return !strcmp(v->kind, kind); }
INLINE bool is_named(const details *d, const char *name) { return !strcmp(d->name, name); }

/* NULL if the module has none of that name. */
LOCAL const details *operation_named(const char *name) {
  for (operation op = 0; op < tested->entry->operation_count; op++) {
    if (is_named(&DETAILS[op], name)) return &DETAILS[op];
  }
  return NULL;
}

INLINE uint8_t *record(sample *s, size_t item) {
  return s->exchange + HEADER_BYTES + item * s->stride;
}

INLINE uint8_t *valid_of(sample *s, size_t item) {
  return record(s, item) + s->output_at + s->own_length[EXTERNAL_OUTPUT];
}

/* Of one of the data, or of EXTERNAL_OUTPUT. */
INLINE size_t length_of(const sample *s, size_t which) {
  return s->own_length[which] + s->external_length[which];
}

INLINE size_t output_length(const sample *s) { return length_of(s, EXTERNAL_OUTPUT); }

LOCAL uint8_t *output_of(sample *s, size_t item) {
  return s->external_length[EXTERNAL_OUTPUT] ? s->external[EXTERNAL_OUTPUT]
                                             : record(s, item) + s->output_at;
}

LOCAL uint8_t *data_of(sample *s, size_t item, size_t which) {
  if (s->external_length[which]) return s->external[which];
  uint8_t *at = valid_of(s, item) + 1;
  while (which--) at += s->own_length[which];
  return at;
}

LOCAL uint8_t *input_of(sample *s, size_t item, size_t input) {
  uint8_t *at = record(s, item);
  while (input--) at += DETAILS[s->op].inputs[input].bytes;
  return at;
}

INLINE size_t sample_size(const sample *s) { return HEADER_BYTES + s->count * s->stride; }

INLINE uint32_t option_of(const sample *s) {
  return ((const uint32_t *)s->exchange)[HEADER_OPTION];
}

LOCAL const span *spans_of(sample *s) {
  static span spans[EXTERNAL_BUFFER_COUNT];
  for (int i = 0; i < EXTERNAL_BUFFER_COUNT; i++)
    spans[i] = (span){s->external[i], s->external_length[i]};
  return spans;
}

LOCAL void sample_run(sample *s, const backend *b) {
  EXPECT(c9767_run_call_buffer(b, s->exchange, sizeof s->exchange, spans_of(s)));
}

LOCAL void sample_copy(sample *to, const sample *from) {
  memcpy(&to->op, &from->op, sizeof(sample) - offsetof(sample, op));
  memcpy(to->exchange, from->exchange, sample_size(from));
  for (int i = 0; i < EXTERNAL_BUFFER_COUNT; i++) {
    memcpy(to->external[i], from->external[i], from->external_length[i]);
  }
}

/* One call that must succeed. An operation that takes data gets SAMPLE_DATA random bytes. */
LOCAL void compute(const backend *b, const char *name, uint32_t option, uint8_t *output,
                   size_t length, uint8_t *first, uint8_t *second) {
  uint8_t data[SAMPLE_DATA], valid;
  random_bytes(data, sizeof data);
  call c = {.count = 1,
            .option = option,
            .inputs = {{first, 0}, {second, 0}},
            .data = {source_of(data, sizeof data, 0)},
            .output = {output, 0},
            .output_length = length,
            .valid = {&valid, 0}};
  c9767_run(b, (operation)(operation_named(name) - DETAILS), &c);
  EXPECT(valid);
}

LOCAL void random_value(const backend *b, uint8_t *to, size_t length, const value *v) {
  random_bytes(to, length);
  if (tested->samples->make_valid && length) tested->samples->make_valid(b, to, v);
}

LOCAL void edge_input(sample *s, size_t item, size_t input, size_t which) {
  if (!tested->samples->make_edge) return;
  sampled = &DETAILS[s->op];
  tested->samples->make_edge(best_backend(), input_of(s, item, input), &sampled->inputs[input],
                             which);
}

/* A call whose records are all zeros. `any` is the length of each data that may have any. */
LOCAL void sample_lay_out(sample *s, operation op, uint32_t option, size_t count, size_t any) {
  const details *d = sampled = &DETAILS[op];
  size_t lengths[EXTERNAL_BUFFER_COUNT] = {0}, *output = &lengths[EXTERNAL_OUTPUT];
  for (size_t i = 0; i < d->data_count; i++) {
    lengths[i] = d->data[i].bytes == ANY_LENGTH ? any : (size_t)d->data[i].bytes;
  }
  *output = d->output == LONG_OUTPUT ? any : d->output < 0 ? SAMPLE_OUTPUT : (size_t)d->output;
  if (tested->samples->output_length) {
    const size_t chosen = tested->samples->output_length(lengths, option, *output);
    if (d->output < 0) *output = chosen;
  }

  s->op = op, s->count = MAX(count, 1), s->output_at = 0;
  for (size_t i = 0; i < d->input_count; i++) s->output_at += (size_t)d->inputs[i].bytes;
  s->stride = s->output_at + RECORD_ALIGNMENT;
  for (size_t i = 0; i < EXTERNAL_BUFFER_COUNT; i++) {
    const bool external = i == EXTERNAL_OUTPUT ? count == ONE_LONG && d->output == LONG_OUTPUT
                                               : count == ONE_LONG || d->data[i].bytes > 0;
    EXPECT(lengths[i] <= MAX_EXTERNAL_BYTES);
    s->external_length[i] = external ? lengths[i] : 0;
    s->stride += s->own_length[i] = lengths[i] - s->external_length[i];
  }
  s->stride &= -(size_t)RECORD_ALIGNMENT;
  EXPECT(sample_size(s) <= sizeof s->exchange);

  uint32_t header[HEADER_BYTES / 4] = {[HEADER_OPERATION] = op,
                                       [HEADER_COUNT] = (uint32_t)s->count,
                                       [HEADER_OPTION] = option,
                                       [HEADER_OUTPUT] = (uint32_t)s->own_length[EXTERNAL_OUTPUT]};
  for (int i = 0; i < MAX_DATA; i++) header[HEADER_DATA_LENGTHS + i] = (uint32_t)s->own_length[i];
  memcpy(s->exchange, header, sizeof header);
  memset(record(s, 0), 0, s->count * s->stride);
  memset(s->external[EXTERNAL_OUTPUT], 0, s->external_length[EXTERNAL_OUTPUT]);
}

/* Fills a call with valid random items. */
LOCAL void sample_fill(sample *s) {
  const backend *b = best_backend();
  const details *d = &DETAILS[s->op];
  for (size_t item = 0; item < s->count; item++) {
    for (size_t i = 0; i < d->input_count; i++) {
      random_value(b, input_of(s, item, i), (size_t)d->inputs[i].bytes, &d->inputs[i]);
    }
    for (size_t i = 0; i < d->data_count; i++) {
      random_value(b, data_of(s, item, i), item ? s->own_length[i] : length_of(s, i), &d->data[i]);
    }
  }
  if (tested->samples->finish) tested->samples->finish(b, s);
}

LOCAL void sample_make(sample *s, operation op, uint32_t option, size_t count) {
  sample_lay_out(s, op, option, count, count == ONE_LONG ? SAMPLE_LONG : SAMPLE_DATA);
  sample_fill(s);
}

LOCAL bool may_be_long(const details *d) {
  bool found = d->output == LONG_OUTPUT;
  for (size_t i = 0; i < d->data_count; i++) found |= d->data[i].bytes == ANY_LENGTH;
  return found;
}

/* A batch that fills the lanes and leaves one item over. 1 if the call never runs in lanes. */
LOCAL size_t batch_size(const backend *b, operation op) {
  return b->lanes && DETAILS[op].lanes              ? b->lanes->lane_count + 1
         : DETAILS[op].sums || DETAILS[op].together ? 3
                                                    : 1;
}

LOCAL const char *title_of(operation op, size_t count) {
  static char title[80];
  snprintf(title, sizeof title, count == ONE_LONG ? "%s %s of long data" : "%s %s of %zu",
           tested->entry->name, DETAILS[op].name, count);
  return title;
}

/* The prime fields' `neon` is their portable code under another name. */
INLINE bool repeats_next(const backend *b) {
  return b + 1 < backends_end() && b->single == b[1].single && b->lanes == b[1].lanes &&
         b->required_features == b[1].required_features;
}

/* Every back end from the best on. Valgrind runs ADX, though its CPUID says otherwise. */
#define FOR_RUNNABLE_BACKENDS(b)                                                                   \
  for (const backend *b = best_backend(); b < backends_end(); b++)                                 \
    if (!repeats_next(b))

#define FOR_OPERATIONS(op, option)                                                                 \
  for (operation op = 0; op < tested->entry->operation_count; op++)                                \
    for (const uint32_t *option = DETAILS[op].options;                                             \
         option < DETAILS[op].options + DETAILS[op].option_count; option++)
