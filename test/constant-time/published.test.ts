/** A release's addon comes from another compiler than the one that `npm run build` uses. */
import { beforeAll, expect, test } from 'vitest';
import { traceProgram } from '../support/constant-time/shadow.ts';
import { STOP_AT_AN_ERROR } from '../support/constant-time/valgrind.ts';
import { build, compilers, run } from '../support/native/build.ts';
import { cores } from '../support/native/cores.ts';
import { uncheckedInAddon } from '../support/native/instructions.ts';
import { addonObjects, bindingObject, buildPublished } from '../support/native/objects.ts';
import { describeWith } from '../support/needs.ts';
import { residueProgram } from '../support/residue/residue.ts';
import { debianProgram, pinnedTools } from '../support/tools.ts';

const needs = { ...compilers.gcc.needs, ...debianProgram('valgrind'), ...pinnedTools('zig') };

describeWith(needs, 'the machine code of the published Linux x86-64 addon', () => {
  let root = '';
  beforeAll(async () => {
    root = await buildPublished('linux-x64');
  });
  const options = (core) => ({ core, compiler: 'gcc', objects: addonObjects(core, root) });

  test.each(cores)('of $name has only instructions that its CPU check asks for', async (core) => {
    const objects = addonObjects(core, root);
    expect(await uncheckedInAddon(core, objects, bindingObject(core, root))).toEqual([]);
  });

  test.each(cores)("of $name returns the results of gcc's build", async (core) => {
    const walk = async (settings) => run(await build('test/support/native/walk.c', settings));
    expect(await walk(options(core))).toBe(await walk({ core, compiler: 'gcc' }));
  });

  test.each(cores)('of $name lets no secret decide a branch or an address', async (core) => {
    const settings = { ...options(core), mainFlags: ['-DVALGRIND'] };
    const program = await build('test/support/constant-time/taint.c', settings);
    expect(await run(['valgrind', ...STOP_AT_AN_ERROR, ...program])).toMatch(/^(\w+\n)+$/);
  });

  test.each(cores)('of $name has the same trace for any secret', async (core) => {
    expect(await run(await traceProgram(options(core)))).toContain('portable');
  });

  test.each(cores)('of $name leaves nothing behind that depends on one', async (core) => {
    expect(await run(await residueProgram(options(core)))).toContain('portable');
  });
});
