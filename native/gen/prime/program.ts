/** Straight-line C in which every value carries its largest possible size. */
import { literal, mask, setBits, smaller } from './numbers.ts';

/** The width of a multiplier's operands: 64 to 128 bits, IFMA's 52 in two halves, or 32 to 64. */
export type Multiplier = 64 | 52 | 32;

export interface Value {
  readonly code: string;
  readonly most: bigint;
  /** Whether its C type has 128 bits. */
  readonly wide: boolean;
}

/** A choice of limbs does not hold its values. */
export class Overflow extends Error {}

export function need(holds: boolean, what: string): void {
  if (!holds) throw new Overflow(what);
}

const LINE = 100;

export class Program {
  readonly #statements: string[] = [];
  readonly multiplier: Multiplier;

  constructor(multiplier: Multiplier) {
    this.multiplier = multiplier;
  }

  value(code: string, most: bigint, wide = false): Value {
    need(most <= mask(wide ? 128 : 64), `${code} overflows`);
    return { code, most, wide };
  }

  constant(x: bigint): Value {
    return this.value(`splat(${literal(x)})`, x);
  }

  /** Computes a value once, for several uses. */
  bind(v: Value): Value {
    if (/^\w+(\[\d+\])?$/.test(v.code)) return v;
    const name = `t${this.#statements.length}`;
    this.#statements.push(`${v.wide ? 'wide' : 'limb'} ${name} = ${v.code};`);
    return { ...v, code: name };
  }

  narrow(v: Value): Value {
    return v.wide && v.most <= mask(64) ? this.value(`(limb)(${v.code})`, v.most) : v;
  }

  add(a: Value, b: Value): Value {
    const most = a.most + b.most;
    const widen = this.multiplier === 64 && !a.wide && !b.wide && most > mask(64);
    const left = widen ? `(wide)(${a.code})` : a.code;
    return this.value(`${left} + ${b.code}`, most, widen || a.wide || b.wide);
  }

  low(v: Value, bits: number): Value {
    const { code, wide, most } = this.bind(v);
    return this.value(`LOW(${wide ? '(limb)' : ''}${code}, ${bits})`, smaller(most, mask(bits)));
  }

  high(v: Value, bits: number): Value {
    const { code, wide, most } = this.bind(v);
    return this.narrow(this.value(`(${code} >> ${bits})`, most >> BigInt(bits), wide));
  }

  /** A multiple that stays in its type. Vectors have no 64-bit product, so they shift and add. */
  times(v: Value, factor: bigint): Value {
    if (factor === 1n) return v;
    const { code, wide, most } = this.bind(v);
    const shifts = setBits(factor).map((bit) => (bit ? `(${code} << ${bit})` : code));
    const text = this.multiplier === 64 ? `${code} * ${literal(factor)}` : shifts.join(' + ');
    return this.value(text, most * factor, wide);
  }

  /** The function, ending with `results` in r, which may be one of its inputs. */
  finish(head: string, results: readonly Value[]): string {
    const bound = results.map((v) => this.bind(this.narrow(v)));
    need(
      bound.every((v) => !v.wide),
      'a result does not fit a limb',
    );
    const lines = [''];
    for (const statement of [...this.#statements, ...bound.map((v, i) => `r[${i}] = ${v.code};`)]) {
      if (lines.at(-1) && `${lines.at(-1)} ${statement}`.length >= LINE) lines.push('');
      lines[lines.length - 1] += ` ${statement}`;
    }
    return `INLINE void ${head} {\n${lines.map((line) => ` ${line}\n`).join('')}}`;
  }
}
