import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import {
  build,
  compilers,
  cpuHas,
  expectCaught,
  faultFlags,
  run,
} from '../support/native/build.ts';
import { createSingleModuleCore } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';

const core = createSingleModuleCore('curve9767');

function buildProgram(backend, fault = undefined) {
  const unit = core.sources.find((source) => source.endsWith(`curve9767/units/${backend}.c`));
  return build('test/kernels/x4_products.c', {
    compiler: 'gcc',
    flags: ['-DC9767_CHECKED'],
    sources: core.sources.filter((source) => source !== unit),
    mainFlags: [
      `-DUNIT_FILE="${resolve(unit)}"`,
      `-DBACKEND_NAME="${backend}"`,
      `-Wl,--wrap=c9767_${backend}_x4_run_ladder`,
      ...faultFlags(fault),
    ],
  });
}

describeWith(compilers.gcc.needs, 'the ladder and the combs in four lanes', () => {
  test.for(['avx2', 'avx512'])(
    'keep their bounds and agree with the windowed method on %s',
    async (backend, { skip }) => {
      const result = await run(await buildProgram(backend));
      skip(result === 'not for this machine\n', 'this CPU cannot run it');
      expect(result).toBe('agreed\n');
    },
  );

  test.runIf(cpuHas('avx2'))('fail if an ordinary scalar is treated as exceptional', async () => {
    await expectCaught(await buildProgram('avx2', 'lax_comparison'), /ladder: wrong product/);
  });
});
