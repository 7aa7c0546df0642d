/* Reads a call from the call buffer of a binding. native/gen/layout.ts describes it. */
#include "module.h"

const backend *c9767_get_backend(size_t index) {
  for (const module_entry *const *m = c9767_modules; *m; index -= (*m++)->backend_count) {
    if (index < (*m)->backend_count) return &(*m)->backends[index];
  }
  return NULL;
}

bool c9767_run_call_buffer(const backend *b, uint8_t *buffer, size_t size,
                           const span external[EXTERNAL_BUFFER_COUNT]) {
  uint32_t header[HEADER_BYTES / 4];
  if (size < HEADER_BYTES || (uintptr_t)buffer % RECORD_ALIGNMENT) return false;
  copy_bytes(header, buffer, HEADER_BYTES);
  if (header[HEADER_OPERATION] >= b->module->operation_count) return false;
  const shape *s = &b->module->shapes[header[HEADER_OPERATION]];
  const uint32_t count = header[HEADER_COUNT], output = header[HEADER_OUTPUT];
  const span long_output = external[EXTERNAL_OUTPUT];

  /* Lengths have 32 bits, so these sums and the product below cannot overflow. */
  uint64_t stride = (uint64_t)output + RECORD_ALIGNMENT;
  UNROLL_IF_NATIVE for (int i = 0; i < MAX_INPUTS; i++) stride += s->inputs[i];
  UNROLL_IF_NATIVE for (int i = 0; i < MAX_DATA; i++) {
    if (header[HEADER_DATA_LENGTHS + i] && external[i].length) return false;
    stride += header[HEADER_DATA_LENGTHS + i];
  }
  stride &= -(uint64_t)RECORD_ALIGNMENT;
  if (s->output >= 0 && output != (uint32_t)s->output) return false;
  if (long_output.length && (s->output != LONG_OUTPUT || output || count > 1)) return false;
  if (stride >> 31 || stride * count > size - HEADER_BYTES) return false;
  if (!count) return true;

  call c;
  uint8_t *at = buffer + HEADER_BYTES;
  c.count = count, c.option = header[HEADER_OPTION], c.random = NULL;
  const size_t records = (size_t)stride * count;
  c.scratch = (span){at + records, size - HEADER_BYTES - records};
  UNROLL_IF_NATIVE for (int i = 0; i < MAX_INPUTS; at += s->inputs[i++]) {
    c.inputs[i] = (column){at, (size_t)stride};
  }
  c.output = (column){long_output.length ? long_output.bytes : at, (size_t)stride};
  c.output_length = output + long_output.length;
  c.valid = (column){at + output, (size_t)stride};
  at += output + 1;
  UNROLL_IF_NATIVE for (int i = 0; i < MAX_DATA; at += header[HEADER_DATA_LENGTHS + i++]) {
    c.data[i] = external[i].length ? make_external_source(external[i].bytes, external[i].length, i)
                                   : source_of(at, header[HEADER_DATA_LENGTHS + i], (size_t)stride);
  }
  c9767_run(b, header[HEADER_OPERATION], &c);
  return true;
}
