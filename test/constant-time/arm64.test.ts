/** Secret tracking and traces of arm64 machine code, in QEMU. */
import { beforeAll, describe, expect, test } from 'vitest';
import { findTool } from '../../scripts/toolchain.ts';
import { STOP_AT_AN_ERROR } from '../support/constant-time/valgrind.ts';
import { build, compilers, expectCaught, run, WARNINGS } from '../support/native/build.ts';
import { cached } from '../support/native/cache.ts';
import { cores, curve9767 } from '../support/native/cores.ts';
import { addonObjects, buildPublished } from '../support/native/objects.ts';
import { describeWith } from '../support/needs.ts';
import { residueProgram } from '../support/residue/residue.ts';
import { pinnedTools } from '../support/tools.ts';

const EVERY_BACKEND = RegExp(`^neon\n(portable\n(neon\n)?){${curve9767.modules.length}}$`);

const emulated = (main, options) => build(main, { ...options, compiler: 'arm64' });

/** Debian's arm64 valgrind. Its launcher cannot start an arm64 program here, so QEMU does. */
async function underValgrind(options) {
  const root = findTool('valgrind-arm64');
  const mainFlags = ['-DVALGRIND', '-idirafter', `${root}/usr/include`];
  const program = (
    await emulated('test/support/constant-time/taint.c', { ...options, mainFlags })
  ).at(-1);
  const tools = `${root}/usr/libexec/valgrind`;
  return [
    ...['env', `VALGRIND_LIB=${tools}`, `VALGRIND_LAUNCHER=${root}/usr/bin/valgrind.bin`],
    ...['qemu-aarch64', '-cpu', 'cortex-a72', '-L', root, `${tools}/memcheck-arm64-linux`],
    // When it follows calls, it blames a callee's first branch on the caller.
    ...[...STOP_AT_AN_ERROR, '--vex-guest-chase=no', program],
  ];
}

async function traced(options) {
  const command = [
    'gcc',
    '-std=c2x',
    '-O2',
    '-shared',
    '-fPIC',
    ...WARNINGS,
    'test/constant-time/plugin.c',
  ];
  const [plugin] = await cached({ command });
  const [qemu, ...rest] = await emulated('test/constant-time/emulated_trace.c', options);
  return [qemu, '-plugin', plugin, ...rest];
}

const tools = { ...compilers.gcc.needs, ...compilers.arm64.needs };
const valgrind = pinnedTools('valgrind-arm64');

describeWith({ ...tools, ...valgrind, ...pinnedTools('zig') }, 'the published arm64 addon', () => {
  let root = '';
  beforeAll(async () => {
    root = await buildPublished('linux-arm64');
  });

  describe.each(cores)('of $name', (core) => {
    const options = () => ({ core, objects: addonObjects(core, root) });

    test('lets no secret decide a branch or an address', async () => {
      expect(await run(await underValgrind(options()))).toMatch(/^(\w+\n)+$/);
    });

    test('has the same trace for any secret, with no division', async () => {
      expect(await run(await traced(options()))).toContain('portable');
    });

    test('leaves nothing behind that depends on one', async () => {
      const program = await residueProgram({ ...options(), compiler: 'arm64' });
      expect(await run(program)).toContain('portable');
    });
  });
});

describeWith({ ...tools, ...valgrind }, "valgrind, on gcc's arm64 code", () => {
  const core = curve9767;

  test('finds that no secret decides a branch or an address', async () => {
    expect(await run(await underValgrind({ core }))).toMatch(EVERY_BACKEND);
  });

  test.each(['branch', 'address'])('catches a planted %s', async (fault) => {
    const report = new RegExp(`uninitialised value.*\\n.*mask_by_${fault}`);
    await expectCaught(await underValgrind({ core, fault, faulty: /simd128\.c/ }), report);
  });
});

describeWith(tools, "the trace of gcc's arm64 code", () => {
  const core = curve9767;

  test('is the same for any secret, with no division', async () => {
    expect(await run(await traced({ core }))).toMatch(EVERY_BACKEND);
  });

  test.each([
    ['branch', /sign of 1 on neon: secrets change/],
    ['address', /sign of 1 on neon: secrets change/],
    ['division', /on neon divides/],
  ])('shows a planted %s', async (fault, report) => {
    await expectCaught(await traced({ core, fault, faulty: /simd128\.c/ }), report);
  });
});
