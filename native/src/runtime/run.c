/* Runs a call, and wipes what it left. */
#include "../base/registers.h"
#include "../base/timing_mode.h"
#include "cpu.h"
#include "items.h"
#include "module.h"

/* By the CPU's features and not the back end's: the C library's memcpy uses the widest registers.
 */
INLINE void wipe_registers(void) {
#ifdef __x86_64__
  enum { VEX = HAS(AVX) | HAS(YMM), EVEX = HAS(AVX512F) | HAS(AVX512VL) | HAS(ZMM) };
  const uint32_t features = c9767_get_cpu_features();
  if ((features & VEX) == VEX) __asm__ volatile("vzeroall" ::: "memory");
  if ((features & EVEX) == EVEX) {
    __asm__ volatile(".irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
                     "vpxord %%xmm\\n, %%xmm\\n, %%xmm\\n\n"
                     ".endr\n"
                     ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
                     "kxorw %%k\\n, %%k\\n, %%k\\n\n"
                     ".endr" ::
                         : "memory");
  }
#endif
  wipe_base_registers();
}

void c9767_wipe_registers(void) { wipe_registers(); }

OUTLINE void run_on(const unit *u, operation op, const shape *s, const call *c) {
  const unit_row *row = &u->rows[op];
  const timing_mode before = row->stack ? timing_mode_enter() : (timing_mode){0};
  run_deeper(row->handle, c, s->takes_all_items ? 0 : u->lane_count,
             s->output == LONG_OUTPUT ? 0 : c->output_length);
  if (row->stack) {
    wipe_registers();
    wipe_stack(row->stack);
  }
  timing_mode_leave(before);
}

void c9767_run(const backend *b, operation op, call *c) {
  const shape *s = &b->module->shapes[op];
  const size_t min_items = b->lanes ? b->lanes->rows[op].min_items : 0;
  c->backend = b, c->features = b->required_features;
#ifndef __wasm__
  if (b->optional_features) c->features |= b->optional_features & c9767_get_cpu_features();
#endif
  if (!min_items || c->count < min_items) {
    if (c->count) run_on(b->single, op, s, c);
    return;
  }
  call rest = *c;
  const size_t left_over = c->count & (b->lanes->lane_count - 1);
  const size_t in_lanes =
      left_over < min_items && !s->takes_all_items ? c->count - left_over : c->count;
  rest.count = in_lanes;
  run_on(b->lanes, op, s, &rest);
  rest.count = c->count;
  advance_call(&rest, in_lanes);
  if (rest.count) run_on(b->single, op, s, &rest);
}
