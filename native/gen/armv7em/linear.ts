/** Operations that treat the coefficients one by one, on the DSP instructions. They keep r7 and r9. */
import { P } from '../armv6m/products.ts';
import { Routine, range } from '../armv6m/routine.ts';

const FIRST = ['r3', 'r4', 'r5', 'r6'];
const SECOND = ['r8', 'r10', 'r11', 'r12'];
/** The ten words of an element, four at a time. */
const RUNS = [0, 4, 8].map((start) => range(start, Math.min(start + 4, 10)));

const load = (from: string, registers: string[], run: number[]): string =>
  `ldm ${from}!, {${registers.slice(0, run.length).join(', ')}}`;

export function sum(name: 'add' | 'sub'): Routine {
  const code = new Routine(`dsp_${name}`, `[r0] = [r1] ${name === 'add' ? '+' : '-'} [r2].`);
  for (const run of RUNS) {
    code.emit(load('r1', FIRST, run), load('r2', SECOND, run));
    for (const [i, m] of run.entries()) {
      code.emit(`s${name}16 ${FIRST[i]}, ${FIRST[i]}, ${SECOND[i]}`);
      code.emit(`str ${FIRST[i]}, [r0, #${4 * m}]`);
    }
  }
  code.emit('bx lr');
  return code;
}

/** `scale` of params.h, on each coefficient. The low half of an SMULW is the top half that it needs. */
export function scale(name: 'scale' | 'scale_each'): Routine {
  const each = name === 'scale_each';
  const factor = each ? 'r2 points to twice each FRACTION(k)' : 'r2 is twice FRACTION(k)';
  const code = new Routine(`dsp_${name}`, `[r0] = k [r1], where ${factor}.`);
  const [low, high] = each ? ['r8', 'r10'] : ['r2', 'r2'];
  code.emit(`movw r11, #${P}`, 'mov r12, #0x8000');
  for (const run of RUNS) {
    code.emit(load('r1', FIRST, run));
    for (const [i, m] of run.entries()) {
      const word = FIRST[i];
      if (each) code.emit(m < 9 ? `ldrd r8, r10, [r2, #${8 * m}]` : `ldr r8, [r2, #${8 * m}]`);
      code.emit(`smulwb r8, ${low}, ${word}`, 'smlabb r8, r8, r11, r12');
      if (m < 9) {
        code.emit(`smulwt ${word}, ${high}, ${word}`, `smlabb ${word}, ${word}, r11, r12`);
        code.emit(`pkhtb ${word}, ${word}, r8, asr #16`);
      } else {
        code.emit(`lsr ${word}, r8, #16`);
      }
      code.emit(`str ${word}, [r0, #${4 * m}]`);
    }
  }
  code.emit('bx lr');
  return code;
}

/**
 * Four passes over the table, each for five words of every entry. A count in both halves of r2 sets
 * the flags of SEL up to the wanted entry, which is then the last to be taken.
 */
export function lookUp(): Routine {
  const code = new Routine(
    'dsp_look_up',
    'Copies to r0 entry r2 of the 80-byte entries from r1 up to r3, a multiple of 4, reading all.',
  );
  const [found, read] = [
    [...FIRST, 'r7'],
    [...SECOND, 'lr'],
  ];
  code.emit('adds r2, #1', 'pkhbt r2, r2, r2, lsl #16', 'push {r0, r1, r2, r3, r7, lr}');
  code.emit('1:', 'mov r0, #0x10001', '2:');
  for (const entry of range(0, 4)) {
    code.emit(
      ...read.map((word, i) => `ldr ${word}, [r1, #${80 * entry + 4 * i}]`),
      'ssub16 r2, r2, r0',
    );
    code.emit(...found.map((word, i) => `sel ${word}, ${read[i]}, ${word}`));
  }
  code.emit('add r1, #320', 'ldr r8, [sp, #12]', 'cmp r1, r8', 'blo 2b');
  code.note('The last pass ends 60 bytes past the end');
  code.emit('sub r8, r1, r8', 'pop {r0, r1, r2}', `stm r0!, {${found.join(', ')}}`, 'adds r1, #20');
  code.emit('push {r0, r1, r2}', 'cmp r8, #60', 'bne 1b');
  code.emit('add sp, #16', 'pop {r7, pc}');
  return code;
}
