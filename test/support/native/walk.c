/* Every operation on every back end, on valid, extreme and invalid inputs. Prints a checksum of
 * each operation's results, which must be the same on every target. */
#include "agreement.h"

enum { EDGES = 33 };

static sample s;
static uint32_t checksum;

/* A reduced coefficient of GF(9767) has two forms if it is 4883 or -4883. Which one a table has
 * depends on the formulas that built it, and a small core's differ. */
static void normalize_table(uint8_t *table, size_t length) {
  for (size_t offset = 0; offset + 2 <= length; offset += 2) {
    int16_t coefficient;
    memcpy(&coefficient, table + offset, 2);
    if (coefficient == 4884) coefficient = -4883;
    if (coefficient == -4884) coefficient = 4883;
    memcpy(table + offset, &coefficient, 2);
  }
}

static void run(void) {
  const bool is_table =
      !strcmp(tested->entry->name, "curve9767") && !strcmp(DETAILS[s.op].name, "precompute");
  run_everywhere(&s);
  for (size_t i = 0; i < result_count(&s); i++) {
    if (is_table) normalize_table(output_of(&s, i), output_length(&s));
    for (size_t at = 0; at < output_length(&s); at++) {
      checksum = (checksum ^ output_of(&s, i)[at]) * 16777619;
    }
    checksum = (checksum ^ *valid_of(&s, i)) * 16777619;
  }
}

static void run_valid(operation op, uint32_t option, size_t count) {
  sample_make(&s, op, option, count);
  run();
  for (size_t i = 0; i < result_count(&s); i++) EXPECT(*valid_of(&s, i));
}

/* The first input takes its edge cases in turn, and others of its kind take theirs at random. */
static void run_edges(operation op, uint32_t option, size_t count) {
  const details *d = &DETAILS[op];
  sample_make(&s, op, option, count);
  for (size_t item = 0; item < count; item++) {
    for (size_t i = 0; i < d->input_count; i++) {
      const bool repeated = i && is_kind(&d->inputs[i], d->inputs[0].kind);
      edge_input(&s, item, i, repeated ? random_below(EDGES) : item % (EDGES - d->sums));
    }
  }
  run();
}

/* Each input in turn is all zeros, all ones, or off by a bit. */
static void run_spoiled(operation op, uint32_t option) {
  const details *d = &DETAILS[op];
  sample_make(&s, op, option, 3 * d->input_count + 2);
  for (size_t i = 0; i < d->input_count; i++) {
    memset(input_of(&s, 3 * i, i), 0, (size_t)d->inputs[i].bytes);
    memset(input_of(&s, 3 * i + 1, i), 0xff, (size_t)d->inputs[i].bytes);
    input_of(&s, 3 * i + 2, i)[random_below((uint32_t)d->inputs[i].bytes)] ^= 1;
  }
  for (size_t i = 0; i < d->data_count; i++) {
    memset(data_of(&s, s.count - 1, i), 0xff, s.own_length[i]);
  }
  run();
}

/* Data of lengths around the edges of words and blocks, which are wrong where one is fixed. */
static void run_lengths(operation op, uint32_t option) {
  static const size_t LENGTHS[] = {0, 1, 33, 64, 119, 135, 136, 137, 300, SAMPLE_LONG};
  for (size_t i = 0; i < sizeof LENGTHS / sizeof *LENGTHS; i++) {
    sample_lay_out(&s, op, option, ONE_LONG, LENGTHS[i]);
    sample_fill(&s);
    for (size_t j = 0; j < DETAILS[op].data_count; j++) {
      if (DETAILS[op].data[j].bytes != ANY_LENGTH) s.external_length[j] = LENGTHS[i];
    }
    run();
  }
}

MAIN {
  FOR_MODULES FOR_OPERATIONS(op, option) {
    const details *d = &DETAILS[op];
    run_valid(op, *option, 1);
    size_t capacity = (CALL_BUFFER_BYTES - HEADER_BYTES) / s.stride,
           has_capacity = capacity > 4 * EDGES;
    run_valid(op, *option, has_capacity ? 17 : 2);
    if (d->input_count) run_edges(op, *option, has_capacity ? EDGES : 5);
    run_spoiled(op, *option);
    if (d->data_count || may_be_long(d)) run_lengths(op, *option);
    if (d->sums) run_valid(op, *option, 130), run_edges(op, *option, 130);
    if (d->sums && !d->secret) run_edges(op, *option, MIN(capacity, 1500));
    sample_make(&s, op, ~0u, 1);
    run();
    printf("%s_%s %u: %08x\n", tested->entry->name, d->name, *option, checksum);
  }
  return fflush(stdout);
}
