/* Modules, their back ends and their units, and the runtime that they all share. */
#pragma once
#include "call.h"

/* How one unit runs one operation. */
typedef struct {
  handler *handle;
  uint32_t stack;    /* the bytes to wipe after it, or 0 if it handles nothing secret */
  uint8_t min_items; /* the smallest count for which the unit is used, or 0 for none */
} unit_row;

/* One compilation of a module's handlers, over one kernel. */
typedef struct {
  size_t lane_count;
  const unit_row *rows;
} unit;

/* What the manifest says of an operation. */
typedef struct {
  int16_t output; /* or ANY_LENGTH, or LONG_OUTPUT */
  uint16_t inputs[MAX_INPUTS];
  bool takes_all_items; /* whether its handler takes all the items, and may use the call's scratch
                           memory */
} shape;

typedef struct module_entry module_entry;
typedef struct known_answer known_answer;

/* The units that serve one kind of CPU. */
typedef struct backend {
  const module_entry *module;
  uint32_t required_features, optional_features; /* masks of cpu.h */
  const unit *single, *lanes;
  const char *name;
} backend;

struct module_entry {
  const shape *shapes;
  size_t operation_count;
  const backend *backends; /* fastest first; the last requires no feature */
  size_t backend_count;
  const char *name;
  uint32_t fingerprint; /* of its operations, which a binding must have been made for */
#ifndef __wasm__        /* which has the probes of wasm/probe instead */
  const known_answer *known_answers; /* the last has no `failure` */
#endif
};

/* The modules that are linked together, and then NULL. */
extern const module_entry *const c9767_modules[];

/* A call's header has an index into the back ends of all those modules. NULL past the last. */
const backend *c9767_get_backend(size_t index);

/* The features of this CPU that the operating system lets programs use. */
uint32_t c9767_get_cpu_features(void);

/* The name of a feature that the back end requires and `features` lacks, or NULL if it can run. */
const char *c9767_find_missing_feature(const backend *b, uint32_t features);

/* The fastest back end that runs with these features. */
const backend *c9767_find_best_backend(const module_entry *m, uint32_t features);

/* The fastest that this CPU runs and that passes its self-test, or NULL if none does. The functions
 * of curve9767.h use it. Its lanes are tested only `for_batches`. */
const backend *c9767_get_default_backend(const module_entry *m, bool for_batches);

/* The message of the first self-test that failed in c9767_get_default_backend, or NULL. */
const char *c9767_get_self_test_failure(void);

/* Clears every register that a callee may have left a secret in. */
void c9767_wipe_registers(void);

/* Runs a call, in lanes as far as that is faster, and wipes the stack and the registers. */
void c9767_run(const backend *b, operation op, call *c);

/* The external buffers: data that all items share, and then the output of a call's one item.
 * WebAssembly has only their lengths. */
enum { EXTERNAL_OUTPUT = MAX_DATA, EXTERNAL_BUFFER_COUNT };

/* Runs the call that a binding wrote into `size` bytes, of which the rest is scratch memory.
 * Returns false, and does nothing, if the call does not fit its operation or its buffers. */
bool c9767_run_call_buffer(const backend *b, uint8_t *buffer, size_t size,
                           const span external[EXTERNAL_BUFFER_COUNT]);
