/**
 * Unsaturated limbs for a prime and a multiplier. Candidates are tried cheapest first; one is taken
 * when the bounds of native/src/field/prime/field.h close under all its operations without an overflow.
 */
import { Columns, excess, type Form, topBits } from './columns.ts';
import {
  bitLength,
  constant,
  defines,
  digitsOf,
  fromDigits,
  larger,
  mask,
  power,
  range,
  smaller,
} from './numbers.ts';
import type { Prime } from './primes.ts';
import { type Multiplier, need, Overflow, type Value } from './program.ts';

type Bounds = readonly bigint[];

interface Candidate extends Form, Prime {
  /** The greatest weight that a product takes without a carry. */
  readonly operandWeight: number;
}

interface Routine {
  readonly code: string;
  readonly bounds: Bounds;
}

/** The contract: a carry takes this weight, with this many multiples by a small factor on top. */
export const MOST_WEIGHT = 8;
export const MOST_SCALINGS = 3;
export const mostFactor = ({ reduction }: Prime): bigint => mask(reduction === 'fold' ? 19 : 4);

const at = (bounds: Bounds, i: number): bigint => bounds[i] ?? 0n;
const union = (a: Bounds, b: Bounds): Bounds => a.map((most, i) => larger(most, at(b, i)));
const scaled = (bounds: Bounds, by: number): Bounds => bounds.map((most) => most * BigInt(by));

function routine(columns: Columns, head: string, results: Value[]): Routine {
  return { code: columns.program.finish(head, results), bounds: results.map((v) => v.most) };
}

function columnsOf(form: Form, array: string, bounds: Bounds): Columns {
  const columns = new Columns(form);
  for (const [k, most] of bounds.entries())
    columns.add(k, columns.program.value(`${array}[${k}]`, most));
  return columns;
}

/** Reduces the columns of a product, as native/src/field/prime/limbs.h sums them. */
function reduce(form: Candidate, operand: Bounds): Routine {
  const { limbs: n, multiplier } = form;
  // A squaring doubles one operand, except with IFMA, where it doubles the sums.
  const room = mask(multiplier === 52 ? 52 : multiplier - 1);
  need(
    operand.every((most) => most <= room),
    'an operand is too wide',
  );
  const columns = new Columns(form);
  for (const k of range(0, 2 * n - 1)) {
    const sum = (part: (product: bigint) => bigint): bigint =>
      operand.reduce((total, most, i) => total + part(most * at(operand, k - i)), 0n);
    const low = sum((product) => (multiplier === 52 ? smaller(product, mask(52)) : product));
    columns.add(k, columns.program.value(`z[${k}]`, low, multiplier === 64));
    if (multiplier !== 52) continue;
    columns.highs.set(
      k + 1,
      columns.program.value(
        `z[${2 * n + k}]`,
        sum((product) => product >> 52n),
      ),
    );
  }

  // IFMA's sums are left uncarried, as its operands need a carry after every addition anyway.
  const head = 'limbs_reduce(limb *r, const wide *z)';
  if (form.reduction === 'montgomery') {
    for (const k of range(0, n)) columns.clear(k);
    if (multiplier !== 52) for (const k of range(n, 2 * n - 1)) columns.carry(k);
    return routine(columns, head, columns.results(n));
  }
  columns.fold();
  if (multiplier !== 52) {
    // Two chains in step, each of which ends one limb into the other.
    const half = n >> 1;
    for (const step of range(0, n - half + 1)) {
      if (step <= half) columns.carry(step);
      if (half + step === n - 1) columns.wrap();
      else columns.carry((half + step) % n);
    }
  }
  return routine(columns, head, columns.results());
}

function scale(form: Candidate, operand: Bounds, addend: Bounds): Routine {
  const columns = columnsOf(form, 'b', addend);
  const { program } = columns;
  const factor = program.value('factor', mostFactor(form));
  for (const [k, most] of operand.entries()) {
    if (form.multiplier !== 64) {
      columns.multiply(k, program.value(`a[${k}]`, most), factor);
      continue;
    }
    const product = program.bind(
      program.value(`product(a[${k}], factor)`, most * factor.most, true),
    );
    columns.add(k, program.low(product, form.radix));
    columns.add(k + 1, program.high(product, form.radix));
  }
  columns.fold();
  return routine(
    columns,
    'limbs_scale(limb *r, const limb *a, limb factor, const limb *b)',
    columns.results(),
  );
}

/** All limbs at once if what wraps round is small; otherwise one after another. */
function carry(form: Candidate, input: Bounds): Routine {
  const { p, limbs: n, radix } = form;
  const columns = columnsOf(form, 'a', input);
  if (radix !== 52 && digitsOf(excess(p), radix).every((digit) => digit < power(radix - 16))) {
    // A narrow last limb takes its carry before it wraps, or that carry would swamp it.
    const narrow = at(input, n - 2) >= power(radix + topBits(form) - 4);
    const carries = range(0, narrow ? n - 2 : n - 1).map((k) => columns.cut(k));
    if (narrow) columns.carry(n - 2);
    columns.wrap();
    for (const [k, value] of carries.entries()) columns.add(k + 1, value);
  } else {
    columns.wrap();
    for (const k of range(0, n - 1)) columns.carry(k);
  }
  return routine(columns, 'limbs_carry(limb *r, const limb *a)', columns.results());
}

/** The least multiple of p that can be written with no limb below its bound. */
function biasFor({ p, radix, limbs }: Form, tight: Bounds): Bounds {
  const rest = digitsOf(p - (fromDigits(tight, radix) % p), radix, limbs);
  return tight.map((most, i) => most + at(rest, i));
}

/** Up to 8 significant bits, so that the search for closed bounds ends. */
function roundUp(x: bigint): bigint {
  const step = power(Math.max(0, bitLength(x) - 8));
  return ((x + step - 1n) / step) * step;
}

function source(form: Candidate): string {
  const { p, limbs, radix } = form;
  need(topBits(form) > 0, 'the last limb is empty');
  let carried: Bounds = digitsOf(mask(bitLength(p)), radix);
  let tight = carried;
  for (const _ of range(0, 32)) {
    const bias = biasFor(form, tight);
    const unit = union(
      tight,
      bias.map((most) => (most + 1n) / 2n),
    );
    const operand = union(carried, scaled(unit, form.operandWeight));
    const reducing = reduce(form, operand);
    let scaling: Routine = { code: '', bounds: scaled(unit, MOST_WEIGHT) };
    for (const _ of range(0, MOST_SCALINGS)) scaling = scale(form, operand, scaling.bounds);
    const carrying = carry(form, scaling.bounds);

    const nextCarried = union(carried, carrying.bounds);
    const nextTight = union(tight, union(nextCarried, reducing.bounds)).map(roundUp);
    if (`${nextCarried};${nextTight}` !== `${carried};${tight}`) {
      [carried, tight] = [nextCarried, nextTight];
      continue;
    }
    need(fromDigits(carried, radix) < 2n * p, 'one subtraction does not make a value canonical');
    const factor = form.reduction === 'montgomery' ? power(radix * limbs) % p : 1n;
    return [
      defines({ FP_LIMBS: limbs, FP_RADIX: radix, FP_OPERAND_WEIGHT: form.operandWeight }),
      constant('FP_UNIT', unit),
      constant('FP_OPERAND', operand),
      constant('FP_BIAS', bias),
      constant('FP_EXCESS', digitsOf(excess(p), radix, limbs)),
      constant('FP_ONE', digitsOf(factor, radix, limbs)),
      ...(factor === 1n
        ? []
        : [constant('FP_ONE_SQUARED', digitsOf(factor ** 2n % p, radix, limbs))]),
      ...[reducing, scaling, carrying].map(({ code }) => code),
    ].join('\n');
  }
  throw new Overflow('the bounds do not close');
}

function* candidates(prime: Prime, multiplier: Multiplier): Generator<Candidate> {
  const widest = { 64: 58, 52: 52, 32: 29 }[multiplier];
  const bits = bitLength(prime.p);
  const fewest = Math.ceil(bits / widest);
  for (const limbs of [fewest, fewest + 1]) {
    const narrowest = Math.ceil(bits / limbs);
    // Folding wants limbs that end near the prime's top bit; Montgomery's method wants room above.
    // IFMA carries all limbs at once only if they have a bit to spare.
    const roomy = range(narrowest, widest + 1)
      .reverse()
      .sort((a, b) => +(a === 52) - +(b === 52));
    for (const radix of prime.reduction === 'fold' ? [narrowest] : roomy) {
      for (const unsplitBits of multiplier === 52 ? [60, 56] : [64, 56]) {
        for (const operandWeight of multiplier === 52 ? [0] : [3, 2, 1]) {
          yield { ...prime, multiplier, limbs, radix, unsplitBits, operandWeight };
        }
      }
    }
  }
}

export function limbsSource(prime: Prime, multiplier: Multiplier): string {
  const failures: string[] = [];
  for (const candidate of candidates(prime, multiplier)) {
    try {
      return source(candidate);
    } catch (error) {
      if (!(error instanceof Overflow)) throw error;
      failures.push(`${candidate.limbs} limbs of ${candidate.radix} bits: ${error.message}`);
    }
  }
  throw new Error(`no ${multiplier}-bit layout holds ${prime.p}:\n${failures.join('\n')}`);
}
