/** Operations that treat the coefficients one by one. A word holds two of them. */
import { P } from './products.ts';
import { Routine, range, SUMS } from './routine.ts';

const FIVE_TIMES = range(0, 5);

/** Flipping bit 15 biases a low half by 2^15, and then no carry crosses into the high half. */
export function sum(name: 'add' | 'sub'): Routine {
  const [apply, unbias] = name === 'add' ? ['adds', 'subs'] : ['subs', 'adds'];
  const code = new Routine(name, `[r0] = [r1] ${name === 'add' ? '+' : '-'} [r2].`);
  const word = (a: string, b: string): void => {
    code.emit(`eors ${a}, r3`, `eors ${b}, r3`, `${apply} ${a}, ${b}`);
    code.emit(`${unbias} ${a}, r3`, `eors ${a}, r3`);
  };
  code.emit('ldr r3, =0x8000');
  for (const _ of FIVE_TIMES) {
    code.emit('ldm r1!, {r4, r5}', 'ldm r2!, {r6, r7}');
    word('r4', 'r6');
    word('r5', 'r7');
    code.emit('stm r0!, {r4, r5}');
  }
  code.emit('bx lr');
  return code;
}

/** Negates whole words, then returns any borrow that bit 16 shows. */
export function negateIf(): Routine {
  const code = new Routine('negate_if', '[r0] = -[r1] if r2 is all ones, or [r1] if it is 0.');
  code.emit('movs r3, #1', 'orrs r2, r3', 'lsls r3, #16');
  for (const _ of FIVE_TIMES) {
    code.emit('ldm r1!, {r4, r5}');
    for (const x of ['r4', 'r5']) {
      code.emit(`movs r6, ${x}`, 'muls r6, r2', `eors ${x}, r6`, `ands ${x}, r3`, `adds ${x}, r6`);
    }
    code.emit('stm r0!, {r4, r5}');
  }
  code.emit('bx lr');
  return code;
}

/** `scale` of params.h, on each coefficient. */
export function scale(name: 'scale' | 'scale_each'): Routine {
  const each = name === 'scale_each';
  const factor = each ? 'r2 points to twice each FRACTION(k)' : 'r2 is twice FRACTION(k)';
  const code = new Routine(name, `[r0] = k [r1], where ${factor}.`);
  code.emit(`ldr r3, =${P}`, 'ldr r4, =0x8000', ...(each ? ['mov r12, r4'] : []));
  for (const pair of range(0, 10)) {
    const word = !each && pair % 2 ? 'r6' : 'r5';
    const halves = pair < 9 ? ['r7', word] : ['r7'];
    if (each) code.emit('ldm r1!, {r5}', `ldm r2!, {${pair < 9 ? 'r4, r6' : 'r4'}}`);
    else if (pair % 2 === 0) code.emit('ldm r1!, {r5, r6}');
    code.emit(`sxth r7, ${word}`, ...(pair < 9 ? [`asrs ${word}, #16`] : []));
    halves.forEach((x, i) => {
      code.emit(`muls ${x}, ${each ? ['r4', 'r6'][i] : 'r2'}`, `asrs ${x}, #16`, `muls ${x}, r3`);
      code.emit(each ? `add ${x}, r12` : `adds ${x}, r4`);
    });
    if (pair < 9) code.emit(`str ${word}, [r0, #${4 * pair}]`);
    code.emit('lsrs r7, #16', `${pair < 9 ? 'strh' : 'str'} r7, [r0, #${4 * pair}]`);
  }
  code.emit('bx lr');
  return code;
}

export function copy(): Routine {
  const code = new Routine('copy', '[r0] = [r1].');
  for (const _ of range(0, 2)) code.emit('ldm r1!, {r2-r6}', 'stm r0!, {r2-r6}');
  code.emit('bx lr');
  return code;
}

export function take(): Routine {
  const code = new Routine('take', '[r0] = [r1] if r2 is all ones. r2 may also be 0.');
  code.emit('movs r3, r0');
  for (const _ of FIVE_TIMES) {
    code.emit('ldm r3!, {r4, r5}', 'ldm r1!, {r6, r7}');
    for (const i of [4, 5]) {
      code.emit(`eors r${i + 2}, r${i}`, `ands r${i + 2}, r2`, `eors r${i}, r${i + 2}`);
    }
    code.emit('stm r0!, {r4, r5}');
  }
  code.emit('bx lr');
  return code;
}

/** Four passes over the table, each for five words of every entry. */
export function lookUp(): Routine {
  const code = new Routine(
    'look_up',
    'Copies to r0 entry r2 of the 80-byte entries from r1 up to r3, a multiple of 4, reading all.',
  );
  code.emit('push {r0, r1, r2, r3, lr}', '1:', 'movs r3, #0');
  for (const sum of SUMS) code.emit(`mov ${sum}, r3`);
  code.emit('2:');
  for (const _ of range(0, 4)) {
    code.emit('subs r2, #1', 'sbcs r0, r0', 'ldm r1!, {r3-r7}', 'adds r1, #60');
    for (const i of FIVE_TIMES) code.emit(`ands r${3 + i}, r0`, `add ${SUMS[i]}, r${3 + i}`);
  }
  code.emit('ldr r0, [sp, #12]', 'cmp r1, r0', 'blo 2b');
  for (const i of FIVE_TIMES) code.emit(`mov r${3 + i}, ${SUMS[i]}`);
  code.note('The last pass ends 60 bytes past the end');
  code.emit('subs r2, r1, r0', 'pop {r0}', 'stm r0!, {r3-r7}', 'movs r3, r2');
  code.emit('pop {r1, r2}', 'adds r1, #20', 'push {r0, r1, r2}');
  code.emit('cmp r3, #60', 'bne 1b', 'add sp, #16', 'pop {pc}');
  return code;
}
