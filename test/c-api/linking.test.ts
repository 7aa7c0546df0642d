/** What the library's objects do to the programs that link them. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { compiler } from '../../native/firmware/toolchain.ts';
import { boundSources, firmwareSources, library, modules } from '../../native/gen/modules.ts';
import { findProgram } from '../../scripts/programs.ts';
import { compilers, run } from '../support/native/build.ts';
import { cached } from '../support/native/cache.ts';
import { describeWith } from '../support/needs.ts';
import { apiSuite } from './support/api-suite.ts';
import { buildDriver, startDriver } from './support/driver.ts';
import { vectorSuite } from './support/vector-suite.ts';

const DIRECTORY = '.cache/m0/linking';
const ASSEMBLY = [...boundSources(modules), ...firmwareSources(library)].filter((path) =>
  path.endsWith('.S'),
);
const compileAll = (command, sources) =>
  cached(...sources.map((source) => ({ command: [...command, '-c', source] })));

mkdirSync(DIRECTORY, { recursive: true });
writeFileSync(`${DIRECTORY}/entry.c`, 'void _start(void) {}\n');

describeWith({ cmake: findProgram('cmake') }, 'the small build on this machine', () => {
  let driver: ReturnType<typeof startDriver>;
  const call = (...args) => driver.call(...args);
  beforeAll(async () => {
    const settings = { CURVE9767_FIRMWARE: 'ON', CMAKE_EXE_LINKER_FLAGS: '-Wl,--fatal-warnings' };
    driver = startDriver(await buildDriver('host-small', settings));
  });
  afterAll(() => driver?.stop());

  test('has the portable kernels', async () => expect(await driver.backend()).toBe('portable'));
  vectorSuite(call);
  apiSuite(call, 18, 13);
});

describeWith({ 'gcc-arm-none-eabi': compiler }, 'every firmware object links together', () => {
  test.each([
    ['cortex-r5', '-marm'],
    ['cortex-r5', '-mthumb'],
    ['cortex-a9', '-marm'],
    ['cortex-m0plus', '-mthumb'],
    ['cortex-m33', '-mthumb'],
  ])('for %s with %s', async (cpu, mode) => {
    const command = [compiler, `-mcpu=${cpu}`, mode, '-Os'];
    const objects = await compileAll(command, [
      `${DIRECTORY}/entry.c`,
      ...firmwareSources(library),
    ]);
    const elf = `${DIRECTORY}/${cpu}${mode}.elf`;
    await run([...command, '-nostartfiles', '-Wl,--fatal-warnings', ...objects, '-o', elf]);
    const profile = { r: 'Realtime', a: 'Application', m: 'Microcontroller' }[cpu[7]];
    expect(await run(['readelf', '-A', elf])).toContain(`Tag_CPU_arch_profile: ${profile}`);
  });
});

for (const [name, flag, expected] of [
  ['gcc', '-fcf-protection=full', 'IBT, SHSTK'],
  ['clang', '-fcf-protection=full', 'IBT, SHSTK'],
  ['arm64', '-mbranch-protection=standard', 'BTI, PAC'],
]) {
  describeWith(compilers[name].needs, `the assembly files, under ${name}`, () => {
    test(`keep ${expected} and a stack that is not executable`, async () => {
      const command = [compilers[name].command, ...(compilers[name].flags ?? []), flag];
      const objects = await compileAll(command, [`${DIRECTORY}/entry.c`, ...new Set(ASSEMBLY)]);
      const elf = `${DIRECTORY}/${name}.elf`;
      await run([...command, '-nostdlib', '-static', ...objects, '-o', elf]);
      const listing = await run(['readelf', '--wide', '--notes', '--segments', elf]);
      expect(listing).toContain(`feature: ${expected}`);
      expect(listing).toMatch(/GNU_STACK.* RW /);
    });
  });
}
