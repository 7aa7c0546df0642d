import { expect, test } from 'vitest';
import { moduleNamed } from '../../native/gen/modules.ts';
import { build, compile, compilers, cpuHas, run } from '../support/native/build.ts';
import { curves } from '../support/native/cores.ts';
import { addonNeeds, addonObjects } from '../support/native/objects.ts';
import { describeWith } from '../support/needs.ts';

const needs = {
  ...compilers.gcc.needs,
  ...addonNeeds,
  'AVX2 and ADX': cpuHas('avx2') && cpuHas('adx'),
};

describeWith(needs, 'the IFMA units, emulated', () => {
  test('keep their bounds, and agree with the other back ends', async () => {
    const emulated = [
      '-include',
      'test/kernels/emulated_ifma.h',
      '-Wno-psabi',
      '-Wno-stringop-overflow',
      '-Wno-stringop-overread',
      '-DC9767_NO_ASM',
    ];
    const modules = ['ed25519', 'p256', 'p521', 'x25519', 'hamburg'].map(moduleNamed);
    const sources = modules.flatMap((module) => [
      `${module.directory}/generated/${module.name}.c`,
      ...module.sources.filter((path) => path.includes('_ifma')),
    ]);
    const replaced = sources.map((path) => path.split('/').at(-1).replace(/c$/, 'o'));
    const objects = [
      ...(await compile(sources, {
        compiler: 'gcc',
        flags: ['-O1', '-DC9767_CHECKED', ...emulated],
      })),
      ...addonObjects(curves).filter((path) => !replaced.includes(path.split('/').at(-1))),
    ];
    const options = { core: { modules }, compiler: 'gcc', objects, mainFlags: ['-DC9767_CHECKED'] };
    const walked = await run(await build('test/support/native/walk.c', options));
    expect(walked).toMatch(/^(\w+ \d+: [0-9a-f]{8}\n)+$/);
    const sums = await run(
      await build('test/kernels/combined.c', {
        ...options,
        mainFlags: ['-DC9767_CHECKED', '-DMODULE_NAME="ed25519"'],
      }),
    );
    expect(sums).toMatch(/^avx512\n/);
  });
});
