import { describe, expect, test } from 'vitest';
import { build, compilers, expectCaught, run, SANITIZER_FLAGS } from '../support/native/build.ts';
import { cores, curve9767 } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';

const WALK = 'test/support/native/walk.c';
const CHECKED = '-DC9767_CHECKED';

describe.each(cores)('every operation of $name', (core) => {
  const walk = async (compiler, ...flags) => run(await build(WALK, { core, compiler, flags }));
  const expected = () => walk('gcc');

  describeWith(compilers.gcc.needs, 'built by gcc', () => {
    test('gives the same results on each back end, singly and in lanes', async () => {
      expect(await expected()).toMatch(/^(\w+ \d+: [0-9a-f]{8}\n)+$/);
    });
  });

  describeWith({ ...compilers.gcc.needs, ...compilers.clang.needs }, 'built by clang', () => {
    // published.test.ts has clang's optimised build of the prime curves.
    if (core === curve9767) {
      test('gives the same results', async () => {
        expect(await walk('clang')).toBe(await expected());
      });
    }

    test('keeps its bounds under AddressSanitizer and UndefinedBehaviorSanitizer', async () => {
      expect(await walk('clang', ...SANITIZER_FLAGS)).toBe(await expected());
    });
  });

  describeWith({ ...compilers.gcc.needs, ...compilers.emscripten.needs }, 'in WebAssembly', () => {
    test('keeps its bounds, and gives the same results', async () => {
      expect(await walk('emscripten', '-msimd128', CHECKED)).toBe(await expected());
    });
  });

  describeWith({ ...compilers.gcc.needs, ...compilers.arm64.needs }, 'on arm64', () => {
    test('gives the same results', async () => {
      expect(await walk('arm64')).toBe(await expected());
    });
  });
});

describeWith(compilers.clang.needs, 'a planted fault is caught', () => {
  test.each([
    ['loose_bound', /broken bound: a->bound <= bound/],
    ['overrun', /AddressSanitizer: \S+-buffer-overflow/],
    ['overflow', /signed integer overflow/],
  ])('%s', async (fault, report) => {
    const options = { core: curve9767, compiler: 'clang', flags: SANITIZER_FLAGS, fault };
    await expectCaught(await build(WALK, options), report);
  });
});
