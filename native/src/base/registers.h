/* Clears the registers that a finished callee may have left secrets in. Later code would spill
 * them to a stack that nobody wipes. runtime/run.c clears the wider vectors as well. */
#pragma once
#include "compiler.h"

#define REGISTERS_0_TO_7(r) r "0", r "1", r "2", r "3", r "4", r "5", r "6", r "7"
#define REGISTERS_10_TO_15(r) r "10", r "11", r "12", r "13", r "14", r "15"

INLINE void wipe_base_registers(void) {
#if defined(__x86_64__)
  __asm__ volatile(".irp r, eax, ecx, edx, esi, edi, r8d, r9d, r10d, r11d\n"
                   "xor %%\\r, %%\\r\n"
                   ".endr\n"
                   ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
                   "pxor %%xmm\\n, %%xmm\\n\n"
                   ".endr"
                   :
                   :
                   : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc",
                     REGISTERS_0_TO_7("xmm"), "xmm8", "xmm9", REGISTERS_10_TO_15("xmm"));
#elif defined(__aarch64__)
  __asm__ volatile(".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17\n"
                   "mov x\\n, #0\n"
                   ".endr\n"
                   ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, "
                   "27, 28, 29, 30, 31\n"
                   "movi v\\n\\().16b, #0\n"
                   ".endr\n"
                   "cmp x0, x0"
                   :
                   :
                   : REGISTERS_0_TO_7("x"), "x8", "x9", REGISTERS_10_TO_15("x"), "x16", "x17", "cc",
                     REGISTERS_0_TO_7("v"), "v16", "v17", "v18", "v19", REGISTERS_0_TO_7("v2"),
                     "v28", "v29", "v30", "v31");
#if defined(__linux__) && !defined(__ANDROID__) /* other systems keep x18 for themselves */
  __asm__ volatile("mov x18, #0" : : : "x18");
#endif
#endif
}
