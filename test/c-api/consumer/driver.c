/* Calls the functions of curve9767.h as its standard input asks: see ../support/driver.ts. */
#include <curve9767.h>
#ifdef UNDER_TEST /* a file that defines other functions to call */
#include UNDER_TEST
#endif

#ifdef __arm__
static int semihost(int operation, const void *block) {
  register int r0 __asm__("r0") = operation;
  register const void *r1 __asm__("r1") = block;
  __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
  return r0;
}

static long transfer(int writing, void *bytes, size_t size) {
  enum { OPEN = 1, WRITE = 5, READ = 6 };
  static int files[2];
  if (!files[writing])
    files[writing] = semihost(OPEN, (uintptr_t[]){(uintptr_t)":tt", 4 * writing, 3});
  uintptr_t block[] = {files[writing], (uintptr_t)bytes, size};
  return size - semihost(writing ? WRITE : READ, block);
}
#elif defined(__riscv)
/* The Linux calls that qemu-riscv32 serves. */
static long transfer(int writing, void *bytes, size_t size) {
  enum { READ = 63, WRITE = 64 };
  register long a0 __asm__("a0") = writing, a7 __asm__("a7") = writing ? WRITE : READ;
  register void *a1 __asm__("a1") = bytes;
  register size_t a2 __asm__("a2") = size;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
}
#else
#include <unistd.h>

static long transfer(int writing, void *bytes, size_t size) {
  return writing ? write(1, bytes, size) : read(0, bytes, size);
}
#endif

static int transfer_all(int writing, void *bytes, size_t size) {
  for (long step; size; size -= step, bytes = (char *)bytes + step) {
    if ((step = transfer(writing, bytes, size)) <= 0) return 0;
  }
  return 1;
}

static __attribute__((unused)) void copy_backend_name(char *to) {
  for (const char *name = curve9767_backend(); *name;) *to++ = *name++;
}

/* Every argument is an integer or a pointer, so one type of call serves all. */
typedef uintptr_t machine_word;
typedef uint32_t any_function(machine_word, machine_word, machine_word, machine_word, machine_word,
                              machine_word, machine_word, machine_word, machine_word);
#define FUNCTION(name) (void (*)(void)) name,
static void (*const FUNCTIONS[])(void) = {
#include "functions.inc"
};

/* The registers that a callee may change, and then the stack below the call, deepest byte first. */
enum { REGISTER_BYTES = 512, MOST_WATCHED = 1 << 17, PAINT = 0xa5 };
static _Alignas(16) uint8_t left_behind[REGISTER_BYTES + MOST_WATCHED];

#define STORE_EACH(registers, store, step, start)                                                  \
  ".set at, " #start "\n.irp r, " registers "\n" store "\n.set at, at + " #step "\n.endr\n"
#if defined(__x86_64__)
#define STACK_POINTER "mov %%rsp, %0"
#define KEEP_REGISTERS()                                                                           \
  __asm__ volatile(STORE_EACH("rcx, rdx, rsi, rdi, r8, r9, r10, r11", "mov %%\\r, at(%0)", 8, 0)   \
                       STORE_EACH("0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",          \
                                  "movups %%xmm\\r, at(%0)", 16, 64)                               \
                   :                                                                               \
                   : "b"(left_behind)                                                              \
                   : "memory")
#elif defined(__riscv)
#define STACK_POINTER "mv %0, sp"
#define KEEP_REGISTERS()                                                                           \
  __asm__ volatile(                                                                                \
      STORE_EACH("a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6", "sw \\r, at(%0)", 4, 0) \
      :                                                                                            \
      : "r"(left_behind)                                                                           \
      : "memory")
#else
#define STACK_POINTER "mov %0, sp"
#define KEEP_REGISTERS() ((void)0)
#endif

/* Nothing else is called between painting the stack and reading it back. */
static __attribute__((noinline)) uint32_t watched_call(any_function *function,
                                                       const machine_word a[9], size_t watched) {
  volatile uint8_t *stack;
  __asm__ volatile(STACK_POINTER : "=r"(stack));
  stack -= watched;
  for (size_t i = 0; i < watched; i++) stack[i] = PAINT;
  uint32_t result = function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
  KEEP_REGISTERS();
  for (size_t i = 0; i < watched; i++) left_behind[REGISTER_BYTES + i] = stack[i];
  return result;
}

int main(void) {
  static _Alignas(8) uint8_t block[100000];
  struct {
    uint64_t function, size, watched, arguments[9];
  } request;
#ifdef __arm__ /* for a library that finds its constants through r9 */
  extern char got_start[];
  __asm__ volatile("mov r9, %0" : : "l"(got_start));
#endif
  transfer_all(1, (uint64_t[]){(machine_word)block, sizeof(machine_word)}, 16);
  for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++) {
    transfer_all(1, &(uint64_t){(machine_word)FUNCTIONS[i]}, 8);
  }
  while (transfer_all(0, &request, sizeof request) && request.size <= sizeof block &&
         request.watched <= MOST_WATCHED && transfer_all(0, block, request.size)) {
    machine_word a[9];
    for (int i = 0; i < 9; i++) a[i] = (machine_word)request.arguments[i];
    static uint32_t result;
    result = watched_call((any_function *)FUNCTIONS[request.function], a, request.watched);
    transfer_all(1, &result, sizeof result);
    transfer_all(1, block, request.size);
    if (request.watched) transfer_all(1, left_behind, REGISTER_BYTES + request.watched);
  }
  return 0;
}
