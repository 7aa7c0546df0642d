/* Prints the timing mode before each call, at the moment that it first touches its items, and after
 * it. The items lie on pages that fault, so the core is the one that ships, with no probe in it. */
#define _GNU_SOURCE
#include MANIFESTS

#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __x86_64__
static const uint32_t CALLERS_MODES[] = {0x1f80, 0xffc1};
static uint32_t mode_in(const mcontext_t *context) { return context->fpregs->mxcsr; }
static uint32_t mode_now(void) { return __builtin_ia32_stmxcsr(); }
static void set_mode(uint32_t mode) { __builtin_ia32_ldmxcsr(mode); }
#else
static const uint32_t CALLERS_MODES[] = {0, 1};
static uint32_t mode_in(const mcontext_t *context) { return context->pstate >> 24 & 1; }

static uint32_t mode_now(void) {
  uint64_t dit = 0;
  if (getauxval(AT_HWCAP) & HWCAP_DIT) __asm__ volatile("mrs %0, s3_3_c4_c2_5" : "=r"(dit));
  return (uint32_t)(dit >> 24);
}

static void set_mode(uint32_t mode) {
  if (!(getauxval(AT_HWCAP) & HWCAP_DIT)) return;
  __asm__ volatile("msr s3_3_c4_c2_5, %0" : : "r"((uint64_t)mode << 24));
}

/* QEMU 7 leaves DIT out of AT_HWCAP, so this adds it from the CPU's own register, as Linux does.
 * Nor has it a CPU with DIT but without SB. */
unsigned long __real_getauxval(unsigned long type);
unsigned long __wrap_getauxval(unsigned long type) {
  uint64_t value = __real_getauxval(type), features;
  if (type != AT_HWCAP) return value;
  __asm__("mrs %0, id_aa64pfr0_el1" : "=r"(features));
  if (features >> 48 & 15) value |= HWCAP_DIT;
  return getenv("HIDE_SB") ? value & ~(uint64_t)HWCAP_SB : value;
}
#endif

enum { PAGE = 1 << 16 };
static _Alignas(PAGE) uint8_t pages[PAGE + CALL_BUFFER_BYTES];
static volatile uint32_t inside;

static void on_fault(int signal, siginfo_t *info, void *context) {
  (void)signal;
  EXPECT((size_t)((uint8_t *)info->si_addr - (pages + PAGE)) < CALL_BUFFER_BYTES);
  inside = mode_in(&((ucontext_t *)context)->uc_mcontext);
  mprotect(pages + PAGE, CALL_BUFFER_BYTES, PROT_READ | PROT_WRITE);
}

/* Only the header, which is public, lies before the pages that fault. */
static void watch(sample *s, const backend *b, uint32_t callers_mode) {
  uint8_t *exchange = pages + PAGE - HEADER_BYTES;
  memcpy(exchange, s->exchange, sample_size(s));
  inside = ~0u;
  EXPECT(!mprotect(pages + PAGE, CALL_BUFFER_BYTES, PROT_NONE));
  set_mode(callers_mode);
  const uint32_t before = mode_now();
  EXPECT(c9767_run_call_buffer(b, exchange, CALL_BUFFER_BYTES, spans_of(s)));
  const uint32_t after = mode_now();
  set_mode(CALLERS_MODES[0]);
  printf("%s %x %x %x\n", DETAILS[s->op].secret ? "secret" : "public", before, inside, after);
}

MAIN {
  static sample s;
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
  for (tested = TESTED; tested < TESTED + MIN(TESTED_COUNT, 2); tested++)
    FOR_RUNNABLE_BACKENDS(b) {
      if (b->required_features & ~c9767_get_cpu_features()) continue;
      for (operation op = 0; op < MIN(tested->entry->operation_count, FIRST_OPERATIONS); op++) {
        sample_make(&s, op, DETAILS[op].options[0], batch_size(b, op));
        watch(&s, b, CALLERS_MODES[0]), watch(&s, b, CALLERS_MODES[1]);
      }
    }
  return 0;
}
