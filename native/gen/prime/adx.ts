/**
 * Saturated 64-bit limbs in x86-64 assembly, with mulx and the two carry chains of adcx and adox.
 * Any value of n words is an element, so there is no bound to keep: what passes the top comes back
 * times c = 2^(64n) mod p, which is one word, or 2^224 + 1.
 */
import { ELF_NOTES } from '../elf-notes.ts';
import { bitLength, power, range } from './numbers.ts';

const SUMS = ['r8', 'r9', 'r10', 'r11', 'rbx', 'rbp', 'r12', 'r13', 'r14', 'r15'].map(
  (r) => `%${r}`,
);
const CALLEE_SAVED = SUMS.slice(4);
const GOLDEN = power(224) + 1n;

const word = (base: string, i: number): string => `${8 * i}(%${base})`;
const line = (instructions: string[]): string => instructions.join('; ');

export function adxSource(name: string, p: bigint): string {
  const n = Math.ceil(bitLength(p) / 64);
  const c = power(64 * n) % p;
  if (n >= SUMS.length || (c !== GOLDEN && c >= power(60)))
    throw new Error(`${name} has no ADX form`);
  const words = range(0, n);
  /** Word k of a product. The low half moves to the stack as it is finished. */
  const sum = (k: number): string => SUMS[k % (n + 1)] as string;
  const high = words.map((j) => sum(n + j));
  const low = SUMS.slice(0, n);
  const spare = sum(2 * n);
  const clear = (register: string): string => `xor ${register}, ${register}`;
  const spill = (k: number): string => `mov ${sum(k)}, ${word('rsp', k)}`;

  const chain = (op: 'add' | 'sub', r: string[], term: (j: number) => string | undefined): string =>
    line(r.map((to, j) => `${j ? { add: 'adc', sub: 'sbb' }[op] : op}q ${term(j) ?? '$0'}, ${to}`));

  /** Adds or subtracts %rax times c. */
  function wrap(op: 'add' | 'sub', r: string[]): string[] {
    if (c === GOLDEN)
      return ['mov %rax, %rdx; shl $32, %rdx', chain(op, r, (j) => ({ 0: '%rax', 3: '%rdx' })[j])];
    if (c < power(31)) return [`imul $${c}, %rax`, chain(op, r, (j) => ['%rax'][j])];
    return [`mov $${c}, %rdx; mulx %rax, %rax, %rdx`, chain(op, r, (j) => ['%rax', '%rdx'][j])];
  }

  function wrapCarry(op: 'add' | 'sub', r: string[]): string[] {
    if (c >= power(31)) return ['sbb %rax, %rax; neg %rax', ...wrap(op, r)];
    return [`sbb %rax, %rax; and $${c}, %rax`, chain(op, r, (j) => ['%rax'][j])];
  }

  /** A wrap that carries leaves less than it added, so the next ends within those words. */
  const wrapAgain = (op: 'add' | 'sub', r: string[]): string[] =>
    wrapCarry(op, r.slice(0, c === GOLDEN ? 5 : c < power(31) ? 1 : 2));

  /** r = factor * %rdx + addend, reduced. */
  function scaleInto(
    r: string[],
    zero: string,
    factor: (j: number) => string,
    addend: string,
  ): string[] {
    const top = (j: number): string => ((n - j) % 2 ? '%rax' : '%rdi');
    return [
      clear(zero),
      ...r.map((to, j) =>
        line([
          `mulx ${factor(j)}, ${to}, ${top(j)}`,
          `adcx ${word(addend, j)}, ${to}`,
          ...(j ? [`adox ${top(j - 1)}, ${to}`] : []),
        ]),
      ),
      `adcx ${zero}, %rax; adox ${zero}, %rax`,
      ...wrap('add', r),
      ...wrapAgain('add', r),
    ];
  }

  /** With f = 2^224 and a high half h0 + h1 f, adds (h0 + h1 f) + (h1 + h0 f) + h1 f to the low. */
  function reduceGolden(): string[] {
    const h = (j: number): string => high[j % n] as string;
    const added = (term: (j: number) => string, r = high): string =>
      `${chain('add', r, term)}; adc $0, %rax`;
    return [
      ...words.map(
        (j) =>
          `mov ${h(j + 3)}, %rax; shrd $32, ${h(j + 4)}, %rax; mov %rax, ${word('rsp', n + j)}`,
      ),
      `mov ${h(3)}, %rdx; shr $32, %rdx; shl $32, %rdx; xor %eax, %eax`,
      added((j) => (j ? h(j + 3) : '%rdx'), high.slice(3)),
      added((j) => word('rsp', j)),
      added((j) => word('rsp', n + j)),
      ...wrap('add', high),
      ...wrapAgain('add', high),
    ];
  }

  const reduce =
    c === GOLDEN
      ? reduceGolden()
      : [`mov $${c}, %rdx`, ...scaleInto(high, spare, (j) => sum(n + j), 'rsp')];

  /** Adds words `first` and up of a, times word i of `by`, at word i of the product. */
  const row = (by: string, i: number, first: number): string =>
    `row ${word(by, i)}, ${sum(i + n)}, ${8 * first}, ${range(i + first, i + n + 1)
      .map(sum)
      .join(', ')}`;

  const multiply = [
    line(['mov %rdx, %rcx', ...words.map(sum).map(clear)]),
    ...words.map((i) => line([row('rcx', i, 0), spill(i)])),
  ];

  /** Doubles word k of the products of different words, and adds half of a word's square. */
  function diagonal(k: number, half: string): string {
    if (k === 0) return `mov ${half}, (%rsp)`;
    const doubled = (to: string): string => `adcx ${to}, ${to}; adox ${half}, ${to}`;
    const home = word('rsp', k);
    return k < n ? `mov ${home}, %rcx; ${doubled('%rcx')}; mov %rcx, ${home}` : doubled(sum(k));
  }
  const square = [
    line(range(1, n).map(sum).map(clear)),
    ...range(0, n - 1).map((i) =>
      line([row('rsi', i, i + 1), ...[2 * i + 1, 2 * i + 2].filter((k) => k < n).map(spill)]),
    ),
    clear(sum(2 * n - 1)),
    ...words.map((i) =>
      line([
        `mov ${word('rsi', i)}, %rdx; mulx %rdx, %rax, %rdi`,
        diagonal(2 * i, '%rax'),
        diagonal(2 * i + 1, '%rdi'),
      ]),
    ),
  ];

  const linear = (op: 'add' | 'sub'): string[] => [
    line(low.map((to, j) => `mov ${word('rsi', j)}, ${to}`)),
    chain(op, low, (j) => word('rdx', j)),
    ...wrapCarry(op, low),
    ...wrapAgain(op, low),
  ];

  /** A System V function that stores `result` at its first argument. */
  function define(verb: string, body: string[], result: string[], scratch = 0): string {
    const used = body.join().replace('row', '%rdi'); // the macro writes it
    const saved = [...CALLEE_SAVED, '%rdi'].filter((register) => used.includes(register));
    const restored = [...saved].reverse().map((register) => `pop ${register}`);
    const lines = [
      line([
        ...saved.map((register) => `push ${register}`),
        ...(scratch ? [`sub $${8 * scratch}, %rsp`] : []),
      ]),
      ...body,
      line([
        ...(scratch ? [`add $${8 * scratch}, %rsp`] : []),
        ...restored.filter((pop) => pop.endsWith('rdi')),
      ]),
      line(result.map((from, j) => `mov ${from}, ${word('rdi', j)}`)),
      line([...restored.filter((pop) => !pop.endsWith('rdi')), 'ret']),
    ];
    return `function c9767_${name}_${verb}\n${lines
      .filter(Boolean)
      .map((text) => `  ${text}\n`)
      .join('')}`;
  }

  return [
    define('mul', [...multiply, ...reduce], high, 2 * n),
    define('sqr', [...square, ...reduce], high, 2 * n),
    define(
      'scale',
      scaleInto(low, sum(n), (j) => word('rsi', j), 'rcx'),
      low,
    ),
    define('add', linear('add'), low),
    define('sub', linear('sub'), low),
  ].join('\n');
}

export const adxFile = (fields: readonly string[]): string => `#include "../has_adx.h"
#if HAS_ADX_ASSEMBLY

.macro function name
  .globl \\name; .hidden \\name; .type \\name, @function; .p2align 5
\\name:
.endm

/* Adds the words from offset(%rsi) on, times %rdx, to a run of registers. */
.macro products offset, low, high, rest:vararg
  mulx \\offset(%rsi), %rax, %rdi; adcx %rax, \\low; adox %rdi, \\high
  .ifnb \\rest
    products (\\offset+8), \\high, \\rest
  .endif
.endm

.macro row factor, top, offset, sums:vararg
  mov \\factor, %rdx; xor \\top, \\top
  products \\offset, \\sums
  adc $0, \\top
.endm

.text

${fields.join('\n')}
#endif

${ELF_NOTES}`;
