import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { build, compilers, run } from '../support/native/build.ts';
import { createSingleModuleCore } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';

const core = createSingleModuleCore('mlkem');

for (const [compiler, name, flags = []] of [
  ['gcc', 'portable'],
  ['gcc', 'avx2'],
  ['emscripten', 'simd128', ['-msimd128']],
  ['arm64', 'simd128'],
]) {
  describeWith(compilers[compiler].needs, `ML-KEM's ${name} kernel, on ${compiler}`, () => {
    test('compresses every value, and multiplies at its bounds, as integers do', async () => {
      const unit = `native/src/modules/mlkem/units/${name}.c`;
      const program = await build('test/kernels/lattice.c', {
        core,
        compiler,
        flags: [...flags, '-DC9767_CHECKED'],
        sources: name === 'portable' ? [] : [unit.replace('.c', '_keccak.c')],
        mainFlags: [`-DUNIT_FILE="${resolve(unit)}"`],
      });
      expect(await run(program)).toBe('checked\n');
    });
  });
}
