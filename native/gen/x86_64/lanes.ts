/**
 * The products of the lane kernel, where a batch spends nine tenths of its time. The arithmetic and
 * its bounds are explained in native/src/field/gf9767/lanes_products.h.
 */
import { ELF_NOTES } from '../elf-notes.ts';
import { Routine, type Value } from './allocate.ts';

type Bits = 256 | 512;

const P = 9767;
const R = 2585;
const DEGREE = 19;
const range = (length: number): number[] => Array.from({ length }, (_, i) => i);

/** Each is these 32-bit words, repeated. */
const CONSTANTS = {
  centre: [252639 * P],
  inverse: [659614103],
  p: [P * 0x10001],
  minus_even: [0x10000 - R],
  minus_odd: [(0x10000 - R) * 0x10000],
  swap: [0x01000302, 0x05040706, 0x09080b0a, 0x0d0c0f0e],
};

/** Computes each value once, at its first use. */
function lazily<Key>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as Value);
}

function vectorOperations(bits: Bits) {
  const routine = new Routine(bits);
  const binary = (name: string) => (a: Value, b: Value) =>
    routine.compute(`${name} %2, %1, %0`, [a, b]);
  const constant = lazily((name: keyof typeof CONSTANTS) => routine.input(`.L${name}(%rip)`));
  const wide = bits === 512;
  return {
    routine,
    constant,
    argument: (register: string) =>
      lazily((m: number) => routine.input(`${(m * bits) / 8}(%${register})`)),
    add: binary('vpaddw'),
    subtract: binary('vpsubw'),
    /** The low halves of the first, and the high halves of the second. */
    join: (low: Value, high: Value) =>
      routine.compute(wide ? 'vpblendmw %2, %1, %0{%k1}' : 'vpblendw $0xaa, %2, %1, %0', [
        low,
        high,
      ]),
    swap: (x: Value) =>
      wide ? routine.compute('vprold $16, %1, %0', [x]) : binary('vpshufb')(x, constant('swap')),
    dotAdd: (sum: Value, a: Value, b: Value) =>
      wide
        ? routine.compute('vpdpwssd %3, %2, %0', [sum, a, b], true)
        : binary('vpaddd')(binary('vpmaddwd')(a, b), sum),
    fraction: (sum: Value) => binary('vpmulld')(sum, constant('inverse')),
    lower: (x: Value) => routine.compute('vpsrld $16, %1, %0', [x]),
    timesP: (x: Value) => binary('vpmulhw')(x, constant('p')),
  };
}

type Vectors = ReturnType<typeof vectorOperations>;
type Indexed = (index: number) => Value;

/** (T[j], T[j - 1]). */
function matrixPairs({ add, join, swap }: Vectors, b: Indexed): Indexed {
  const twice = (x: Value): Value => add(x, x);
  const pair: Indexed = lazily((j) => {
    if (j < 0) return twice(pair(j + DEGREE));
    if (j % 2) return swap(b((j - 1) / 2));
    return join(b(j / 2), j ? b(j / 2 - 1) : swap(twice(b(9))));
  });
  return pair;
}

/** Collects finished sums, and reduces each pair as soon as it has both. */
function reducer(
  v: Vectors,
  minus?: Indexed,
): { put(k: number, sum: Value): void; results: Value[] } {
  const fractions: Value[] = [];
  const results: Value[] = [];
  const put = (k: number, sum: Value): void => {
    const m = k >> 1;
    const total = minus
      ? v.dotAdd(sum, minus(m), v.constant(k % 2 ? 'minus_odd' : 'minus_even'))
      : sum;
    fractions[k] = k % 2 ? v.fraction(total) : v.lower(v.fraction(total));
    const [even, odd] = [fractions[2 * m], fractions[2 * m + 1]];
    if (even && (odd || m === 9)) results[m] = v.timesP(odd ? v.join(even, odd) : even);
  };
  return { put, results };
}

function product(v: Vectors, subtracts: boolean): Value[] {
  const a = v.argument('rsi');
  const pair = matrixPairs(v, v.argument('rdx'));
  const { put, results } = reducer(v, subtracts ? v.argument('rcx') : undefined);
  const both = lazily((m: number) => v.add(a(m), a(m + 5)));

  /** Five outputs of one parity. Each of their nine rows is used up before the next is made. */
  const block = (
    start: readonly Value[],
    parity: number,
    column: Indexed,
    row: Indexed,
  ): Value[] => {
    const sums = [...start];
    for (let d = -4; d < start.length; d++) {
      const factors = row(parity + 2 * d);
      for (const k of range(start.length).filter((k) => k - d >= 0 && k - d < 5)) {
        sums[k] = v.dotAdd(sums[k] as Value, column(k - d), factors);
      }
    }
    return sums;
  };

  for (const parity of [0, 1]) {
    const common = block(new Array(5).fill(v.constant('centre')), parity, both, pair);
    for (const half of [1, 0]) {
      const row: Indexed = (j) => v.subtract(pair(j + (half ? 10 : -10)), pair(j));
      const start = common.slice(0, half && parity ? 4 : 5);
      const sums = block(start, parity, (m) => a(half ? m : m + 5), row);
      for (const [k, sum] of sums.entries()) put(10 * half + 2 * k + parity, sum);
    }
  }
  return results;
}

function square(v: Vectors): Value[] {
  const a = v.argument('rsi');
  const pair = matrixPairs(v, a);
  const { put, results } = reducer(v);
  const once = lazily((i: number) => (i % 2 ? v.swap(pair(i + 1)) : a(i / 2)));
  const twice = lazily((i: number) => v.add(once(i), once(i)));
  for (const start of [0, 2, 4, 6, 8, 1, 3, 5, 7, 9]) {
    const outputs = start ? [2 * start - 1, 2 * start] : [0];
    const sums = outputs.map(() => v.constant('centre'));
    for (const i of range(5).map((step) => start + 2 * step)) {
      for (const [n, k] of outputs.entries()) {
        let column = twice(i);
        if (2 * i === k) column = v.join(once(i), column);
        if (2 * i + 2 === k + DEGREE) column = v.join(column, once(i));
        sums[n] = v.dotAdd(sums[n] as Value, column, pair(k - i));
      }
    }
    for (const [n, k] of outputs.entries()) put(k, sums[n] as Value);
  }
  return results;
}

function routineText(bits: Bits, name: string, build: (v: Vectors) => Value[]): string {
  const v = vectorOperations(bits);
  const outputs = build(v).map((value, m) => [value, `${(m * bits) / 8}(%rdi)`] as const);
  const setup = bits === 512 ? ['mov $0xaaaaaaaa, %eax', 'kmovd %eax, %k1'] : [];
  const symbol = `c9767_${bits === 512 ? 'avx512' : 'avx2'}_lanes_${name}`;
  const header = [
    `.globl ${symbol}`,
    `.hidden ${symbol}`,
    `.type ${symbol}, @function`,
    '.p2align 6',
  ];
  const body = ['.cfi_startproc', ...v.routine.finish(setup, outputs), '.cfi_endproc'];
  return [
    ...header,
    `${symbol}:`,
    ...body.map((line) => `  ${line}`),
    `.size ${symbol}, . - ${symbol}`,
  ].join('\n');
}

export function lanesAssembly(bits: Bits): string {
  const constants = Object.entries(CONSTANTS).map(
    ([name, words]) =>
      `.L${name}:\n  .rept ${bits / 32 / words.length}\n  .long ${words.join(', ')}\n  .endr`,
  );
  return `#if defined(__x86_64__) && defined(__ELF__) && !defined(C9767_NO_ASM)
.text
${routineText(bits, 'mul', (v) => product(v, false))}

${routineText(bits, 'mul_sub', (v) => product(v, true))}

${routineText(bits, 'sqr', square)}

.section .rodata
.p2align 6
${constants.join('\n')}
#endif

${ELF_NOTES}`;
}
