import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { expect, test } from 'vitest';
import { bitLength } from '../../native/gen/prime/numbers.ts';
import { primes } from '../../native/gen/prime/primes.ts';
import { build, compilers, cpuHas, expectCaught, run } from '../support/native/build.ts';
import { cores } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';

const source = (file) => readFileSync(file, 'utf8');

/** By the second word of a function's name: the CPU flag that it needs, and its result's bytes. */
const KINDS = {
  avx2: ['avx2', 40 * 8],
  avx512: ['avx512_vnni', 40 * 16],
  ...Object.fromEntries(
    Object.entries(primes).map(([field, { p }]) => [
      field,
      ['adx', 8 * Math.ceil(bitLength(p) / 64)],
    ]),
  ),
};

/** [name, bytes of its result] for every function of the assembly that this CPU can run. */
const kernelsIn = (assembly) =>
  assembly
    .flatMap((file) => [...source(file).matchAll(/^(?:\.globl|function) (\w+)/gm)])
    .map(([, name]) => [name, ...KINDS[name.split('_')[1]]])
    .filter(([, flag]) => cpuHas(flag))
    .map(([name, , bytes]) => [name, bytes]);

function program(core, assembly) {
  const rows = kernelsIn(assembly).map(([name, bytes]) => `X(${name}, ${bytes})`);
  return build('test/kernels/abi.c', {
    core,
    compiler: 'gcc',
    sources: assembly,
    // For the assembly's own includes, when it is a planted copy.
    flags: [`-I${dirname(core.assembly[0])}`],
    mainFlags: [`-DKERNELS(X)=${rows.join(' ')}`],
  });
}

const needs = {
  ...compilers.gcc.needs,
  'a CPU with AVX2 and ADX': cpuHas('avx2') && cpuHas('adx'),
};

for (const core of cores)
  describeWith(needs, `the x86-64 assembly of ${core.name}`, () => {
    test('keeps the ABI', async () => {
      const checked = (await run(await program(core, core.assembly))).trim().split('\n');
      expect(checked).toEqual(kernelsIn(core.assembly).map(([name]) => name));
    });

    test.each([
      ['changes r12', 'inc %r12'],
      ['changes rsp', 'ret $8'],
      ['changes a mode', 'std'],
      ['changes the stack', 'incb 24(%rsp)'],
      ['writes outside its result', 'incb -1(%rdi)'],
    ])('is caught when it %s', async (report, instruction) => {
      mkdirSync('.cache/native', { recursive: true });
      const planted = core.assembly.map((file) => {
        const path = `.cache/native/${instruction.replace(/\W/g, '')}-${basename(file)}`;
        writeFileSync(
          path,
          source(file).replace(/\bret$/gm, () => `${instruction}; ret`),
        );
        return path;
      });
      await expectCaught(await program(core, planted), new RegExp(report));
    });
  });
