import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { compilers, expectCaught, run } from '../support/native/build.ts';
import {
  cores,
  createSingleModuleCore,
  curve9767,
  getOptimisationLevels,
} from '../support/native/cores.ts';
import { dependentCalls, faultyModule, shippedModule } from '../support/native/modules.ts';
import { describeWith } from '../support/needs.ts';
import { residueProgram as program } from '../support/residue/residue.ts';

const wholeMemory = ({ memory }) =>
  createHash('sha1').update(new Uint8Array(memory.buffer)).digest('hex');

describe.each(cores)('nothing that $name leaves behind depends on a secret', (core) => {
  const levelsByCompiler = { ...getOptimisationLevels(core), arm64: ['-O2'] };
  for (const [compiler, levels] of Object.entries(levelsByCompiler)) {
    describeWith(compilers[compiler].needs, `in the stack and registers, ${compiler}`, () => {
      test.each(levels)('%s', async (level) => {
        expect(await run(await program({ core, compiler, flags: [level] }))).toContain('portable');
      });
    });
  }

  describeWith(compilers.gcc.needs, 'in the memory of the shipped module', () => {
    test.each(core.wasmFiles)('$name', async ({ name, module }) => {
      expect(await dependentCalls(core, await shippedModule(name), wholeMemory, module)).toEqual(
        [],
      );
    });
  });
});

describeWith({ ...compilers.gcc.needs, ...compilers.emscripten.needs }, 'a planted fault', () => {
  const core = curve9767;

  test.each([
    ['shallow_wipe', /ecdh of 1 on portable: .* depth of \d{4}/],
    ['dirty_registers', / on portable: .* depth of 1\n/],
  ])('%s is caught natively', async (fault, report) => {
    await expectCaught(await program({ core, compiler: 'gcc', fault }), report);
  });

  test('shallow_wipe is caught in WebAssembly', async () => {
    const single = createSingleModuleCore('curve9767');
    const module = await faultyModule(single, 'shallow_wipe');
    expect(await dependentCalls(single, module, wholeMemory)).toContain('curve9767 ecdh of 1');
  });
});
