import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { hostSources, library } from '../../native/gen/modules.ts';
import { compile, compilers, run, WARNINGS } from '../support/native/build.ts';
import { describeWith } from '../support/needs.ts';

/** What the objects need from outside, and the sources that have writable data. */
async function survey(files, options) {
  const objects = await compile(files, options);
  const symbols = async (flag) => (await run(['nm', '-j', flag, ...objects])).split('\n');
  const defined = await symbols('--defined-only');
  const needed = (await symbols('--undefined-only')).filter((name) => !defined.includes(name));
  const writable = [];
  for (const [i, object] of objects.entries()) {
    // .data.rel.ro is read-only once the loader has filled in its addresses.
    const sections = await run(['size', '-A', object]);
    if (/^\.t?(data|bss)(?!\.rel\.ro)\S*\s+[1-9]/m.test(sections)) writable.push(files[i]);
  }
  return { needed, writable };
}

for (const compiler of ['gcc', 'clang']) {
  describeWith(compilers[compiler].needs, `under ${compiler}, with warnings as errors`, () => {
    test('the core needs only memory functions, and writes only its choice of back end', async () => {
      const { needed, writable } = await survey(hostSources(library), { compiler });
      const allowed = /^(mem(cpy|move|set)|_GLOBAL_OFFSET_TABLE_|__stack_chk_fail)$/;
      expect(needed.filter((name) => !allowed.test(name))).toEqual([]);
      expect(writable).toEqual(
        ['choice', 'default_backend'].map((name) => `native/src/runtime/${name}.c`),
      );
    });

    test('a planted global is found', async () => {
      const files = ['native/src/modules/curve9767/units/portable.c'];
      expect((await survey(files, { compiler, fault: 'global' })).writable).toEqual(files);
    });

    test('the addon compiles', async () => {
      const { command, flags = [] } = compilers[compiler];
      const headers = join(dirname(realpathSync(process.execPath)), '../include/node');
      await run([
        ...[command, ...flags, '-std=c23', '-O2', '-fsyntax-only', ...WARNINGS],
        ...['-isystem', headers, '-DNAPI_VERSION=8', 'native/src/napi/addon.c'],
      ]);
    });
  });
}
