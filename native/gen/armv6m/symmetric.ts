/** SHA-256, ChaCha20 and Poly1305 for ARMv6-M. Each follows the C calling convention. */
import { Routine, range } from './routine.ts';

/** The high registers that a routine may hold values in. A move takes one cycle, and a load two. */
const HIGH = ['r8', 'r9', 'r10', 'r11', 'r12', 'lr'];
const high = (i: number): string => HIGH[i] as string;

function enter(code: Routine): void {
  code.emit('push {r4, r5, r6, r7, lr}');
  code.emit(...range(0, 4).map((i) => `mov r${4 + i}, r${8 + i}`), 'push {r4, r5, r6, r7}');
}

function leave(code: Routine, frame: number): void {
  code.emit(`add sp, #${frame}`, 'pop {r4, r5, r6, r7}');
  code.emit(...range(0, 4).map((i) => `mov r${8 + i}, r${4 + i}`), 'pop {r4, r5, r6, r7, pc}');
}

/** A conditional branch reaches 256 bytes. */
const repeatUnlessEqual = (code: Routine, label: number): void =>
  code.emit('beq 9f', `b ${label}b`, '9:');

/** Writes the 64 words of the schedule from sp up. r1 is the block, and only lr is left alone. */
function schedule(code: Routine): void {
  code.emit('mov r0, sp');
  for (const _ of range(0, 4)) {
    code.emit('ldm r1!, {r4, r5, r6, r7}', ...range(4, 8).map((i) => `rev r${i}, r${i}`));
    code.emit('stm r0!, {r4, r5, r6, r7}');
  }
  code.note('r0 is 15 words behind the next, and r1 holds the word before that');
  code.emit('add r1, sp, #196', 'mov r12, r1', 'mov r0, sp', 'ldm r0!, {r1}');
  code.emit('movs r5, #11', 'movs r6, #7', 'movs r7, #2', '1:');
  let [sum, next] = ['r1', 'r2'];
  for (const _ of range(0, 4)) {
    code.emit('ldr r3, [r0, #32]', `adds ${sum}, r3`);
    code.emit('ldr r3, [r0, #52]', 'movs r4, r3', 'rors r4, r7', 'eors r4, r3');
    code.emit(`movs ${next}, #17`, `rors r4, ${next}`, 'lsrs r3, #10', 'eors r3, r4');
    code.emit(`adds ${sum}, r3`, `ldm r0!, {${next}}`);
    code.emit(`movs r4, ${next}`, 'rors r4, r5', `eors r4, ${next}`, 'rors r4, r6');
    code.emit(`lsrs r3, ${next}, #3`, 'eors r3, r4', `adds ${sum}, r3`, `str ${sum}, [r0, #56]`);
    [sum, next] = [next, sum];
  }
  code.emit('cmp r0, r12', 'bne 1b');
}

export function sha256Block(): Routine {
  const code = new Routine(
    'sha256_block',
    'Takes the aligned block at r1 into the chain at r0, with the round constants at r2.',
  );
  enter(code);
  code.emit('mov lr, r2', 'push {r0}', 'sub sp, #256');
  schedule(code);

  // a is in r0 and e in r1. The three words after each take turns in three high registers. r6 holds
  // b ^ c, and r7 walks the constants. The schedule is popped.
  const role = (round: number, chain: number, i: number): string =>
    high(3 * chain + ((i + 2 * round) % 3));
  const FIRST = 2;
  code.emit('mov r7, lr', 'ldr r5, [sp, #256]');
  for (const chain of [0, 1]) {
    code.emit(`ldm r5!, {r${chain}, r2, r3, r4}`);
    code.emit(...range(0, 3).map((i) => `mov ${role(FIRST, chain, i)}, r${2 + i}`));
    if (!chain) code.emit('movs r6, r2', 'eors r6, r3');
  }
  code.emit('b 2f', '1:');
  const sigma = (x: string, spare: string, turns: number[]): void => {
    const [first, second, last] = turns;
    code.emit(`movs r3, ${x}`, `movs ${spare}, #${first}`, `rors r3, ${spare}`, `eors r3, ${x}`);
    code.emit(`movs ${spare}, #${second}`, `rors r3, ${spare}`, `eors ${x}, r3`);
    code.emit(`movs ${spare}, #${last}`, `rors ${x}, ${spare}`);
  };
  let [pair, nextPair] = ['r6', 'r5'];
  for (const round of range(0, 6)) {
    if (round === FIRST) code.emit('2:');
    const [b, , d, f, g, h] = [0, 1].flatMap((n) => range(0, 3).map((i) => role(round, n, i)));
    code.emit('ldm r7!, {r2}', 'pop {r3}', 'adds r2, r3', `add r2, ${h}`, `mov ${h}, r1`);
    code.emit(`mov r3, ${f}`, `mov r4, ${g}`, 'eors r3, r4', 'ands r3, r1', 'eors r3, r4');
    code.emit('adds r2, r3');
    sigma('r1', 'r4', [14, 5, 6]);
    code.emit('adds r2, r1', `mov r1, ${d}`, 'adds r1, r2', `mov ${d}, r0`);
    code.emit(`mov ${nextPair}, ${b}`, `eors ${nextPair}, r0`, `ands ${pair}, ${nextPair}`);
    code.emit(`mov r3, ${b}`, `eors ${pair}, r3`, `adds r2, ${pair}`);
    sigma('r0', 'r4', [9, 11, 2]);
    code.emit('adds r0, r2');
    [pair, nextPair] = [nextPair, pair];
  }
  code.note('Of the constants that end a turn of this loop, only the last has this low byte');
  code.emit('subs r2, r7, #4', 'ldrb r2, [r2]', 'cmp r2, #0xf2');
  repeatUnlessEqual(code, 1);

  code.emit('ldr r7, [sp]');
  for (const chain of [0, 1]) {
    code.emit('movs r6, r7', 'ldm r6!, {r2, r3, r4, r5}', `adds r2, r${chain}`);
    code.emit(...range(0, 3).map((i) => `add r${3 + i}, ${role(0, chain, i)}`));
    code.emit('stm r7!, {r2, r3, r4, r5}');
  }
  leave(code, 4);
  return code;
}

export function chacha20Block(): Routine {
  const code = new Routine('chacha20_block', 'Writes the block of the input at r1 to r0.');
  // A quarter round has its words in r0 to r3, and its rotations in r4 to r7. The last of the
  // columns and the first of the diagonals share word 3, and the next two such share word 0.
  const inHigh = [4, 5, 6, 7, 8, 9];
  const get = (to: string, word: number): string =>
    inHigh.includes(word)
      ? `mov ${to}, ${high(inHigh.indexOf(word))}`
      : `ldr ${to}, [sp, #${4 * word}]`;
  const put = (from: string, word: number): string =>
    inHigh.includes(word)
      ? `mov ${high(inHigh.indexOf(word))}, ${from}`
      : `str ${from}, [sp, #${4 * word}]`;
  const quarters = [0, 1].flatMap((slant) =>
    range(0, 4).map((n) => range(0, 4).map((i) => 4 * i + (((slant ? 3 - n : n) + slant * i) % 4))),
  );

  enter(code);
  code.emit('movs r2, #10', 'push {r0, r1, r2}', 'sub sp, #64');
  for (const first of [0, 4, 8, 12]) {
    code.emit('ldm r1!, {r4, r5, r6, r7}');
    code.emit(...range(0, 4).map((i) => (first + i ? put(`r${4 + i}`, first + i) : 'movs r0, r4')));
  }
  code.emit(...[16, 12, 8, 7].map((bits, i) => `movs r${4 + i}, #${32 - bits}`), '1:');
  for (const [n, words] of quarters.entries()) {
    const unshared = (other: number): [string, number][] =>
      words.flatMap((word, i) => (quarters.at(other % 8)?.[i] === word ? [] : [[`r${i}`, word]]));
    code.emit(...unshared(n - 1).map(([register, word]) => get(register, word)));
    for (const turn of [4, 6]) {
      code.emit('adds r0, r1', 'eors r3, r0', `rors r3, r${turn}`);
      code.emit('adds r2, r3', 'eors r1, r2', `rors r1, r${turn + 1}`);
    }
    code.emit(...unshared(n + 1).map(([register, word]) => put(register, word)));
  }
  code.emit('ldr r1, [sp, #72]', 'subs r1, #1', 'str r1, [sp, #72]');
  repeatUnlessEqual(code, 1);
  code.emit('ldr r2, [sp, #64]', 'ldr r1, [sp, #68]');
  for (const first of [0, 4, 8, 12]) {
    code.emit('ldm r1!, {r4, r5, r6, r7}');
    for (const i of range(0, 4)) {
      const word = first + i;
      if (inHigh.includes(word)) code.emit(`add r${4 + i}, ${high(inHigh.indexOf(word))}`);
      else code.emit(...(word ? [get('r0', word)] : []), `adds r${4 + i}, r0`);
    }
    code.emit('stm r2!, {r4, r5, r6, r7}');
  }
  leave(code, 76);
  return code;
}

/** symmetric/poly1305_narrow.h has the same in C, with its bounds. */
export function poly1305Block(): Routine {
  const code = new Routine('poly1305_block', 'Takes the aligned block at r1 into the state at r0.');
  enter(code);
  code.emit('sub sp, #40', 'movs r7, r0', 'ldm r1!, {r3, r4, r5, r6}');
  code.note('Adds the block, and carries. r2 is the running sum');
  for (const i of range(0, 10)) {
    const [at, shift] = [(13 * i) >> 5, (13 * i) & 31];
    const word = `r${3 + at}`;
    code.emit(...(i ? [`ldr r0, [r7, #${4 * i}]`, 'adds r2, r0'] : ['ldr r2, [r7]']));
    if (shift <= 19) code.emit(`lsls r0, ${word}, #${19 - shift}`, 'lsrs r0, #19');
    else code.emit(`lsrs r0, ${word}, #${shift}`);
    code.emit('adds r2, r0');
    if (i === 9) code.emit('movs r0, #1', 'lsls r0, #11', 'adds r2, r0');
    else if (shift > 19)
      code.emit(`lsls r0, r${4 + at}, #${51 - shift}`, 'lsrs r0, #19', 'adds r2, r0');
    code.emit('lsls r0, r2, #19', 'lsrs r0, #19', `str r0, [sp, #${4 * i}]`, 'lsrs r2, #13');
  }
  code.emit('lsls r5, r2, #2', 'adds r5, r2', 'pop {r0, r1, r2, r3, r4}', 'adds r0, r5');
  code.emit('lsrs r5, r0, #13', 'adds r1, r5', 'lsls r0, #19', 'lsrs r0, #19');
  code.emit('push {r0, r1, r2, r3, r4}');

  // Five limbs in r0 to r4 meet five columns in the high registers, so that one load of a factor
  // serves a whole diagonal.
  const FACTORS = 40;
  code.emit('mov lr, r7', '1:');
  for (const limbs of [0, 5]) {
    code.emit(`add r5, sp, #${4 * limbs}`, 'ldm r5!, {r0, r1, r2, r3, r4}');
    const begun = new Set(limbs ? range(0, 5) : []);
    for (const diagonal of range(-4, 5)) {
      code.emit(`ldr r5, [r7, #${FACTORS + 4 * (9 - limbs + diagonal)}]`);
      const terms = range(0, 5).filter((i) => i + diagonal >= 0 && i + diagonal < 5);
      for (const i of terms) {
        const product = i === terms.at(-1) ? 'r5' : 'r6';
        code.emit(...(product === 'r6' ? ['movs r6, r5'] : []), `muls ${product}, r${i}`);
        code.emit(`${begun.has(i + diagonal) ? 'add' : 'mov'} ${high(i + diagonal)}, ${product}`);
        begun.add(i + diagonal);
      }
    }
  }
  code.emit(...range(0, 5).map((k) => `mov r${k}, ${high(k)}`), 'cmp r7, lr');
  code.emit('stm r7!, {r0, r1, r2, r3, r4}', 'bne 2f', 'b 1b', '2:');
  leave(code, 40);
  return code;
}
