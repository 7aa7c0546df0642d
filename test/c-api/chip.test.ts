import { mkdirSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { Caller } from '../../native/firmware/emulated/caller.ts';
import { compiler, linkImage } from '../../native/firmware/toolchain.ts';
import { describeWith } from '../support/needs.ts';

/** The cycles that the Cortex-M0+ Technical Reference Manual gives, with the fast multiplier. */
const TIMINGS = [
  ['movs r1, #1; mov r12, r1; adds r1, r1, r2; add r12, r1; subs r1, #1; sbcs r1, r1', 6],
  ['muls r1, r2; sxth r1, r2; asrs r1, #16; rors r1, r2; eors r1, r2; cmp r1, r12', 6],
  ['ldr r1, [r0]; ldrh r1, [r0]; ldrb r1, [r0]; ldr r1, [sp]; ldr r1, =0x12345', 5 * 2],
  ['movs r2, #0; ldrsh r1, [r0, r2]', 1 + 2],
  ['str r1, [r0]; strh r1, [r0]; strb r1, [r0]', 3 * 2],
  ['ldm r0!, {r1, r2, r3}; stm r0!, {r1, r2}', 1 + 3 + (1 + 2)],
  ['push {r1, r2, r3}; pop {r1, r2, r3}', 2 * (1 + 3)],
  ['push {r1, lr}; add sp, #8', 1 + 2 + 1],
  ['adr r2, 1f; adds r2, #1; push {r1, r2}; pop {r1, pc}; .balign 4; 1:', 2 + (1 + 2) + (3 + 2)],
  ['b 1f; nop; 1:', 2],
  ['cmp r0, r0; beq 1f; nop; 1:', 1 + 2],
  ['cmp r0, r0; bne 1f; 1:', 1 + 1],
  ['mov r3, lr; bl 1f; 1: mov lr, r3', 1 + 3 + 1],
];
const RETURN = 2;
const UNALIGNED = [
  'ldr r1, [r0]',
  'str r1, [r0]',
  'ldrh r1, [r0]',
  'strh r1, [r0]',
  'ldm r0!, {r1}',
];
const INDEXED = 'ldrb r1, [r0]; ldrb r1, [r0, r1]; movs r0, #0';
const SNIPPETS = [...TIMINGS.map(([code]) => code), ...UNALIGNED, INDEXED, 'movs r4, #0'];

describeWith({ 'gcc-arm-none-eabi': compiler }, 'the emulated chip', () => {
  let image: ReturnType<typeof linkImage>;
  beforeAll(() => {
    const routine = (code, i) => `.global f${i}; .thumb_func; f${i}: ${code}; bx lr; .ltorg\n`;
    mkdirSync('.cache/m0', { recursive: true });
    writeFileSync('.cache/m0/chip.s', `.syntax unified\n${SNIPPETS.map(routine).join('')}`);
    image = linkImage('.cache/m0/chip.elf', { inputs: ['.cache/m0/chip.s'], keep: ['f0'] });
  });
  const run = (code, misalignment = 0, input = new Uint8Array(32)) =>
    new Caller(image, misalignment).call(`f${SNIPPETS.indexOf(code)}`, input);

  test.each(TIMINGS)('counts %s as %i cycles', (code, cycles) => {
    expect(run(code).cycles).toBe(cycles + RETURN);
  });

  test.each(UNALIGNED)('faults on an unaligned %s', (code) => {
    expect(() => run(code)).not.toThrow();
    expect(() => run(code, 1)).toThrow('Unaligned');
  });

  test('traces an address that depends on data, though the cycles do not', () => {
    const [one, other] = [1, 2].map((index) => run(INDEXED, 0, new Uint8Array(32).fill(index)));
    expect(one.cycles).toBe(other.cycles);
    expect(one.trace).not.toBe(other.trace);
  });

  test('measures the stack, and notices a register that was not preserved', () => {
    expect(run(TIMINGS[6][0]).stack).toBe(12);
    expect(() => run('movs r4, #0')).toThrow('calling convention');
  });
});
