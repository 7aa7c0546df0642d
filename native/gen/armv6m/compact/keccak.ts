/** Keccak-f[1600] for the compact build: each step of FIPS 202 is a loop over the caller's state. */
import { Routine, range } from '../routine.ts';

/** The byte offset of each lane that rho and pi visit after lane 1, by FIPS 202's algorithm 2. */
function getLaneOffsets(): number[] {
  let [x, y] = [1, 0];
  return range(0, 24).map(() => {
    [x, y] = [y, (2 * x + 3 * y) % 5];
    return 8 * (x + 5 * y);
  });
}

/**
 * Each round constant in one byte, by FIPS 202's algorithm 5. Bits 0, 1, 3 and 7 of the constant
 * keep their positions, and bits 15, 31 and 63 move to positions 2, 4 and 6.
 */
function getPackedConstants(): number[] {
  let lfsr = 1;
  return range(0, 24).map(() => {
    let packed = 0;
    for (const position of [0, 1, 3, 7, 2, 4, 6]) {
      packed |= (lfsr & 1) << position;
      lfsr = (lfsr << 1) ^ (lfsr & 0x80 ? 0x171 : 0);
    }
    return packed;
  });
}

/** The column parities are stored twice in a row at sp, so that no index wraps. */
function emitTheta(code: Routine): void {
  code.emit('movs r2, #36', '2:', 'movs r3, #0', 'adds r4, r0, r2', 'movs r5, #160');
  code.emit('3:', 'ldr r6, [r4, r5]', 'eors r3, r6', 'subs r5, #40', 'bpl 3b');
  code.emit('push {r3}', 'str r3, [sp, #40]', 'subs r2, #4', 'bpl 2b');
  code.emit('movs r4, r0', '2:', 'ldr r5, [sp, #8]', 'ldr r6, [sp, #12]');
  code.emit('lsrs r3, r6, #31', 'adds r5, r5', 'adcs r6, r6', 'orrs r5, r3');
  code.emit('ldr r3, [sp, #32]', 'eors r5, r3', 'ldr r3, [sp, #36]', 'eors r6, r3');
  code.emit('3:', 'ldr r2, [r4]', 'ldr r3, [r4, #4]', 'eors r2, r5', 'eors r3, r6');
  code.emit('stm r4!, {r2, r3}', 'adds r4, #32', 'cmp r4, r12', 'blo 3b');
  code.emit('add sp, #8', 'subs r4, #192', 'subs r2, r4, r0', 'cmp r2, #40', 'bne 2b');
}

/** r3:r2 is the lane in transit, r1 counts the steps, and r7 is the rotation. */
function emitRhoPi(code: Routine): void {
  code.emit('ldr r2, [r0, #8]', 'ldr r3, [r0, #12]', 'movs r1, #0', 'movs r7, #0');
  code.emit('2:', 'adds r7, r1', 'adds r7, #1', 'lsls r4, r7, #27', 'bcc 3f');
  code.emit('eors r2, r3', 'eors r3, r2', 'eors r2, r3', '3:', 'lsrs r4, #27');
  code.emit('movs r6, r2', 'movs r5, r3', 'lsls r2, r4', 'lsls r3, r4', 'subs r4, #32');
  code.emit('negs r4, r4', 'lsrs r5, r4', 'lsrs r6, r4', 'orrs r5, r2', 'orrs r6, r3');
  code.emit('adr r4, 8f', 'ldrb r4, [r4, r1]', 'adds r4, r0', 'ldr r2, [r4]', 'ldr r3, [r4, #4]');
  code.emit('stm r4!, {r5, r6}', 'adds r1, #1', 'cmp r1, #24', 'bne 2b');
}

/** One half of a row at a time, in the order of ../keccak.ts. */
function emitChi(code: Routine): void {
  const emitTerm = (to: string, i: number): void =>
    code.emit(`movs ${to}, r${1 + ((i + 2) % 5)}`, `bics ${to}, r${1 + ((i + 1) % 5)}`);
  code.emit('2:', ...range(0, 5).map((x) => `ldr r${1 + x}, [r0, #${8 * x}]`));
  emitTerm('r7', 0);
  for (const x of [2, 4, 1, 3]) {
    emitTerm('r6', x);
    code.emit(`eors r${1 + x}, r6`, `str r${1 + x}, [r0, #${8 * x}]`);
  }
  code.emit('eors r1, r7', 'stm r0!, {r1}');
  code.note('Bit 2 of the distance to the end of the state is set before a high half');
  code.emit('mov r1, r12', 'subs r1, r0', 'lsls r1, #30', 'bcs 2b');
  code.emit('adds r0, #32', 'cmp r0, r12', 'bne 2b', 'subs r0, #200');
}

/** lr points to the packed constant of this round. The pointer is also left in r1. */
function emitIota(code: Routine): void {
  code.emit('mov r1, lr', 'ldrb r2, [r1]', 'movs r3, #0x8b', 'ands r3, r2');
  code.emit('lsrs r4, r2, #2', 'lsls r4, #31', 'lsrs r4, #16', 'orrs r3, r4');
  code.emit('lsrs r2, #4', 'lsls r4, r2, #31', 'orrs r3, r4', 'lsrs r2, #2', 'lsls r2, #31');
  code.emit('ldr r4, [r0]', 'ldr r5, [r0, #4]', 'eors r4, r3', 'eors r5, r2');
  code.emit('str r4, [r0]', 'str r5, [r0, #4]');
}

/** Follows the C calling convention. */
export function generateKeccak(): Routine {
  const code = new Routine('compact_keccak', 'Permutes the state at r0.');
  code.emit('push {r4-r7, lr}', 'sub sp, #40', 'movs r1, #200', 'adds r1, r0', 'mov r12, r1');
  code.emit('adr r1, 7f', '1:', 'mov lr, r1');
  emitTheta(code);
  emitRhoPi(code);
  emitChi(code);
  emitIota(code);
  code.emit('adds r1, #1', 'adr r2, 8f', 'cmp r1, r2', 'bne 1b', 'add sp, #40', 'pop {r4-r7, pc}');
  code.emit('.balign 4', '7:', `.byte ${getPackedConstants().join(', ')}`);
  code.emit('8:', `.byte ${getLaneOffsets().join(', ')}`);
  return code;
}
