/* Faults to plant in a test build of the core, each chosen by -DFAULT_<name>. This file is included
 * ahead of every source, and replaces a building block for all the code that follows. */
#pragma once
#ifndef __ASSEMBLER__
#include "../../../native/src/base/registers.h"
#include "../../../native/src/base/secret.h"
#include "../../../native/src/base/timing_mode.h"
#include "../../../native/src/field/gf9767/params.h"

/* Each of these computes the right mask. */
OUTLINE uint32_t mask_by_branch(uint32_t bit) {
  if (bit) __asm__ volatile("nop");
  return 0 - bit;
}

OUTLINE uint32_t mask_by_address(uint32_t bit) {
  static const volatile uint32_t MASKS[2] = {0, ~0u};
  return MASKS[bit & 1];
}

OUTLINE uint32_t mask_by_division(uint32_t bit) { return 0 - 3 * bit / opaque(3); }

#ifdef FAULT_gather
OUTLINE uint32_t mask_by_gather(uint32_t bit) {
  static const uint32_t MASKS[2] = {0, ~0u};
  __asm__("vmovd %0, %%xmm1; kxnorw %%k1, %%k1, %%k1\n"
          "vpgatherdd (%1, %%xmm1, 4), %%xmm0%{%%k1%}; vmovd %%xmm0, %0"
          : "+r"(bit)
          : "r"(MASKS)
          : "xmm0", "xmm1", "memory");
  return bit;
}
#endif

OUTLINE uint32_t mask_by_overflow(uint32_t bit) {
  return (uint32_t)((INT32_MAX + (int32_t)bit) >> 31);
}

#if defined(FAULT_branch)
#define mask_of_bit mask_by_branch
#elif defined(FAULT_address)
#define mask_of_bit mask_by_address
#elif defined(FAULT_gather)
#define mask_of_bit mask_by_gather
#elif defined(FAULT_division)
#define mask_of_bit mask_by_division
#elif defined(FAULT_shallow_wipe)
#define wipe_stack(size) wipe_stack((size) / 4)
#elif defined(FAULT_dirty_registers)
#define wipe_base_registers() ((void)0)
#elif defined(FAULT_kept_mode)
#define timing_mode_leave(before) ((void)(before))
#elif defined(FAULT_loose_bound)
#define shrunk_bound(bound) (shrunk_bound(bound) + 1)
#elif defined(FAULT_rounding)
#define reduce(sum) reduce((sum) + 2000 * P)
#elif defined(FAULT_overrun)
#define bytes_keep_if(bytes, size, mask) bytes_keep_if(bytes, (size) + 64, mask)
#elif defined(FAULT_overflow)
#define mask_of_bit mask_by_overflow
#elif defined(FAULT_lax_comparison)
#define bytes_are_zero(bytes, size) bytes_are_zero(bytes, 1)
#elif defined(FAULT_global)
__attribute__((used)) static uint32_t planted_global;
#else
#error "no such fault"
#endif
#endif
