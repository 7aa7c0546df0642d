import { expect, test } from 'vitest';
import { build, compilers, run } from '../support/native/build.ts';
import { curve9767, curves } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';

describeWith(compilers.gcc.needs, 'one equation for many signatures', () => {
  test('draws its weights from every byte of an item that is not well formed too', async () => {
    const sources = curve9767.sources.filter((file) => /\/(base_table|run|choice)\.c$/.test(file));
    expect(await run(await build('test/kernels/weights.c', { compiler: 'gcc', sources }))).toBe(
      'bound\n',
    );
  });

  test.each([
    ['curve9767', curve9767],
    ['ed25519', curves],
  ])('of %s clears a good batch, and narrows a bad signature down', async (name, core) => {
    const options = { core, compiler: 'gcc', mainFlags: [`-DMODULE_NAME="${name}"`] };
    const program = await build('test/kernels/combined.c', options);
    expect(await run(program)).toMatch(/portable\n$/);
  });
});
