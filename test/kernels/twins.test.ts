import { expect, test } from 'vitest';
import { build, compilers, run } from '../support/native/build.ts';
import { describeWith } from '../support/needs.ts';

describeWith(compilers.gcc.needs, "X25519's floating-point ladder", () => {
  test('keeps its bounds, and agrees with the integer one', async () => {
    const options = { compiler: 'gcc', sources: [], flags: ['-DC9767_CHECKED'] };
    expect(await run(await build('test/kernels/twins.c', options))).toBe('agreed\n');
  });
});
