/**
 * Products in GF(p)[z] / (z^19 - 2), as c[k] = sum of a[i] t[k - i], where t[j] = b[j] and
 * t[j - 19] = 2 b[j]. Sums wrap modulo 2^32, so only their final values need to be in range.
 *
 * Five sums at a time grow in high registers, while a window of t slides through the low ones.
 * `muls` overwrites a factor, so a term costs three cycles, or two if it is a factor's last use.
 */
import { type Register, Routine, range, SUMS } from './routine.ts';

export const P = 9767;
export const R = 2585;
export const P_INVERSE = 659614103;
/** See `reduce` in params.h. */
export const ROUNDING = 252639;

interface Term {
  row: number;
  /** The names of two words on the stack. `2*name` is twice that word. */
  factors: [string, string];
  /** Doubles the row's sum before this term joins it. */
  doubling?: boolean;
}

/** The low register that holds each row's sum. */
type Sums = Map<number, Register>;

const accumulator = (row: number): Register => SUMS[row % 5] as Register;

function loadFactor(code: Routine, name: string): Register {
  const register = code.load(name.replace('2*', ''));
  if (name.startsWith('2*')) code.emit(`lsls ${register}, #1`);
  return register;
}

/** Adds terms to the accumulators, or starts them from zero if `fresh`. */
function accumulate(code: Routine, terms: Term[], fresh = false): Sums {
  const loaded = new Map<string, Register>();
  const sums: Sums = new Map();
  terms.forEach(({ row, factors, doubling }, at) => {
    const later = terms.slice(at + 1);
    for (const name of factors) if (!loaded.has(name)) loaded.set(name, loadFactor(code, name));
    const [x, y] = factors.map((name) => loaded.get(name)) as [Register, Register];
    const spent = [...new Set(factors)].filter((f) => !later.some((t) => t.factors.includes(f)));
    const [reused, ...freed] = spent.map((name) => loaded.get(name) as Register);
    const product = reused ?? code.make('movs', x);
    code.emit(`muls ${product}, ${product === y ? x : y}`);
    code.release(...freed);

    const sum = accumulator(row);
    if (doubling) code.emit(`add ${sum}, ${sum}`);
    if (later.some((term) => term.row === row)) {
      const first = fresh && terms.findIndex((term) => term.row === row) === at;
      code.emit(`${first ? 'mov' : 'add'} ${sum}, ${product}`);
      code.release(product);
    } else {
      code.emit(`add ${product}, ${sum}`);
      sums.set(row, product);
    }
  });
  return sums;
}

function startSums(code: Routine, rows: number[], value: number): void {
  const start = code.make('ldr', `=${value}`);
  for (const row of rows) code.emit(`mov ${accumulator(row)}, ${start}`);
  code.release(start);
}

/** Plantard reduction of each sum, into the result. Sums that are `halved` count twice. */
function reduceAndStore(code: Routine, sums: Sums, p: Register, halved: number[] = []): void {
  const inverse = code.make('ldr', `=${P_INVERSE}`);
  for (const [row, x] of sums) if (!halved.includes(row)) code.emit(`muls ${x}, ${inverse}`);
  if (halved.length) code.emit(`lsls ${inverse}, #1`);
  for (const row of halved) code.emit(`muls ${sums.get(row)}, ${inverse}`);
  const result = code.load('result');
  // Each coefficient ends in a top half. An odd one is stored as a word, before its neighbour.
  for (const [row, x] of [...sums].sort(([a], [b]) => b - a)) {
    code.emit(`asrs ${x}, #16`, `muls ${x}, ${p}`);
    if (row % 2 && sums.has(row - 1)) code.emit(`str ${x}, [${result}, #${2 * row - 2}]`);
    else
      code.emit(`lsrs ${x}, #16`, `${row === 18 ? 'str' : 'strh'} ${x}, [${result}, #${2 * row}]`);
  }
  code.release(inverse, result, p, ...sums.values());
}

/** Takes R c from the sums, unless p stands in place of c's address. Returns a register with p. */
function subtractIfAsked(code: Routine, sums: Sums): Register {
  const [p, from] = [code.make('ldr', `=${P}`), code.load('minus')];
  code.emit(`cmp ${from}, ${p}`, 'beq 1f', `ldr ${p}, =${R}`);
  const c = code.take();
  for (const [row, x] of sums) {
    code.emit(`movs ${c}, #${2 * row}`, `ldrsh ${c}, [${from}, ${c}]`);
    code.emit(`muls ${c}, ${p}`, `subs ${x}, ${c}`);
  }
  code.emit(`ldr ${p}, =${P}`, 'b 1f', '.ltorg', '1:');
  code.release(from, c);
  return p;
}

/** Pushes t[-9..9] and g[-10..8], where g[d] = t[d + 10] - t[d]. Below that, g[d - 19] = 2 g[d]. */
function pushMatrix(code: Routine, b: Register): void {
  let doubled = code.make('ldr', `[${b}, #16]`);
  code.emit(`asrs ${doubled}, #16`, `lsls ${doubled}, #1`);
  for (const pair of range(0, 5)) {
    const words = [0, 20].map((half) => code.make('ldr', `[${b}, #${half + 4 * pair}]`));
    for (const j of [2 * pair, 2 * pair + 1]) {
      const [x, y] = words.slice(0, j < 9 ? 2 : 1).map((word) => {
        if (j % 2 === 0) return code.make('sxth', word);
        code.emit(`asrs ${word}, #16`);
        return word;
      }) as [Register, Register?];
      code.push({
        [`t${j}`]: x,
        [`g${j - 10}`]: code.make('subs', `${x}, ${doubled}`),
        ...(j > 0 && { [`t${j - 10}`]: doubled }),
        ...(y && { [`g${j}`]: code.make('subs', `${y}, ${x}`) }),
      });
      code.release(doubled, ...(y ? [] : words));
      if (!y) break;
      code.emit(`lsls ${y}, #1`);
      doubled = y;
    }
  }
  code.release(b);
}

/** Coefficients 2 pair and 2 pair + 1, without the padding. */
function unpack(code: Routine, from: Register, pair: number): Register[] {
  const word = code.make('ldr', `[${from}, #${4 * pair}]`);
  if (pair === 9) {
    code.emit(`sxth ${word}, ${word}`);
    return [word];
  }
  const low = code.make('sxth', word);
  code.emit(`asrs ${word}, #16`);
  return [low, word];
}

/** Pushes a[0..18], and s[i] = a[i] + a[i + 10]. */
function pushVector(code: Routine, a: Register): void {
  for (const pair of range(0, 5)) {
    const [low, high] = [unpack(code, a, pair), unpack(code, a, pair + 5)];
    const values: Record<string, Register> = {};
    low.forEach((x, half) => {
      const [i, y] = [2 * pair + half, high[half]];
      values[`a${i}`] = x;
      if (!y) return;
      values[`a${i + 10}`] = y;
      values[`s${i}`] = code.make('adds', `${x}, ${y}`);
    });
    code.push(values);
  }
  code.release(a);
}

const block = (rows: number[], columns: number[], factors: (k: number, i: number) => string[]) =>
  columns.flatMap((i) =>
    rows.map((row): Term => ({ row, factors: factors(row, i) as [string, string] })).reverse(),
  );

/**
 * One Toeplitz split makes 280 terms of 361. With T and G the 10 by 10 matrices of t and g:
 * c[0..9] = T s - G(-10) a[10..18], and c[10..18] = T s + G a[0..9].
 */
export function product(): Routine {
  const code = new Routine('product', `[r0] = [r1] [r2] - [r3], or no [r3] if r3 is ${P}.`, 4);
  const g = (d: number): string => (d < -10 ? `2*g${d + 19}` : `g${d}`);
  code.push({ result: 'r0', minus: 'r3', return: 'lr' });
  pushVector(code, 'r1');
  pushMatrix(code, 'r2');
  for (const rows of [range(0, 5), range(5, 10)]) {
    const upperRows = rows.map((row) => row + 10).filter((row) => row < 19);
    code.note(`The part that rows ${rows.join(', ')} share with rows ${upperRows.join(', ')}`);
    startSums(code, rows, ROUNDING * P);
    const common = (k: number, i: number): string[] => [`t${k - i}`, i < 9 ? `s${i}` : 'a9'];
    const shared = accumulate(code, block(rows, range(0, 10), common));
    for (const [row, x] of shared) if (row < 9) code.emit(`mov ${accumulator(row)}, ${x}`);
    code.push(Object.fromEntries(shared));

    code.note(`Rows ${upperRows.join(', ')}`);
    const own = (k: number, i: number): string[] => [g(k - i - 10), `a${i}`];
    const upper = accumulate(code, block(upperRows, range(0, 10), own));
    reduceAndStore(code, upper, subtractIfAsked(code, upper));

    code.note(`Rows ${rows.join(', ')}`);
    const rest = (k: number, i: number): string[] => [g(k - i), `a${i}`];
    const lower = accumulate(code, block(rows, range(10, 19), rest), true);
    for (const count of [3, 2]) {
      for (const [row, saved] of code.pop(count)) {
        const x = lower.get(Number(row));
        code.emit(`subs ${x}, ${saved}, ${x}`);
        code.release(saved);
      }
    }
    reduceAndStore(code, lower, subtractIfAsked(code, lower));
  }
  code.leave();
  return code;
}

/**
 * Terms i and k - i are equal, so a row takes ten of its 19 and is doubled. An even row has a[k/2]^2
 * once, after the doubling. The sums start from half of (ROUNDING + 1) p, which is even: that takes
 * p off the range of `reduce`, and 37 * 7027^2 still fits.
 */
export function square(): Routine {
  const code = new Routine('square', '[r0] = [r1]^2.', 2);
  code.push({ result: 'r0', return: 'lr' });
  for (const pairs of [[0, 1, 2], [3, 4, 5], [6], [7], [8, 9]]) {
    const values: Record<string, Register> = {};
    for (const pair of pairs) {
      unpack(code, 'r1', pair).forEach((x, half) => {
        const i = 2 * pair + half;
        values[`t${i}`] = x;
        if (i >= 12 && i < 16) values[`t${i - 19}`] = code.make('lsls', `${x}, #1`);
      });
    }
    code.push(values);
  }
  code.release('r1');
  const t = (d: number): string => (d >= 0 || (d >= -7 && d < -3) ? `t${d}` : `2*t${d + 19}`);
  for (const rows of [range(0, 4), range(4, 9), range(9, 14), range(14, 19)]) {
    code.note(`Rows ${rows.join(', ')}`);
    startSums(code, rows, ((ROUNDING + 1) / 2) * P);
    const terms = range(0, 19)
      .reverse()
      .flatMap((i) =>
        rows
          .filter((k) => k <= 2 * i && 2 * i <= k + 19)
          .map((row): Term => {
            const other = 2 * i === row + 19 ? `t${i}` : t(row - i);
            return { row, factors: [other, `t${i}`], doubling: 2 * i === row };
          }),
      );
    const odd = rows.filter((row) => row % 2);
    reduceAndStore(code, accumulate(code, terms), code.make('ldr', `=${P}`), odd);
    if (rows.includes(4)) code.emit('b 1f', '.ltorg', '1:');
  }
  code.leave();
  return code;
}
