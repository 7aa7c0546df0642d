/** The short loops of the compact build. Each follows the C calling convention. */
import { P, P_INVERSE, R } from '../products.ts';
import { Routine } from '../routine.ts';

/**
 * `scale` of params.h on register `x`, by the doubled fraction in `factor`. The result is in the top
 * half of `x`. r4 is p, and r5 is 2^15.
 */
function emitScaling(code: Routine, x: string, factor: string): void {
  code.emit(`muls ${x}, ${factor}`, `asrs ${x}, #16`, `muls ${x}, r4`, `adds ${x}, r5`);
}

/** As `sum` of ../linear.ts, in a loop. */
export function generateSum(name: 'add' | 'sub'): Routine {
  const [apply, undo] = name === 'add' ? ['adds', 'subs'] : ['subs', 'adds'];
  const code = new Routine(`compact_${name}`, `[r0] = [r1] ${name === 'add' ? '+' : '-'} [r2].`);
  code.emit('push {r4-r7, lr}', 'movs r3, #40', 'adds r3, r0', 'mov r12, r3');
  code.emit('movs r3, #128', 'lsls r3, #8', '1:', 'ldm r1!, {r4, r5}', 'ldm r2!, {r6, r7}');
  for (const [a, b] of [
    ['r4', 'r6'],
    ['r5', 'r7'],
  ]) {
    code.emit(`eors ${a}, r3`, `eors ${b}, r3`, `${apply} ${a}, ${b}`);
    code.emit(`${undo} ${a}, r3`, `eors ${a}, r3`);
  }
  code.emit('stm r0!, {r4, r5}', 'cmp r0, r12', 'bne 1b', 'pop {r4-r7, pc}');
  return code;
}

/**
 * Multiplies coefficient i by k, or for `scale_each` by k^i. There r7 is R k^i, reduced, so that
 * r7 / p mod 2^32 is twice FRACTION(k^i), to within 1.
 */
export function generateScale(name: 'scale' | 'scale_each'): Routine {
  const isGeometric = name === 'scale_each';
  const code = new Routine(
    `compact_${name}`,
    `[r0][i] = ${isGeometric ? 'k^i' : 'k'} [r1][i], where r2 is twice FRACTION(k).`,
  );
  code.emit('push {r4-r7, lr}', `ldr r4, =${P}`, 'movs r5, #128', 'lsls r5, #8');
  if (isGeometric) {
    code.emit(`ldr r7, =${R}`, 'movs r6, #0', '1:', 'ldrsh r3, [r1, r6]', 'muls r3, r7');
    code.emit('mov r12, r2', `ldr r2, =${P_INVERSE}`);
    emitScaling(code, 'r3', 'r2');
    code.emit('mov r2, r12', 'lsrs r3, #16', 'strh r3, [r0, r6]');
    emitScaling(code, 'r7', 'r2');
    code.emit('asrs r7, #16', 'adds r6, #2', 'cmp r6, #40', 'bne 1b');
  } else {
    code.emit('movs r6, #36', '1:', 'ldr r3, [r1, r6]', 'asrs r7, r3, #16', 'sxth r3, r3');
    emitScaling(code, 'r7', 'r2');
    emitScaling(code, 'r3', 'r2');
    code.emit('str r7, [r0, r6]', 'lsrs r3, #16', 'strh r3, [r0, r6]', 'subs r6, #4', 'bpl 1b');
  }
  code.emit('pop {r4-r7, pc}');
  return code;
}

function generateByteLoop(name: string, purpose: string, body: string[]): Routine {
  const code = new Routine(`compact_${name}`, purpose);
  code.emit('b 2f', '1:', ...body, '2:', 'subs r2, #1', 'bcs 1b', 'bx lr');
  return code;
}

export const generateMemcpy = (): Routine =>
  generateByteLoop('memcpy', 'Copies r2 bytes from r1 to r0.', [
    'ldrb r3, [r1, r2]',
    'strb r3, [r0, r2]',
  ]);

export const generateMemset = (): Routine =>
  generateByteLoop('memset', 'Sets r2 bytes at r0 to r1.', ['strb r1, [r0, r2]']);
