import { describe, expect, test } from 'vitest';
import { STOP_AT_AN_ERROR } from '../support/constant-time/valgrind.ts';
import { build, compilers, expectCaught, run } from '../support/native/build.ts';
import { cores, curve9767, getOptimisationLevels } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';
import { debianProgram } from '../support/tools.ts';

const TAINT = 'test/support/constant-time/taint.c';
/** MemorySanitizer follows no carry, and this plain C keeps only carries. Valgrind covers it. */
const CARRIED_AWAY = /^curve9767 hashToCurve .* on portable lost its marks\n/gm;
const valgrind = debianProgram('valgrind');

async function underValgrind(core, compiler, level, fault) {
  const options = { core, compiler, flags: [level], mainFlags: ['-DVALGRIND'], fault };
  return ['valgrind', ...STOP_AT_AN_ERROR, ...(await build(TAINT, options))];
}

function underSanitizer(core, fault) {
  // Passing a secret to a function is no leak.
  const sanitize = ['-fsanitize=memory', '-fno-sanitize-memory-param-retval', '-DC9767_NO_ASM'];
  return build(TAINT, { core, compiler: 'clang', flags: sanitize, fault });
}

describe.each(cores)('no secret decides a branch or an address in $name', (core) => {
  for (const [compiler, levels] of Object.entries(getOptimisationLevels(core))) {
    describeWith({ ...valgrind, ...compilers[compiler].needs }, `valgrind, ${compiler}`, () => {
      test.each(levels)('%s', async (level) => {
        expect(await run(await underValgrind(core, compiler, level))).toMatch(/^(\w+\n)+$/);
      });
    });
  }

  describeWith(compilers.clang.needs, 'MemorySanitizer', () => {
    test('-O2', async () => {
      const report = await run(await underSanitizer(core));
      expect(report.replaceAll(CARRIED_AWAY, '')).toMatch(/^(\w+\n)+$/);
    });
  });
});

describeWith({ ...valgrind, ...compilers.gcc.needs }, 'valgrind catches a planted', () => {
  test.each(['branch', 'address'])('%s', async (fault) => {
    const report = new RegExp(`uninitialised value.*\\n.*mask_by_${fault}`);
    await expectCaught(await underValgrind(curve9767, 'gcc', '-O2', fault), report);
  });
});

describeWith(compilers.clang.needs, 'MemorySanitizer catches a planted', () => {
  test.each(['branch', 'address'])('%s', async (fault) => {
    await expectCaught(await underSanitizer(curve9767, fault), /use-of-uninitialized-value/);
  });
});
