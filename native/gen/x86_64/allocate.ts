/** Turns straight-line vector code into x86-64 assembly, by giving its values registers. */

/** A vector. `home` is where it is in memory, if it is anywhere. */
export interface Value {
  home?: string;
  register?: number | undefined;
  /** The positions of the steps that still have to read it. */
  readonly uses: number[];
}

interface Step {
  /** AT&T syntax, with %0 for the result and %1 onwards for the sources. */
  readonly text: string;
  /** The last may stay in memory. */
  readonly sources: readonly Value[];
  readonly result: Value;
  /** Whether the instruction overwrites its first source with the result. */
  readonly inPlace: boolean;
}

/** A value that is read again within this many steps is worth a register. */
const SOON = 24;

export class Routine {
  readonly #steps: Step[] = [];
  readonly #bytes: number;
  readonly #lines: string[] = [];
  readonly #holders: (Value | undefined)[];
  #slots = 0;
  readonly #freeSlots: string[] = [];

  constructor(bits: 256 | 512) {
    this.#bytes = bits / 8;
    this.#holders = new Array(bits === 512 ? 32 : 16).fill(undefined);
  }

  /** A value that lies at an address for the whole routine. */
  input(address: string): Value {
    return { home: address, uses: [] };
  }

  compute(text: string, sources: readonly Value[], inPlace = false): Value {
    const result: Value = { uses: [] };
    for (const source of sources) source.uses.push(this.#steps.length);
    this.#steps.push({ text, sources, result, inPlace });
    return result;
  }

  #name(register: number): string {
    return `%${this.#bytes === 64 ? 'z' : 'y'}mm${register}`;
  }

  #move(from: string, to: string): void {
    this.#lines.push(`vmovaps ${from}, ${to}`);
  }

  /** A free register, or that of the value whose next use is furthest away (Belady). */
  #take(keep: readonly Value[]): number {
    const free = this.#holders.indexOf(undefined);
    if (free >= 0) return free;
    const victim = (this.#holders as Value[])
      .filter((value) => !keep.includes(value))
      .reduce((a, b) => ((a.uses[0] as number) >= (b.uses[0] as number) ? a : b));
    const register = victim.register as number;
    if (!victim.home) {
      victim.home = this.#freeSlots.pop() ?? `${this.#slots++ * this.#bytes}(%rsp)`;
      this.#move(this.#name(register), victim.home);
    }
    victim.register = undefined;
    return register;
  }

  #place(value: Value, register: number): string {
    value.register = register;
    this.#holders[register] = value;
    return this.#name(register);
  }

  #where(value: Value): string {
    return value.register === undefined ? (value.home as string) : this.#name(value.register);
  }

  #load(value: Value, keep: readonly Value[]): void {
    if (value.register !== undefined) return;
    this.#move(value.home as string, this.#place(value, this.#take(keep)));
  }

  #release(value: Value): void {
    if (value.register !== undefined) this.#holders[value.register] = undefined;
    if (value.home?.endsWith('(%rsp)')) this.#freeSlots.push(value.home);
  }

  #emit({ text, sources, result, inPlace }: Step, position: number): void {
    sources.forEach((source, i) => {
      const next = source.uses.find((use) => use > position) ?? Number.POSITIVE_INFINITY;
      const mayStay = i > 0 && i === sources.length - 1 && next > position + SOON;
      if (!mayStay && !(inPlace && i === 0)) this.#load(source, sources);
    });
    const operands = sources.map((source) => this.#where(source));
    for (const source of sources) source.uses.shift();
    const first = sources[0] as Value;
    const reuse = inPlace && !first.uses.length ? first.register : undefined;
    if (inPlace) {
      const target = reuse ?? this.#take(sources);
      if (reuse === undefined) this.#move(operands[0] as string, this.#name(target));
      for (const source of new Set(sources)) if (!source.uses.length) this.#release(source);
      operands.unshift(this.#place(result, target));
    } else {
      const dead = [...new Set(sources)].filter((source) => !source.uses.length);
      const target =
        dead.find((source) => source.register !== undefined)?.register ?? this.#take(sources);
      for (const source of dead) this.#release(source);
      operands.unshift(this.#place(result, target));
    }
    this.#lines.push(text.replace(/%(\d)/g, (_, i) => operands[Number(i)] as string));
  }

  /** The body of a System V function. Results are stored last, so they may replace the inputs. */
  finish(setup: readonly string[], outputs: readonly (readonly [Value, string])[]): string[] {
    for (const [value] of outputs) value.uses.push(this.#steps.length);
    this.#steps.forEach((step, position) => {
      this.#emit(step, position);
    });
    const inRegisters = outputs.filter(([value]) => value.register !== undefined);
    for (const [value, address] of new Set([...inRegisters, ...outputs])) {
      if (value.register === undefined) this.#move(value.home as string, this.#name(0));
      this.#move(this.#name(value.register ?? 0), address);
    }
    const frame = [
      'push %rbp',
      '.cfi_def_cfa_offset 16',
      '.cfi_offset %rbp, -16',
      'mov %rsp, %rbp',
      '.cfi_def_cfa_register %rbp',
    ];
    const room = [`sub $${this.#slots * this.#bytes}, %rsp`, `and $-${this.#bytes}, %rsp`];
    return [...frame, ...room, ...setup, ...this.#lines, 'leave', '.cfi_def_cfa %rsp, 8', 'ret'];
  }
}
