import { expect, test } from 'vitest';
import { findProgram } from '../../scripts/programs.ts';
import { onX86Linux } from '../support/native/build.ts';
import { describeWith } from '../support/needs.ts';
import { expectBothModulesRight, expectRight, runInNode } from './programs.ts';
import { NO_AVX, needsNodes, oldest, TIERS } from './v8.ts';

const ways = Object.entries(TIERS).flatMap(([tier, flags]) => [
  [`${tier} with AVX`, flags],
  [`${tier} without AVX`, [...flags, NO_AVX]],
]);

for (const [title, node, needs] of [
  ['this Node', process.execPath, { 'x86-64 Linux': onX86Linux }],
  ['an old V8', oldest, needsNodes],
]) {
  describeWith(needs, `the vectors on ${title}`, () => {
    test.each(ways)('%s', (_, flags) =>
      expectBothModulesRight((forced) => runInNode([node, ...flags], forced)),
    );
  });
}

const qemu = findProgram('qemu-x86_64');
const on = (cpu) => [qemu, '-cpu', cpu, process.execPath];

describeWith({ 'qemu-user': qemu, 'x86-64 Linux': onX86Linux }, 'the vectors under QEMU', () => {
  test('Nehalem, which has SSE4.2 and no AVX, takes wasm-simd', async () => {
    expectRight(await runInNode(on('Nehalem')), 'wasm-simd', 'portable');
  });

  test.each(['Haswell', 'Broadwell'])('%s, which has no AVX-512, takes avx2', async (cpu) => {
    expectRight(await runInNode(on(cpu)), 'avx2');
  });

  test('qemu64, where V8 has no SIMD, takes the portable addon', async () => {
    const report = await runInNode(on('qemu64'));
    expectRight(report, 'portable');
    expect(report.backends.curve9767.reason).not.toContain('known answer');
  });

  test('qemu64 runs wasm-scalar', async () => {
    expectRight(await runInNode(on('qemu64'), 'wasm-scalar'), 'wasm-scalar', null);
  });
});
