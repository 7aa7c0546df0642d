/** Thumb routines as text, with an account of the low registers and of the stack. */
import { ELF_NOTES } from '../elf-notes.ts';
export type Register = `r${number}`;

const LOW: Register[] = ['r0', 'r1', 'r2', 'r3', 'r4', 'r5', 'r6', 'r7'];

/** The high registers in which the field's routines keep sums. r9 may be the platform's own. */
export const SUMS: readonly Register[] = ['r8', 'r10', 'r11', 'r12', 'r14'];

export const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from }, (_, i) => from + i);

export class Routine {
  private readonly lines: string[] = [];
  private readonly busy = new Set<Register>();
  /** The name of each word on the stack, oldest first. */
  private readonly stack: string[] = [];
  private readonly name: string;
  private readonly purpose: string;

  /** The first `inputs` registers start busy. */
  constructor(name: string, purpose: string, inputs = 0) {
    this.name = `c9767_${name}`;
    this.purpose = purpose;
    for (const register of LOW.slice(0, inputs)) this.busy.add(register);
  }

  emit(...instructions: string[]): void {
    this.lines.push(...instructions.map((text) => (text.endsWith(':') ? text : `  ${text}`)));
  }

  /** Exports the current address as a further function, which shares this routine's section. */
  addEntry(name: string): void {
    this.emit(`.global c9767_${name}`, `.type c9767_${name}, %function`, `c9767_${name}:`);
  }

  note(text: string): void {
    this.emit(`/* ${text} */`);
  }

  take(): Register {
    const register = LOW.find((candidate) => !this.busy.has(candidate));
    if (!register) throw new Error(`${this.name} is out of registers`);
    this.busy.add(register);
    return register;
  }

  release(...registers: Register[]): void {
    for (const register of registers) this.busy.delete(register);
  }

  /** Runs an instruction into a fresh register. */
  make(mnemonic: string, operands: string): Register {
    const register = this.take();
    this.emit(`${mnemonic} ${register}, ${operands}`);
    return register;
  }

  /** Stores named values with one instruction, and frees their registers. */
  push(values: Record<string, Register | 'lr'>): void {
    const rank = (register: string): number => (register === 'lr' ? 14 : Number(register.slice(1)));
    const sorted = Object.entries(values).sort(([, a], [, b]) => rank(a) - rank(b));
    this.emit(`push {${sorted.map(([, register]) => register).join(', ')}}`);
    for (const [name, register] of sorted.reverse()) {
      this.stack.push(name);
      if (register !== 'lr') this.release(register);
    }
  }

  /** Takes the newest words off the stack, into fresh registers. */
  pop(count: number): [string, Register][] {
    const registers = range(0, count).map(() => this.take());
    this.emit(`pop {${registers.join(', ')}}`);
    return registers.map((register) => [this.stack.pop() as string, register]);
  }

  /** How far above sp a named word lies, in bytes. */
  offset(name: string): number {
    const index = this.stack.lastIndexOf(name);
    if (index < 0) throw new Error(`${this.name} has no ${name} on its stack`);
    return 4 * (this.stack.length - 1 - index);
  }

  load(name: string): Register {
    return this.make('ldr', `[sp, #${this.offset(name)}]`);
  }

  /** Drops the frame, and returns to the address that was pushed as `return`. */
  leave(): void {
    this.emit(`add sp, #${this.offset('return')}`, 'pop {pc}');
  }

  toString(): string {
    return `/* ${this.purpose} */\nROUTINE ${this.name}\n${this.lines.join('\n')}\nEND ${this.name}\n`;
  }
}

/** An assembly file. Each routine has its own section, so the linker can drop it. */
export function assemblyFile(
  about: string,
  routines: readonly Routine[],
  architecture = '.arch armv6-m',
): string {
  return `/* ${about} */
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
  .syntax unified
  ${architecture}
  .thumb

.macro ROUTINE name
  .section .text.\\name, "ax", %progbits
  .balign 4
  .global \\name
  .type \\name, %function
\\name:
.endm

.macro END name
  .ltorg
  .size \\name, . - \\name
.endm

${routines.join('\n')}#endif

${ELF_NOTES}`;
}
