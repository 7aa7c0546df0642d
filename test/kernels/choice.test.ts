import { expect, test } from 'vitest';
import { build, compilers, cpuHas, run } from '../support/native/build.ts';
import { curve9767 as core } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';

const bits = (...positions) => positions.reduce((sum, position) => sum + 2 ** position, 0);

describeWith(compilers.gcc.needs, 'the choice of a back end, from injected CPUID bits', () => {
  // The positions are those of Intel's manual.
  const full = {
    leaf1_ecx: bits(27, 28),
    leaf7_ebx: bits(3, 5, 8, 16, 17, 30, 31),
    leaf7_ecx: bits(11),
    xcr0: bits(0, 1, 2, 5, 6, 7),
  };
  const choose = async (report) =>
    run(await build('test/kernels/choice.c', { core, compiler: 'gcc' }), report);

  test('takes AVX-512 when all of it is there', async () => {
    expect(await choose(full)).toBe('avx512, lacking nothing');
  });

  test.each([
    ['leaf7_ecx', 11, 'avx2, lacking AVX-512 VNNI'],
    ['leaf7_ebx', 16, 'avx2, lacking AVX-512 F'],
    ['leaf7_ebx', 17, 'avx2, lacking AVX-512 DQ'],
    ['leaf7_ebx', 30, 'avx2, lacking AVX-512 BW'],
    ['leaf7_ebx', 31, 'avx2, lacking AVX-512 VL'],
    ...[5, 6, 7].map((n) => [
      'xcr0',
      n,
      "avx2, lacking the operating system's support for AVX-512",
    ]),
    ...[1, 2].map((n) => ['xcr0', n, "portable, lacking the operating system's support for AVX"]),
    ['leaf1_ecx', 28, 'portable, lacking AVX'],
    ['leaf7_ebx', 5, 'portable, lacking AVX2'],
    ['leaf7_ebx', 3, 'portable, lacking BMI1'],
    ['leaf7_ebx', 8, 'portable, lacking BMI2'],
  ])('without %s bit %i: %s', async (register, bit, choice) => {
    expect(await choose({ ...full, [register]: full[register] - bits(bit) })).toBe(choice);
  });
});

describeWith(compilers.gcc.needs, 'the wipe of registers', () => {
  test('covers all that the CPU has, whatever the back end', async ({ skip }) => {
    skip(!cpuHas('avx512vl'), 'this CPU has no AVX-512');
    const program = await build('test/kernels/wide_registers.c', {
      core,
      compiler: 'gcc',
    });
    expect(await run(program)).toBe('0 bytes are not zero');
  });
});
