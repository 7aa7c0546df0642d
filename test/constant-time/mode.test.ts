/** DIT and MXCSR, on emulated processors that have and lack a need of them. */
import { describe, expect, test } from 'vitest';
import { build, compilers, run } from '../support/native/build.ts';
import { cores, curve9767 } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';
import { debianProgram } from '../support/tools.ts';

// One function sets the mode for all of a core's operations. These include public ones.
const mainFlags = ['-DFIRST_OPERATIONS=10', '-Wl,--wrap=getauxval'];

/** Each distinct "kind of call, and the mode before, inside and after it". */
async function modesSeen(options, cpu, env = {}) {
  const program = await build('test/constant-time/mode.c', { ...options, mainFlags });
  const runner = options.compiler === 'gcc' ? ['qemu-x86_64'] : [];
  const lines = await run([...runner, ...program], { QEMU_CPU: cpu, ...env });
  return [...new Set(lines.trim().split('\n'))].sort();
}

const expected = (callers, inside) => [
  ...callers.map((mode) => `public ${mode} ${mode} ${mode}`),
  ...callers.map((mode) => `secret ${mode} ${inside ?? mode} ${mode}`),
];

const MXCSR = ['1f80', 'ffc1'];
const x86 = { ...compilers.gcc.needs, ...debianProgram('qemu-x86_64', 'qemu-user') };

describeWith(x86, 'MXCSR', () => {
  describe.each(cores)('in $name', (core) => {
    test("is set for a secret call on Intel's Haswell, and put back", async () => {
      expect(await modesSeen({ core, compiler: 'gcc' }, 'Haswell')).toEqual(
        expected(MXCSR, '1fbf'),
      );
    });

    test("is left alone on AMD's EPYC", async () => {
      expect(await modesSeen({ core, compiler: 'gcc' }, 'EPYC')).toEqual(expected(MXCSR));
    });
  });

  test('is caught when it is not put back', async () => {
    const options = { core: curve9767, compiler: 'gcc', fault: 'kept_mode' };
    expect(await modesSeen(options, 'Haswell')).toContain('secret 1f80 1fbf 1fbf');
  });
});

describeWith(compilers.arm64.needs, 'DIT', () => {
  describe.each(cores)('in $name', (core) => {
    const options = { core, compiler: 'arm64' };

    test.each([
      ['with', {}],
      ['without', { HIDE_SB: '1' }],
    ])('is set for a secret call, and put back, %s SB', async (_, env) => {
      expect(await modesSeen(options, 'max', env)).toEqual(expected([0, 1], 1));
    });

    test('is left alone on a Cortex-A72, which lacks it', async () => {
      expect(await modesSeen(options, 'cortex-a72')).toEqual(expected([0]));
    });
  });

  test('is caught when it is not put back', async () => {
    const options = { core: curve9767, compiler: 'arm64', fault: 'kept_mode' };
    expect(await modesSeen(options, 'max')).toContain('secret 0 1 1');
  });
});
