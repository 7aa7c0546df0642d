/** A number as columns of weight 2^(radix * k), and the steps that reduce it modulo a prime. */
import {
  bitLength,
  digitsOf,
  mask,
  negatedInverse,
  power,
  range,
  setBits,
  smaller,
} from './numbers.ts';
import { type Multiplier, need, Program, type Value } from './program.ts';

export interface Form {
  readonly p: bigint;
  readonly multiplier: Multiplier;
  readonly limbs: number;
  readonly radix: number;
  /** A multiple of a column that may pass this many bits is split over two columns. */
  readonly unsplitBits: number;
}

export const topBits = ({ p, radix, limbs }: Form): number => bitLength(p) - radix * (limbs - 1);
/** What 2^bits is congruent to. */
export const excess = (p: bigint): bigint => power(bitLength(p)) - p;

export class Columns {
  readonly program: Program;
  readonly #sums = new Map<number, Value>();
  /** IFMA's high halves, which weigh 2^(52 - radix) more than their column. */
  readonly highs = new Map<number, Value>();
  readonly form: Form;

  constructor(form: Form) {
    this.form = form;
    this.program = new Program(form.multiplier);
  }

  add(k: number, v: Value): void {
    const sum = this.#sums.get(k);
    if (v.most) this.#sums.set(k, sum ? this.program.add(sum, v) : v);
  }

  /** Empties column k, and gives what it held. */
  take(k: number): Value {
    const high = this.highs.get(k);
    if (high) this.add(k, this.program.times(high, power(52 - this.form.radix)));
    const sum = this.#sums.get(k) ?? this.program.constant(0n);
    this.#sums.delete(k);
    this.highs.delete(k);
    return sum.most ? this.program.bind(sum) : sum;
  }

  /** The last limbs, from column `first`. Nothing may be left over. */
  results(first = 0): Value[] {
    const limbs = range(first, first + this.form.limbs).map((k) => this.take(k));
    need(this.#sums.size + this.highs.size === 0, 'a column is left over');
    return limbs;
  }

  /** Adds a product from the multiplier. */
  multiply(k: number, a: Value, b: Value): void {
    const { program, form } = this;
    need(
      a.most <= mask(form.multiplier) && b.most <= mask(form.multiplier),
      'an operand is too wide',
    );
    const most = a.most * b.most;
    if (form.multiplier !== 52) {
      this.add(k, program.value(`product(${a.code}, ${b.code})`, most, form.multiplier === 64));
      return;
    }
    const accumulate = (sums: Map<number, Value>, at: number, half: string, size: bigint): void => {
      const sum = sums.get(at) ?? program.constant(0n);
      const code = `add_${half}(${sum.code}, ${a.code}, ${b.code})`;
      if (size) sums.set(at, program.value(code, sum.most + size));
    };
    accumulate(this.#sums, k, 'low', smaller(most, mask(52)));
    accumulate(this.highs, k + 1, 'high', most >> 52n);
  }

  /** Adds v times a constant of any size, from column k up. */
  addMultiple(k: number, v: Value, factor: bigint): void {
    if (!v.most) return;
    const bound = this.program.bind(this.program.narrow(v));
    for (const [j, digit] of digitsOf(factor, this.form.radix).entries()) {
      if (digit) this.#addDigitMultiple(k + j, bound, digit);
    }
  }

  #addDigitMultiple(k: number, v: Value, digit: bigint): void {
    const { program } = this;
    const { multiplier, radix, unsplitBits } = this.form;
    const bits = setBits(digit);
    const isOperand = v.most <= mask(multiplier);
    const unsplit =
      multiplier === 64
        ? v.wide || v.most * digit <= mask(64)
        : v.most * digit <= mask(unsplitBits) && bits.length <= (isOperand ? 1 : 4);
    if (unsplit) {
      this.add(k, program.times(v, digit));
    } else if (isOperand) {
      this.multiply(k, v, program.constant(digit));
    } else if (bits.length === 1) {
      const kept = radix - (bits[0] as number);
      this.add(k, program.times(program.low(v, kept), digit));
      this.add(k + 1, program.high(v, kept));
    } else {
      const low = program.value(`operand(${v.code})`, mask(multiplier));
      this.multiply(k, low, program.constant(digit));
      this.addMultiple(k + 1, program.high(v, multiplier), digit * power(multiplier - radix));
    }
  }

  /** Leaves `bits` bits in column k, and gives the rest. */
  cut(k: number, bits = this.form.radix): Value {
    const sum = this.take(k);
    if (sum.most) this.add(k, this.program.low(sum, bits));
    return sum.most ? this.program.high(sum, bits) : sum;
  }

  carry(k: number): void {
    this.add(k + 1, this.cut(k));
  }

  /** Carries the bits above the prime's length round to the bottom. */
  wrap(): void {
    this.addMultiple(0, this.cut(this.form.limbs - 1, topBits(this.form)), excess(this.form.p));
  }

  /** Moves the columns above the last limb down, highest first. */
  fold(): void {
    const { p, limbs, radix } = this.form;
    for (const k of range(limbs, 2 * limbs).reverse()) {
      this.addMultiple(k - limbs, this.take(k), power(radix * limbs) % p);
    }
  }

  /** Montgomery's step: adds the multiple of p that clears column k. */
  clear(k: number): void {
    const { program } = this;
    const { p, radix, multiplier } = this.form;
    const inverse = negatedInverse(p, radix);
    const sum = this.take(k);
    if (inverse === 1n) {
      this.add(k + 1, program.high(sum, radix));
      this.addMultiple(k, program.low(sum, radix), p + 1n);
      return;
    }
    const operands = `operand(${sum.code}), ${program.constant(inverse).code}`;
    const code =
      multiplier === 52 ? `add_low(splat(0), ${operands})` : `(limb)product(${operands})`;
    this.add(k, sum);
    this.addMultiple(k, program.low(program.value(code, mask(64)), radix), p);
    this.add(k + 1, program.high(this.take(k), radix));
  }
}
