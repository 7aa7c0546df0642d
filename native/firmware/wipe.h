/* The wipe that follows each secret operation of the small build. */
#pragma once
#include "../src/base/registers.h"
#include "../src/base/secret.h"

/* Zeroes the registers that a callee may leave dirty, and `size` bytes below the caller. */
#if THUMB_KERNELS
void c9767_wipe_stack(size_t size);
#else
INLINE void c9767_wipe_stack(size_t size) {
#if defined(__arm__)
  __asm__ volatile(".irp r, r0, r1, r2, r3\n"
                   "movs \\r, #0\n"
                   ".endr\n"
                   "mov r12, r0"
                   :
                   :
                   : "r0", "r1", "r2", "r3", "r12", "cc");
#elif defined(__riscv)
  __asm__ volatile(".irp r, t0, t1, t2, a0, a1, a2, a3, a4, a5\n"
                   "li \\r, 0\n"
                   ".endr"
                   :
                   :
                   : "t0", "t1", "t2", "a0", "a1", "a2", "a3", "a4", "a5");
#ifndef __riscv_32e
  __asm__ volatile(".irp r, t3, t4, t5, t6, a6, a7\n"
                   "li \\r, 0\n"
                   ".endr"
                   :
                   :
                   : "t3", "t4", "t5", "t6", "a6", "a7");
#endif
#else
  wipe_base_registers();
#endif
  wipe_stack(size);
}
#endif
