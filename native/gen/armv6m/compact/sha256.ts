/**
 * SHA-256's compression function for the compact build, one round in a loop. The stack holds h to a
 * and then the message schedule. A round pops h and stores the new a over the schedule's word, so
 * the eight variables slide along the stack and are never moved.
 */
import { Routine } from '../routine.ts';

/** x = (x >>> first ^ x) >>> second ^ x, all rotated right by `last`. Overwrites r3 and r4. r5 is 2. */
function emitSigma(code: Routine, x: string, [first, second, last]: readonly number[]): void {
  code.emit(`movs r3, ${x}`, `movs r4, #${first}`, 'rors r3, r4', `eors r3, ${x}`);
  code.emit(`movs r4, #${second}`, 'rors r3, r4', `eors ${x}, r3`);
  code.emit(...(last === 2 ? [`rors ${x}, r5`] : [`movs r4, #${last}`, `rors ${x}, r4`]));
}

/** Writes the 64 words of the schedule from sp up, given the block at r1. Keeps r0 and r7. */
function emitSchedule(code: Routine): void {
  code.emit('mov r2, sp', 'add r5, sp, #64', '1:', 'ldm r1!, {r3}', 'rev r3, r3');
  code.emit('stm r2!, {r3}', 'cmp r2, r5', 'bne 1b');
  code.note('r2 is 16 words behind the next word, and ends at lr');
  code.emit('mov r2, sp', 'movs r6, #7', '1:', 'ldm r2!, {r1}', 'ldr r3, [r2, #32]', 'adds r1, r3');
  code.emit('ldr r3, [r2]', 'lsrs r5, r3, #3', 'rors r3, r6', 'eors r5, r3', 'movs r4, #11');
  code.emit('rors r3, r4', 'eors r5, r3', 'adds r1, r5');
  code.emit('ldr r3, [r2, #52]', 'lsrs r5, r3, #10', 'movs r4, #17', 'rors r3, r4', 'eors r5, r3');
  code.emit('movs r4, #2', 'rors r3, r4', 'eors r5, r3', 'adds r1, r5');
  code.emit('str r1, [r2, #60]', 'cmp r2, lr', 'bne 1b');
}

/** a is in r0, e in r1 and b ^ c in r6. r7 points to the round constant. */
function emitRounds(code: Routine): void {
  code.emit('ldr r0, [sp, #28]', 'ldr r1, [sp, #12]');
  code.emit('ldr r6, [sp, #24]', 'ldr r3, [sp, #20]', 'eors r6, r3', 'movs r5, #2', '1:');
  code.emit('pop {r2}', 'ldm r7!, {r3}', 'adds r2, r3', 'ldr r3, [sp, #28]', 'adds r2, r3');
  code.emit('ldr r3, [sp]', 'ldr r4, [sp, #4]', 'eors r4, r3', 'ands r4, r1', 'eors r3, r4');
  code.emit('adds r2, r3');
  emitSigma(code, 'r1', [14, 5, 6]);
  code.emit('adds r2, r1', 'ldr r1, [sp, #12]', 'adds r1, r2', 'str r1, [sp, #12]');
  code.emit('ldr r3, [sp, #20]', 'movs r4, r6', 'movs r6, r0', 'eors r6, r3', 'ands r4, r6');
  code.emit('eors r3, r4', 'adds r2, r3');
  emitSigma(code, 'r0', [9, 11, 2]);
  code.emit('adds r0, r2', 'str r0, [sp, #28]', 'cmp sp, r12', 'bne 1b');
}

/** Follows the C calling convention. */
export function generateSha256Block(): Routine {
  const code = new Routine(
    'compact_sha256_block',
    'Compresses the aligned block at r1 into the chain at r0, with the round constants at r2.',
  );
  code.emit('push {r0, r4-r7, lr}', 'sub sp, #256', 'movs r7, r2');
  code.emit('add r2, sp, #192', 'mov lr, r2', 'adds r2, #32', 'mov r12, r2');
  emitSchedule(code);
  code.emit('movs r1, #8', '1:', 'ldm r0!, {r2}', 'push {r2}', 'subs r1, #1', 'bne 1b');
  emitRounds(code);
  code.emit('ldr r0, [sp, #32]', 'movs r1, #28', '1:', 'pop {r2}', 'ldr r3, [r0, r1]');
  code.emit('adds r2, r3', 'str r2, [r0, r1]', 'subs r1, #4', 'bpl 1b', 'pop {r0, r4-r7, pc}');
  return code;
}
