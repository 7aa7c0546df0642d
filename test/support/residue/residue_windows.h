/* residue.c's way to run a call on Windows x64, which has no alternate stack for signals. It also
 * checks the registers that this ABI makes a callee preserve, among them xmm6 to xmm15. */
#pragma once

#define CANARY 0x5a5a5a5a
#define STRINGIFY(text) #text
#define EXPAND_AND_STRINGIFY(macro) STRINGIFY(macro)

/* The layout of memory.registers. XSAVE stores xmm0 to xmm15 from XSAVE_XMM_OFFSET of its area. */
enum { PRESERVED_GENERAL_COUNT = 8, XSAVE_OFFSET = 128, XSAVE_XMM_OFFSET = 160 };

/* Calls `function` on the stack below `stack_top`, from fixed registers, and then stores them all.
 * Its own convention is System V's, so the compiler preserves xmm6 to xmm15, rsi and rdi for it. */
__attribute__((naked, sysv_abi)) static void
call_and_store_registers(void (*function)(void), void *stack_top, void *registers) {
  // clang-format off
  __asm__(".irp r, rbx, rbp, r12, r13, r14, r15\n push %\\r\n .endr\n"
          "mov %rsp, -8(%rsi)\n"
          "mov %rdx, -16(%rsi)\n"
          "lea -48(%rsi), %rsp\n" /* 32 bytes are the callee's shadow space */
          "mov %rdi, %rax\n"
          ".irp r, rbx, rbp, rsi, rdi, r12, r13, r14, r15, rcx, rdx, r8, r9, r10, r11\n"
          "mov $" EXPAND_AND_STRINGIFY(CANARY) ", %\\r\n"
          ".endr\n"
          ".irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n movq %rbx, %xmm\\n\n .endr\n"
          "call *%rax\n"
          "xchg %rax, 32(%rsp)\n"
          ".irp r, rbx, rbp, rsi, rdi, r12, r13, r14, r15, rcx, rdx, r8, r9, r10, r11\n"
          "mov %\\r, (%rax)\n lea 8(%rax), %rax\n"
          ".endr\n"
          "lea 16(%rax), %rcx\n"
          "mov $0xe7, %eax\n xor %edx, %edx\n" /* x87, SSE, AVX and AVX-512 state */
          "xsave64 (%rcx)\n"
          "mov 40(%rsp), %rsp\n"
          ".irp r, r15, r14, r13, r12, rbp, rbx\n pop %\\r\n .endr\n"
          "ret");
  // clang-format on
}

static void call_observed(void) { sample_run(observed, observed_on); }

static void prepare_observation(void) {}

static void observe_call(void) {
  forget_registers();
  call_and_store_registers(call_observed, memory.stack + sizeof memory.stack, memory.registers);
  clear_xsave_bitmap(memory.registers + XSAVE_OFFSET);
  const uint64_t expected[2] = {CANARY, 0};
  for (size_t i = 0; i < PRESERVED_GENERAL_COUNT; i++) {
    EXPECT(!memcmp(memory.registers + 8 * i, expected, 8));
  }
  for (size_t i = 6; i < 16; i++) {
    EXPECT(!memcmp(memory.registers + XSAVE_OFFSET + XSAVE_XMM_OFFSET + 16 * i, expected, 16));
  }
}
