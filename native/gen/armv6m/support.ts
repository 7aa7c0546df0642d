/** What the compiler would otherwise take from libgcc and libc. */
import { Routine } from './routine.ts';

/** Follows the C calling convention. */
export function wideProduct(): Routine {
  const code = new Routine('wide_product', 'r1:r0 = r0 r1, from four 16-bit products.');
  code.emit('uxth r2, r0', 'lsrs r0, #16', 'lsrs r3, r1, #16', 'uxth r1, r1', 'mov r12, r4');
  code.emit('movs r4, r2', 'muls r4, r1', 'muls r2, r3', 'muls r1, r0', 'muls r3, r0');
  code.emit('lsls r0, r2, #16', 'lsrs r2, #16', 'adds r4, r0', 'adcs r3, r2');
  code.emit('lsls r0, r1, #16', 'lsrs r1, #16', 'adds r0, r4', 'adcs r1, r3');
  code.emit('mov r4, r12', 'bx lr');
  return code;
}

/** Follows the C calling convention, and has no frame of its own to leave unwiped. */
export function wipeStack(): Routine {
  const code = new Routine(
    'wipe_stack',
    'Zeroes r0 bytes below sp, a multiple of 16, and the registers that a callee may leave dirty.',
  );
  code.emit('mov r12, sp', 'mov r1, sp', 'subs r0, r1, r0');
  code.emit('movs r1, #0', 'movs r2, #0', 'movs r3, #0');
  code.emit('1:', 'push {r1, r2}', 'push {r1, r2}', 'cmp sp, r0', 'bhi 1b');
  code.emit('mov sp, r12', 'bx lr');
  return code;
}
