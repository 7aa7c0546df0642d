/** Bare programs on QEMU's boards. */
import { findProgram } from '../../../scripts/programs.ts';

export const qemu: string | undefined = findProgram('qemu-system-arm');

export interface QemuBoard {
  readonly machine: string;
  /** Where the vector table lies. */
  readonly flash: number;
  readonly ram: number;
}

/** QEMU has no Cortex-M0+ with enough memory, and its Cortex-M3 runs that core's code. */
export function boardFor(cpu: string): QemuBoard {
  if (cpu === 'cortex-m33') return { machine: 'mps2-an505', flash: 0x10000000, ram: 0x38000000 };
  return { machine: cpu === 'cortex-m4' ? 'mps2-an386' : 'mps2-an385', flash: 0, ram: 0x20000000 };
}

/** The program's input and output are those of QEMU, by semihosting. */
export const qemuArguments = (cpu: string, elf: string): string[] => [
  ...['-M', boardFor(cpu).machine, '-kernel', elf],
  ...['-display', 'none', '-serial', 'null', '-monitor', 'none', '-nic', 'none'],
  ...['-semihosting-config', 'enable=on,target=native'],
];
