/* A QEMU plugin that traces arm64 code: every block entered and every address used goes into a
 * checksum. QEMU 7 shows a plugin no register, so divisions are counted, and their operands are not
 * seen. Debian has no package with the plugin header, so this declares what it calls. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugin.h"

typedef struct block block;
typedef struct instruction instruction;
typedef void on_run(unsigned cpu, void *given);
typedef void on_access(unsigned cpu, uint32_t kind, uint64_t address, void *given);
typedef void on_call(uint64_t id, unsigned cpu, int64_t number, uint64_t first);
enum { NO_REGISTERS = 0, READS_AND_WRITES = 3 };

size_t qemu_plugin_tb_n_insns(const block *);
uint64_t qemu_plugin_tb_vaddr(const block *);
instruction *qemu_plugin_tb_get_insn(const block *, size_t);
const void *qemu_plugin_insn_data(const instruction *);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t, void (*)(uint64_t, block *));
void qemu_plugin_register_vcpu_tb_exec_cb(block *, on_run *, int, void *);
void qemu_plugin_register_vcpu_insn_exec_cb(instruction *, on_run *, int, void *);
void qemu_plugin_register_vcpu_mem_cb(instruction *, on_access *, int, int, void *);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t, on_call *);

const int qemu_plugin_version = 1;

static trace_report seen;

static void note(uint64_t value) {
  const uint64_t mixed = (seen.checksum + value) * 0x9e3779b97f4a7c15u;
  seen.checksum = mixed << 29 | mixed >> 35;
}

static void entered(unsigned, void *address) { note((uintptr_t)address); }
static void accessed(unsigned, uint32_t, uint64_t address, void *) { note(address); }
static void divided(unsigned, void *) { seen.divisions++; }

static void translated(uint64_t, block *b) {
  qemu_plugin_register_vcpu_tb_exec_cb(b, entered, NO_REGISTERS, (void *)qemu_plugin_tb_vaddr(b));
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(b); i++) {
    instruction *one = qemu_plugin_tb_get_insn(b, i);
    uint32_t code;
    memcpy(&code, qemu_plugin_insn_data(one), sizeof code);
    qemu_plugin_register_vcpu_mem_cb(one, accessed, NO_REGISTERS, READS_AND_WRITES, NULL);
    if ((code & 0x7fe0f800) == 0x1ac00800) { /* udiv and sdiv */
      qemu_plugin_register_vcpu_insn_exec_cb(one, divided, NO_REGISTERS, NULL);
    }
  }
}

static void called(uint64_t, unsigned, int64_t number, uint64_t file) {
  if (number != REPORT_TRACE) return;
  if (write((int)file, &seen, sizeof seen) != sizeof seen) abort();
  seen = (trace_report){0};
}

int qemu_plugin_install(uint64_t id, const void *, int, char **) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
  qemu_plugin_register_vcpu_syscall_cb(id, called);
  return 0;
}
