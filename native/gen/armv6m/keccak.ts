/**
 * Keccak-f[1600], one round in a loop. While it runs, a row is its five low words and then its five
 * high words, so that chi takes each half with one load. Two copies of the state lie on the stack.
 */
import { Routine, range } from './routine.ts';

const FIVE = range(0, 5);
/** The frame: the state after rho and pi, the state, the column parities, the caller's pointer. */
const [MOVED, STATE, PARITY, POINTER, FRAME] = [0, 200, 400, 440, 444];

const wordAt = (base: number, x: number, y: number, half: number): string =>
  `[sp, #${base + 40 * y + 20 * half + 4 * (x % 5)}]`;

/** The rotation of lane x + 5 y, by FIPS 202's algorithm 2. */
function rotations(): number[] {
  const by = new Array<number>(25).fill(0);
  let [x, y] = [1, 0];
  for (const t of range(0, 24)) {
    by[x + 5 * y] = (((t + 1) * (t + 2)) / 2) % 64;
    [x, y] = [y, (2 * x + 3 * y) % 5];
  }
  return by;
}

/** Moves the state between the caller's lanes and the frame. */
function transfer(code: Routine, inward: boolean): void {
  code.emit(`ldr r0, [sp, #${POINTER}]`, `add r1, sp, #${STATE}`, 'movs r4, #5', '1:');
  for (const x of FIVE) {
    const halves = [0, 1].map(
      (h) => `${inward ? 'str' : 'ldr'} r${2 + h}, [r1, #${20 * h + 4 * x}]`,
    );
    code.emit(...(inward ? ['ldm r0!, {r2, r3}', ...halves] : [...halves, 'stm r0!, {r2, r3}']));
  }
  code.emit('adds r1, #40', 'subs r4, #1', 'bne 1b');
}

function parities(code: Routine): void {
  for (const half of [0, 1]) {
    code.emit(`add r7, sp, #${STATE + 20 * half}`, 'ldm r7!, {r0-r4}');
    for (const y of range(1, 5)) {
      code.emit('adds r7, #20', 'ldm r7!, {r5, r6}', 'eors r0, r5', 'eors r1, r6');
      code.emit('ldm r7!, {r5, r6}', 'eors r2, r5', 'eors r3, r6', 'ldm r7!, {r5}', 'eors r4, r5');
      if (y === 4) code.emit('adds r7, #20', 'stm r7!, {r0-r4}');
    }
  }
}

function thetaRhoPi(code: Routine): void {
  const rotation = rotations();
  code.emit('movs r7, #0');
  for (const x of FIVE) {
    for (const h of [0, 1]) {
      code.emit(
        `ldr r${h}, ${wordAt(PARITY, x + 1, 0, h)}`,
        `ldr r${2 + h}, ${wordAt(PARITY, x + 4, 0, h)}`,
      );
    }
    code.emit('adds r0, r0', 'adcs r1, r1', 'adcs r0, r7', 'eors r0, r2', 'eors r1, r3');
    for (const y of FIVE) {
      const by = rotation[x + 5 * y] as number;
      const shift = by % 32;
      for (const h of [0, 1])
        code.emit(`ldr r${2 + h}, ${wordAt(STATE, x, y, h)}`, `eors r${2 + h}, r${h}`);
      if (shift === 1) {
        code.emit('adds r2, r2', 'adcs r3, r3', 'adcs r2, r7');
      } else if (shift) {
        code.emit(`lsrs r4, r2, #${32 - shift}`, `lsrs r5, r3, #${32 - shift}`);
        code.emit(`lsls r2, #${shift}`, `lsls r3, #${shift}`, 'orrs r2, r5', 'orrs r3, r4');
      }
      for (const h of [0, 1]) {
        code.emit(`str r${2 + h}, ${wordAt(MOVED, y, (2 * x + 3 * y) % 5, by < 32 ? h : 1 - h)}`);
      }
    }
  }
}

/** Pops the moved state. Word i gains b[i + 2] & ~b[i + 1], from the words as they were. */
function chi(code: Routine): void {
  const gain = (to: string, i: number): void =>
    code.emit(`movs ${to}, r${(i + 2) % 5}`, `bics ${to}, r${(i + 1) % 5}`);
  code.emit(`add r7, sp, #${STATE}`);
  for (const _ of range(0, 10)) {
    code.emit('pop {r0-r4}');
    // In this order, a word that is read after its change differs only in bits that do not count.
    gain('r6', 0);
    for (const i of [2, 4, 1, 3]) {
      gain('r5', i);
      code.emit(`eors r${i}, r5`);
    }
    code.emit('eors r0, r6', 'stm r7!, {r0-r4}');
  }
  code.emit(`sub sp, #${STATE}`);
}

/** Follows the C calling convention. */
export function keccak(): Routine {
  const code = new Routine(
    'keccak',
    'Permutes the state at r0, with the 24 round constants at r1.',
  );
  code.emit('push {r4-r7, lr}', `sub sp, #${FRAME}`, `str r0, [sp, #${POINTER}]`);
  code.emit('mov r12, r1', 'adds r1, #192', 'mov lr, r1');
  transfer(code, true);
  code.emit('2:');
  parities(code);
  thetaRhoPi(code);
  chi(code);
  code.emit('mov r0, r12', 'ldm r0!, {r1, r2}', 'mov r12, r0');
  for (const h of [0, 1]) {
    const first = wordAt(STATE, 0, 0, h);
    code.emit(`ldr r3, ${first}`, `eors r3, r${1 + h}`, `str r3, ${first}`);
  }
  code.emit('cmp r0, lr', 'beq 3f', 'b 2b', '3:');
  transfer(code, false);
  code.emit(`add sp, #${FRAME}`, 'pop {r4-r7, pc}');
  return code;
}
