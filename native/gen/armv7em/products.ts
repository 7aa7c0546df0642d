/**
 * Products in GF(p)[z] / (z^19 - 2), on the DSP instructions of the Cortex-M4 and M33, which take two
 * 16-bit products at once. A word holds the coefficients 2m and 2m + 1.
 *
 * A sum s is reduced by Montgomery's method: with t = s/p mod 2^32, t p is s + 2^32 k, so its rounded
 * high word is k = s/R, at most 4884 in size. That holds for any s that 32 bits can hold.
 */
import { P, P_INVERSE, R } from '../armv6m/products.ts';
import { Routine, range } from '../armv6m/routine.ts';

const [DEGREE, WORDS] = [19, 10];

/**
 * A routine keeps r7 and r9, and may change any other register. One that `spares` r9 never writes
 * it at all, and so collects its result on the stack.
 */
class Frame extends Routine {
  readonly #spares: boolean;
  readonly #scratch: number;

  /** The scratch is a multiple of 8 bytes from sp up, of which a result takes the last 40. */
  constructor(name: string, purpose: string, spares: boolean, scratch: number) {
    super(`dsp_${name}${spares ? '_sparing_r9' : ''}`, purpose);
    this.#spares = spares;
    this.#scratch = scratch + (spares ? 4 * WORDS : 0);
    this.emit(spares ? 'push {r0, r7, lr}' : 'push {r7, r9, lr}');
    if (!spares) this.emit('mov r9, r0');
    if (this.#scratch) this.emit(`sub sp, #${this.#scratch}`);
  }

  constants(inverse: string, p: string): void {
    this.emit(`movw ${inverse}, #${P_INVERSE & 0xffff}`, `movt ${inverse}, #${P_INVERSE >>> 16}`);
    this.emit(`movw ${p}, #${P}`);
  }

  /** Makes a sum coefficient k of the result. The last one clears the padding too. */
  finish(k: number, sum: string, inverse: string, p: string): void {
    const place = this.#spares ? `sp, #${this.#scratch - 4 * WORDS + 2 * k}` : `r9, #${2 * k}`;
    this.emit(`mul ${sum}, ${sum}, ${inverse}`, `smmulr ${sum}, ${sum}, ${p}`);
    if (k < DEGREE - 1) this.emit(`strh ${sum}, [${place}]`);
    else this.emit(`uxth ${sum}, ${sum}`, `str ${sum}, [${place}]`);
  }

  override leave(): void {
    const spent = this.#scratch - (this.#spares ? 4 * WORDS : 0);
    if (spent) this.emit(`add sp, #${spent}`);
    const words = '{r1-r8, r10, r11}';
    if (this.#spares) this.emit(`pop ${words}`, 'pop {r0}', `stm r0, ${words}`, 'pop {r7, pc}');
    else this.emit('pop {r7, r9, pc}');
  }
}

const HELD = ['r3', 'r4', 'r5', 'r6', 'r7'];
const WINDOW = ['r8', 'r10', 'r11', 'r12', 'lr'];

/**
 * With t[j] = b[j] and t[j - 19] = 2 b[j], c[k] is the sum over m of word m of a times the pair
 * (t[k - 2m], t[k - 2m - 1]). There are 19 pairs, as those below 0 are twice the others. So each half
 * of a stays in registers for a pass over all the sums, in which k goes up by 2 modulo 19, and a
 * window of five pairs slides by one. The first pass leaves its sums and the pairs on the stack.
 */
export function product(subtracts: boolean, spares: boolean): Routine {
  const purpose = `[r0] = [r1] [r2]${subtracts ? ' - [r3]' : ''}.`;
  const [SUMS, PAIRS, FIRST, SCRATCH] = [0, 4 * DEGREE, 8 * DEGREE, 8 * DEGREE + 8];
  const code = new Frame(subtracts ? 'product_less' : 'product', purpose, spares, SCRATCH);
  const modulo = (j: number): number => (j + 2 * DEGREE) % DEGREE;
  /** The register of the pair that enters the window at a step. */
  const windowAt = (step: number): string => WINDOW[(step + 5) % 5] as string;

  /** Adds the terms of five words. The wrapped ones of both passes are doubled together. */
  function addTerms(k: number, step: number, first: number, sum: string, begun: boolean): void {
    for (const m of range(first, first + 5).reverse()) {
      const [word, pair] = [HELD[m - first], windowAt(step - (m - first))];
      // An odd pair is a word of b as it lies, and so has its halves the other way round.
      const crossed = modulo(k - 2 * m) % 2 === 1;
      const operands = `${sum}, ${word}, ${pair}${begun ? `, ${sum}` : ''}`;
      if (m === WORDS - 1) code.emit(`sm${begun ? 'la' : 'ul'}b${crossed ? 't' : 'b'} ${operands}`);
      else code.emit(`sm${begun ? 'l' : 'u'}ad${crossed ? 'x' : ''} ${operands}`);
      if (k < 2 * m && k >= 2 * m - 2) code.emit(`add ${sum}, ${sum}`);
      begun = true;
    }
  }

  code.note('The upper half of a. Its padding makes way for -R/2.');
  code.emit(`str r1, [sp, #${FIRST}]`, ...(subtracts ? ['mov r0, r3'] : []));
  code.emit('adds r1, #20', `ldm r1, {${HELD.join(', ')}}`);
  if (subtracts) code.emit(`movt r7, #${(P - R) / 2}`);
  for (const step of range(-4, DEGREE)) {
    const [k, j, pair] = [modulo(2 * step), modulo(2 * step - 10), windowAt(step)];
    const loadMinus = subtracts && step >= 0 ? [`ldrsh r1, [r0, #${2 * k}]`] : [];
    const kept = `[sp, #${PAIRS + 4 * j}]`;
    if (step >= DEGREE - 4) {
      code.emit(`ldr ${pair}, ${kept}`, ...loadMinus);
    } else if (j % 2) {
      code.emit(`ldr ${pair}, [r2, #${2 * j - 2}]`, ...loadMinus, `str ${pair}, ${kept}`);
    } else {
      code.emit(`ldr r1, [r2, #${j ? 2 * j - 4 : 36}]`, `ldr ${pair}, [r2, #${2 * j}]`);
      code.emit(`pkhbt ${pair}, ${pair}, r1${j ? '' : ', lsl #17'}`, `str ${pair}, ${kept}`);
      code.emit(...loadMinus);
    }
    if (step < 0) continue;
    if (subtracts) code.emit('smulbt r1, r1, r7', ...(k === DEGREE - 1 ? ['add r1, r1'] : []));
    addTerms(k, step, 5, 'r1', subtracts);
    code.emit(`str r1, [sp, #${SUMS + 4 * k}]`);
  }

  code.note('The lower half, from the sum whose pairs are in the window');
  code.emit(`ldr r1, [sp, #${FIRST}]`);
  code.constants('r0', 'r2');
  code.emit(`ldm r1, {${HELD.join(', ')}}`);
  const start = DEGREE - 6;
  for (const step of range(start, start + DEGREE)) {
    const k = modulo(2 * step);
    if (step > start) code.emit(`ldr ${windowAt(step)}, [sp, #${PAIRS + 4 * k}]`);
    code.emit(`ldr r1, [sp, #${SUMS + 4 * k}]`);
    addTerms(k, step, 0, 'r1', true);
    code.finish(k, 'r1', 'r0', 'r2');
  }
  code.leave();
  return code;
}

/**
 * All of a stays in registers. Column n of the plain square has twice a[i] a[n - i] for each i below
 * n - i, and a[n/2]^2 once. c[k] is column k, and twice column k + 19.
 */
export function square(spares: boolean): Routine {
  const code = new Frame('square', '[r0] = [r1]^2.', spares, 0);
  const held = ['r2', ...HELD, 'r8', 'r10', 'r11', 'r12'];
  const word = (i: number): string => held[i >> 1] as string;
  const half = (i: number): string => (i % 2 ? 't' : 'b');
  code.emit(`ldm r1, {${held.join(', ')}}`);
  code.constants('r0', 'lr');
  for (const k of range(0, DEGREE)) {
    let begun = false;
    function add(i: number, j: number, both = false): void {
      const verb = both ? `${begun ? 'l' : 'u'}adx` : `${begun ? 'la' : 'ul'}${half(i)}${half(j)}`;
      code.emit(`sm${verb} r1, ${word(i)}, ${word(j)}${begun ? ', r1' : ''}`);
      begun = true;
    }
    for (const n of [k + DEGREE, k]) {
      for (let i = Math.max(0, n - DEGREE + 1); 2 * i < n; i++) {
        // In an odd column, two different words give two terms at once.
        const both = n % 2 === 1 && i % 2 === 0 && 2 * (i + 1) < n;
        add(i, n - i, both);
        if (both) i++;
      }
      if (begun) code.emit('add r1, r1');
      if (n % 2 === 0 && n / 2 < DEGREE) add(n / 2, n / 2);
    }
    code.finish(k, 'r1', 'r0', 'lr');
  }
  code.leave();
  return code;
}
