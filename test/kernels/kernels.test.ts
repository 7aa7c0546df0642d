import { basename, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { build, compilers, expectCaught, faultFlags, run } from '../support/native/build.ts';
import { createSingleModuleCore } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';

const core = createSingleModuleCore('curve9767');
const units = core.sources.filter((source) => source.includes('/units/'));
const narrow = units.filter((unit) => unit.includes('simd128'));

function kernelProgram(unit, compiler, flags = [], fault = undefined) {
  const step = compiler === 'arm64' ? 37 : 1;
  return build('test/kernels/kernel.c', {
    core,
    compiler,
    flags,
    sources: core.sources.filter((source) => source !== unit),
    mainFlags: [
      `-DUNIT_FILE="${resolve(unit)}"`,
      `-DOWNER_UNIT=${basename(unit, '.c').replace(/_x4$/, '')}`,
      `-DMULTIPLIER_STEP=${step}`,
      ...faultFlags(fault),
    ],
  });
}

const reductionProgram = (fault) =>
  build('test/kernels/reduction.c', {
    core,
    compiler: 'gcc',
    sources: [],
    mainFlags: ['-O3', '-march=native', ...faultFlags(fault)],
  });

for (const [compiler, tested, flags] of [
  ['gcc', units.filter((unit) => !narrow.includes(unit))],
  ['emscripten', narrow, ['-msimd128']],
  ['arm64', narrow],
]) {
  describeWith(compilers[compiler].needs, `kernels against integers, on ${compiler}`, () => {
    test.for(tested)('%s', async (unit, { skip }) => {
      const verdict = await run(await kernelProgram(unit, compiler, flags));
      if (compiler === 'gcc') skip(verdict === 'not for this machine\n', 'this CPU cannot run it');
      expect(verdict).toBe('checked\n');
    });
  });
}

describeWith(compilers.gcc.needs, 'the reduction', () => {
  test('is right for every sum', async () => {
    await run(await reductionProgram());
  });

  test('is caught when its rounding is a little off', async () => {
    await expectCaught(await reductionProgram('rounding'), /!wrong/);
    const portable = units.find((unit) => unit.includes('portable'));
    await expectCaught(await kernelProgram(portable, 'gcc', [], 'rounding'), /for the sum/);
  });
});
