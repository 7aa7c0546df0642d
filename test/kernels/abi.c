/* The assembly keeps the System V ABI: the callee-saved registers, the stack pointer, the caller's
 * stack, the direction flag and MXCSR are as they were, and only the result is written. */
#include "../support/native/program.h"

typedef void kernel(void);
#define DECLARE(name, ...) kernel name;
KERNELS(DECLARE)

enum { SAVED = 7, GUARD_WORDS = 64, OPERAND_WORDS = 256 };

typedef struct {
  uint64_t registers[SAVED], flags, mxcsr, stack[GUARD_WORDS];
} state;

/* Calls `callee` on four operands, from the state in `given`, and leaves what it finds in `seen`.
 * It takes nothing from a register or the stack afterwards. `shift` moves the stack by 16 bytes. */
state given, seen;
uint64_t own_stack;
void call_watched(void *r, void *a, void *b, void *c, kernel *callee, size_t shift);
__asm__(".text\n"
        "call_watched:\n"
        ".irp r, rbx, rbp, r12, r13, r14, r15; push %\\r; .endr\n"
        "mov %rsp, own_stack(%rip); and $-64, %rsp; shl $4, %r9; sub %r9, %rsp\n"
        ".set at, 72 + 512; .rept 64; .set at, at - 8; push given + at(%rip); .endr\n"
        "mov %rsp, given + 48(%rip); stmxcsr given + 64(%rip)\n"
        ".set at, 0\n"
        ".irp r, rbx, rbp, r12, r13, r14, r15; mov given + at(%rip), %\\r; .set at, at + 8; .endr\n"
        "call *%r8\n"
        ".set at, 0\n"
        ".irp r, rbx, rbp, r12, r13, r14, r15, rsp\n"
        "mov %\\r, seen + at(%rip); .set at, at + 8\n"
        ".endr\n"
        "mov given + 48(%rip), %rsp; stmxcsr seen + 64(%rip)\n"
        "pushf; pop %rax; and $0x400, %eax; mov %rax, seen + 56(%rip); cld\n"
        ".set at, 72; .rept 64; pop seen + at(%rip); .set at, at + 8; .endr\n"
        "mov own_stack(%rip), %rsp\n"
        ".irp r, r15, r14, r13, r12, rbp, rbx; pop %\\r; .endr\n"
        "ret");

static void check(const char *name, kernel *callee, size_t result_bytes) {
  static const char *const NAMES[SAVED] = {"rbx", "rbp", "r12", "r13", "r14", "r15", "rsp"};
  static _Alignas(64) uint64_t operands[5][OPERAND_WORDS], before[5][OPERAND_WORDS];
  for (size_t shift = 0; shift < 4; shift++) {
    random_bytes((uint8_t *)&given, sizeof given), given.flags = given.mxcsr = 0;
    random_bytes((uint8_t *)operands, sizeof operands), memcpy(before, operands, sizeof before);
    call_watched(operands[1], operands[2], operands[3], operands[4], callee, shift);
    for (size_t i = 0; i < SAVED; i++) {
      if (seen.registers[i] != given.registers[i]) FAIL("%s changes %s", name, NAMES[i]);
    }
    if (seen.flags || seen.mxcsr != given.mxcsr) FAIL("%s changes a mode", name);
    if (memcmp(seen.stack, given.stack, sizeof seen.stack)) FAIL("%s changes the stack", name);
    EXPECT(memcmp(before[1], operands[1], result_bytes));
    memcpy(before[1], operands[1], result_bytes);
    if (memcmp(before, operands, sizeof before)) FAIL("%s writes outside its result", name);
  }
  puts(name);
}

MAIN {
#define CHECK_KERNEL(symbol, result_bytes) check(#symbol, symbol, result_bytes);
  KERNELS(CHECK_KERNEL)
  return 0;
}
