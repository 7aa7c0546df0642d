/**
 * The Cortex-M4's cycles, as Arm's manual gives them for each instruction, with no wait states.
 * Where it gives a range, or a saving that is not certain, this takes the dearer or the middle.
 */
import { execFileSync } from 'node:child_process';

export interface Instruction {
  readonly size: number;
  readonly name: string;
  readonly operands: string;
}

/** The pipeline's refill after a jump takes 1 to 3. */
const REFILL = 2;

export function disassemble(elf: string): Map<number, Instruction> {
  const listing = execFileSync('arm-none-eabi-objdump', ['-d', elf], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const lines = listing.matchAll(/^ *([\da-f]+):\t([\da-f ]+)\t(\w+)\S*\t?([^@;\n]*)/gm);
  return new Map(
    [...lines].map(([, address = '', code = '', name = '', operands = '']) => [
      Number.parseInt(address, 16),
      { size: code.replaceAll(' ', '').length / 2, name, operands: operands.trim() },
    ]),
  );
}

const isSingleLoad = ({ name }: Instruction): boolean => /^ldr(?!d)/.test(name);
const addressOf = ({ operands }: Instruction): string => operands.slice(operands.indexOf('['));
const firstOf = ({ operands }: Instruction): string => operands.split(/[,!]/)[0] as string;

/** `jumps` says whether the next instruction to run is not the next in memory. */
export function cyclesOf(
  now: Instruction,
  before: Instruction | undefined,
  jumps: boolean,
): number {
  const { name, operands } = now;
  const refill = jumps ? REFILL : 0;
  if (/^(push|pop)/.test(name)) return 1 + operands.split(',').length + refill;
  if (/^(ldr|str|ldm|stm)/.test(name)) {
    const isList = /^..m/.test(name);
    const address = isList ? firstOf(now) : addressOf(now);
    // An address that the last instruction made waits for it, and is not pipelined after a load.
    const made = before && !/^(st|push|cmp|tst|b[^i]|b$)/.test(before.name) && firstOf(before);
    const waits = Boolean(made && address.split(/\W+/).includes(made));
    const stall = Number(waits && !isSingleLoad(before as Instruction));
    if (isList) return operands.split(',').length + stall + refill;
    if (name[3] === 'd') return 3 + stall;
    if (name[0] === 's') return (/, [a-z]/.test(address) ? 2 : 1) + stall;
    const pipelined = before && isSingleLoad(before) && !waits && !/!|\],/.test(before.operands);
    return (pipelined ? 1 : 2) + stall + Number(address.includes('pc')) + refill;
  }
  if (/^[su]div|^tb[bh]/.test(name)) throw new Error(`the model has no time for ${name}`);
  return (/^ml[as]/.test(name) ? 2 : 1) + refill;
}
