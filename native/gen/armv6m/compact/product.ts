/**
 * The field product of the compact build: c[k] = sum of a[i] t[k - i], as in ../products.ts, but
 * with a loop over pairs of rows. Rows k and k + 1 share each load, and each `muls` overwrites a
 * factor at its last use. Sums wrap modulo 2^32, so only their final values need to be in range.
 */
import { P, P_INVERSE, R, ROUNDING } from '../products.ts';
import { type Register, Routine } from '../routine.ts';

/** Offsets in the frame: t[19] down to t[-19], then a[0] to a[19], then the saved r0 and r3. */
const T_ZERO_OFFSET = 4 * 19;
const A_OFFSET = 4 * 40;
const FRAME_BYTES = 4 * 60;

/** r6 points into a and r7 into t. The sums of the even and the odd row are in r12 and lr. */
const FACTOR_REGISTERS: readonly Register[] = ['r0', 'r1', 'r2', 'r3', 'r4', 'r5'];

/** Widens the operands at r1 and r2 into the frame. */
function emitUnpacking(code: Routine): void {
  code.emit('sub sp, #160', 'add r6, sp, #80', 'movs r7, #10', '1:');
  code.emit('ldm r1!, {r4}', 'sxth r3, r4', 'asrs r4, #16', 'stm r6!, {r3, r4}');
  code.emit('ldm r2!, {r3}', 'sxth r4, r3', 'asrs r3, #16', 'push {r3, r4}');
  code.emit('lsls r3, #1', 'lsls r4, #1', 'str r3, [sp, #76]', 'str r4, [sp, #80]');
  code.emit('subs r7, #1', 'bne 1b');
  code.note('The doubled padding has overwritten t[0], which is half of t[-19]');
  code.emit(`ldr r3, [sp, #${2 * T_ZERO_OFFSET}]`, 'asrs r3, #1');
  code.emit(`str r3, [sp, #${T_ZERO_OFFSET}]`);
}

/**
 * Sums `columnCount` terms of both rows. It reads `columnCount` words at r6, and one more than that
 * at r7. Returns the register that holds the last word of t.
 */
function emitColumns(code: Routine, columnCount: number): Register {
  const a = { pointer: 'r6', unreadCount: columnCount, loaded: [] as Register[] };
  const t = { pointer: 'r7', unreadCount: columnCount + 1, loaded: [] as Register[] };
  function loadFactors(stream: typeof a, minCount: number): void {
    if (stream.loaded.length >= minCount) return;
    const registers = FACTOR_REGISTERS.filter(
      (register) => ![...a.loaded, ...t.loaded].includes(register),
    ).slice(0, Math.min(stream.unreadCount, stream.loaded.length || stream === a ? 3 : 4));
    code.emit(`ldm ${stream.pointer}!, {${registers.join(', ')}}`);
    stream.loaded.push(...registers);
    stream.unreadCount -= registers.length;
  }
  for (let column = 0; column < columnCount; column++) {
    loadFactors(t, 2);
    loadFactors(a, 1);
    const [coefficient, previous] = [a.loaded.shift(), t.loaded.shift()];
    const accumulate = column ? 'add' : 'mov';
    code.emit(`muls ${previous}, ${coefficient}`, `${accumulate} lr, ${previous}`);
    code.emit(`muls ${coefficient}, ${t.loaded[0]}`, `${accumulate} r12, ${coefficient}`);
  }
  return t.loaded[0] as Register;
}

/** Pushes the 20 sums of a product. Row 19 is padding. */
function emitProductRows(code: Routine): void {
  code.emit(`add r6, sp, #${A_OFFSET}`, `add r7, sp, #${T_ZERO_OFFSET - 4}`, '1:');
  emitColumns(code, 19);
  code.emit('mov r0, r12', 'mov r1, lr', 'push {r0, r1}', 'subs r6, #76', 'subs r7, #88');
  code.emit(`add r0, sp, #${A_OFFSET + 80}`, 'cmp r0, r6', 'bne 1b');
}

/**
 * Pushes the 20 sums of a square. Rows 2m and 2m + 1 have the terms of a[m + 1] to a[m + 9] twice,
 * and a[m]^2 or a[m + 10] t[m - 9] once.
 */
function emitSquareRows(code: Routine): void {
  code.emit(`add r6, sp, #${A_OFFSET + 4}`, `add r7, sp, #${T_ZERO_OFFSET}`, '1:');
  const last = emitColumns(code, 9);
  const [even, odd] = FACTOR_REGISTERS.filter((register) => register !== last);
  code.emit('subs r6, #40', `ldr ${even}, [r6]`, `ldr ${odd}, [r6, #40]`);
  code.emit(`muls ${even}, ${even}`, `add ${even}, r12`, `add ${even}, r12`);
  code.emit(`muls ${odd}, ${last}`, `add ${odd}, lr`, `add ${odd}, lr`);
  code.emit(`push {${even}, ${odd}}`, 'adds r6, #8', 'subs r7, #44');
  code.emit(`add r0, sp, #${A_OFFSET + 124}`, 'cmp r0, r6', 'bne 1b');
}

/** Pops the sums, subtracts R times the subtrahend if there is one, and stores their `reduce`. */
function emitReduction(code: Routine): void {
  code.emit(`ldr r0, [sp, #${80 + FRAME_BYTES}]`, `ldr r3, [sp, #${80 + FRAME_BYTES + 4}]`);
  code.emit(`ldr r4, =${ROUNDING}`, 'mov r12, r4', `ldr r5, =${P_INVERSE}`, `ldr r6, =${P}`);
  code.emit('movs r4, #36', '1:', 'pop {r1, r2}', 'cmp r3, #0', 'bne 3f', '2:');
  for (const sum of ['r1', 'r2']) {
    code.emit(`muls ${sum}, r5`, `add ${sum}, r12`, `asrs ${sum}, #16`, `muls ${sum}, r6`);
  }
  code.emit('str r2, [r0, r4]', 'lsrs r1, #16', 'strh r1, [r0, r4]', 'subs r4, #4', 'bpl 1b');
  code.emit('movs r1, #0', 'strh r1, [r0, #38]');
  code.emit(`add sp, #${FRAME_BYTES + 8}`, 'pop {r4-r7, pc}');
  code.emit('3:', `ldr r6, =${R}`, 'ldrsh r7, [r3, r4]', 'muls r7, r6', 'subs r1, r7');
  code.emit('ldr r7, [r3, r4]', 'asrs r7, #16', 'muls r7, r6', 'subs r2, r7');
  code.emit(`ldr r6, =${P}`, 'b 2b');
}

/** Follows the C calling convention. Whether r1 equals r2 is public. */
export function generateProduct(): Routine {
  const code = new Routine(
    'compact_square',
    '[r0] = [r1]^2. The two further entries give [r1] [r2], and [r1] [r2] - [r3].',
  );
  code.emit('movs r2, r1');
  code.addEntry('compact_product');
  code.emit('movs r3, #0');
  code.addEntry('compact_product_minus');
  code.emit('push {r0, r3, r4-r7, lr}');
  emitUnpacking(code);
  code.emit('cmp r1, r2', 'beq 4f');
  emitProductRows(code);
  code.emit('b 5f', '4:');
  emitSquareRows(code);
  code.emit('5:');
  emitReduction(code);
  return code;
}
