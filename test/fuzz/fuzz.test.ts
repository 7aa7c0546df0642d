import { expect, test } from 'vitest';
import { buildTarget, OPTIONS, targets } from '../support/fuzz-targets.ts';
import { attempt, compilers, expectCaught } from '../support/native/build.ts';
import { describeWith } from '../support/needs.ts';

const RUNS = 1000;
const shortPass = async (name, fault) => [
  ...(await buildTarget(name, fault)),
  ...[...OPTIONS, '-seed=1', `-runs=${RUNS}`],
];

describeWith(compilers.clang.needs, 'a short seeded pass of the fuzzer', () => {
  test.each(Object.keys(targets))('finds nothing in %s', async (name) => {
    expect((await attempt(await shortPass(name))).output.slice(-2000)).toContain(
      `Done ${RUNS} runs`,
    );
  });

  test('finds a planted overrun', async () => {
    await expectCaught(await shortPass('curve9767-calls', 'overrun'), /heap-buffer-overflow/);
  });

  test('finds a back end that disagrees', async () => {
    await expectCaught(await shortPass('decoders', 'lax_comparison'), /differs on portable/);
  });
});
