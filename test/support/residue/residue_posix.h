/* residue.c's way to run a call on Linux: it traps, and the kernel saves every register on the
 * alternate signal stack, memory.registers. */
#pragma once
#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

static ucontext_t context;
static sigjmp_buf back;

static void on_trap(int signal, siginfo_t *info, void *saved_context) {
  (void)info, (void)saved_context;
#ifdef __x86_64__
  clear_xsave_bitmap(((ucontext_t *)saved_context)->uc_mcontext.fpregs);
#endif
  siglongjmp(back, signal);
}

static void call_then_trap(void) {
  sample_run(observed, observed_on);
  __builtin_trap();
}

/* Starts from the same registers every time. */
static void on_start(int signal) {
  (void)signal;
  context.uc_stack = (stack_t){.ss_sp = memory.stack, .ss_size = sizeof memory.stack};
  /* Only raise() sends this signal, so the handler interrupts no other library call.
   * NOLINTBEGIN(bugprone-signal-handler, cert-msc54-cpp, cert-sig30-c) */
  makecontext(&context, call_then_trap, 0);
  setcontext(&context);
  /* NOLINTEND(bugprone-signal-handler, cert-msc54-cpp, cert-sig30-c) */
}

static void prepare_observation(void) {
  sigaltstack(&(stack_t){.ss_sp = memory.registers, .ss_size = sizeof memory.registers}, NULL);
  struct sigaction trap = {.sa_sigaction = on_trap, .sa_flags = SA_ONSTACK | SA_SIGINFO};
  sigaction(SIGILL, &trap, NULL), sigaction(SIGTRAP, &trap, NULL);
  EXPECT(signal(SIGUSR1, on_start) != SIG_ERR);
  getcontext(&context);
}

static void observe_call(void) {
  if (!sigsetjmp(back, 1)) forget_registers(), raise(SIGUSR1);
}
