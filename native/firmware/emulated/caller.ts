/** Calls the C functions of an image on the emulated chip, and measures each call. */
import { type Image, RP2040_FLASH } from '../toolchain.ts';
import { type Argument, layOut, type Memory } from './arguments.ts';
import { Chip } from './chip.ts';

export interface Outcome {
  result: number;
  cycles: number;
  /** The deepest that the stack went, in bytes. */
  stack: number;
  trace: number;
  /** What the call left in that stack, deepest first, and in the registers that it may change. */
  residue: Uint8Array;
  registers: number[];
}

const RAM = 0x20000000;
const STACK_TOP = RAM + 0x8000;
const ARGUMENTS = STACK_TOP + 64;
const RETURN_ADDRESS = RP2040_FLASH + 0x100000;
const PRESERVED = [4, 5, 6, 7, 8, 9, 10, 11];
const MOST_CYCLES = 1e9;

export class Caller {
  readonly chip: Chip;
  private readonly image: Image;
  private readonly misalignment: number;

  constructor(image: Image, misalignment = 0) {
    this.image = image;
    this.chip = new Chip(image.bytes);
    this.misalignment = misalignment;
  }

  /** Where `call` lays out its arguments. */
  getMemory(): Memory {
    return {
      address: BigInt(ARGUMENTS),
      misalignment: this.misalignment,
      pointerBytes: 4,
      addressOf: (callee) => BigInt((this.image.symbols.get(callee) as number) | 1),
    };
  }

  call(name: string, ...args: Argument[]): Outcome {
    const { chip } = this;
    const { core, sram } = chip.mcu;
    const { registers } = core;
    const entry = this.image.symbols.get(name);
    if (entry === undefined) throw new Error(`The image has no ${name}.`);

    const layout = layOut(args, this.getMemory());
    const words = layout.words.map(Number);
    sram.set(layout.block, ARGUMENTS - RAM);
    sram.fill(0, 0, STACK_TOP - RAM);
    sram.set(new Uint8Array(Uint32Array.from(words.slice(4)).buffer), STACK_TOP - RAM);
    registers.set(Array.from({ length: 13 }, (_, i) => (i < 4 ? (words[i] ?? 0) : i)));
    core.SP = STACK_TOP;
    core.LR = RETURN_ADDRESS | 1;
    core.PC = entry & ~1;

    chip.cycles = chip.trace = 0;
    let deepest = STACK_TOP;
    while (registers[15] !== RETURN_ADDRESS) {
      chip.step();
      deepest = Math.min(deepest, registers[13] as number);
      if (chip.cycles > MOST_CYCLES) throw new Error(`${name} does not return.`);
    }
    if (core.SP !== STACK_TOP || PRESERVED.some((i) => registers[i] !== i)) {
      throw new Error(`${name} broke the calling convention.`);
    }

    layout.copyBack(sram.subarray(ARGUMENTS - RAM));
    return {
      result: registers[0] as number,
      cycles: chip.cycles,
      stack: STACK_TOP - deepest,
      trace: chip.trace,
      residue: sram.slice(deepest - RAM, STACK_TOP - RAM),
      registers: [0, 1, 2, 3, 12].map((i) => registers[i] as number),
    };
  }
}
