import { describe, expect, test } from 'vitest';
import { instrument } from '../support/constant-time/instrument.ts';
import { traceProgram } from '../support/constant-time/shadow.ts';
import { compilers, cpuHas, expectCaught, run } from '../support/native/build.ts';
import { cores, createSingleModuleCore } from '../support/native/cores.ts';
import { dependentCalls, faultyModule, shippedModule } from '../support/native/modules.ts';
import { addonNeeds, addonObjects } from '../support/native/objects.ts';
import { describeWith } from '../support/needs.ts';

const FAULTS = ['branch', 'address', 'division'];
const withModules = { ...compilers.gcc.needs, ...compilers.emscripten.needs };

const traceModule = async (core, name, bytes, held) =>
  dependentCalls(core, await instrument(name, bytes), ({ checksum }) => checksum.value, held);

describe.each(cores)('the trace of $name is the same for any secret', (core) => {
  describeWith({ ...compilers.gcc.needs, ...addonNeeds }, "in the addon's machine code", () => {
    test('on each back end', async () => {
      const program = await traceProgram({ core, objects: addonObjects(core) });
      expect(await run(program)).toContain('portable');
    });
  });

  describeWith(withModules, 'in the shipped module', () => {
    test.each(core.wasmFiles)('$name', async ({ name, module }) => {
      expect(await traceModule(core, name, await shippedModule(name), module)).toEqual([]);
    });
  });
});

describeWith(withModules, 'the trace shows a planted', () => {
  const core = createSingleModuleCore('curve9767');

  test.each(FAULTS)('%s in machine code', async (fault) => {
    await expectCaught(
      await traceProgram({ core, fault }),
      /sign of 1 on portable: secrets change/,
    );
  });

  test.runIf(cpuHas('avx512vl'))('gather in machine code', async () => {
    const program = await traceProgram({ core, fault: 'gather' });
    await expectCaught(program, /sign of 1 on portable: secrets change/);
  });

  test.each(FAULTS)('%s in WebAssembly', async (fault) => {
    const leaking = await traceModule(core, fault, await faultyModule(core, fault));
    expect(leaking).toContain('curve9767 sign of 1');
    expect(leaking).not.toContain('curve9767 sha3 of 1');
  });
});
