/** The small build on QEMU's Cortex-M cores, as CMake builds it and as an SDK's own flags do. */
import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { measure } from '../../bench/m4/measure.ts';
import { boardFor, qemu, qemuArguments } from '../../native/firmware/emulated/qemu.ts';
import { compiler, linkImage } from '../../native/firmware/toolchain.ts';
import { firmwareSources, library } from '../../native/gen/modules.ts';
import { findProgram } from '../../scripts/programs.ts';
import { compilers } from '../support/native/build.ts';
import { cached } from '../support/native/cache.ts';
import { describeWith } from '../support/needs.ts';
import { apiSuite } from './support/api-suite.ts';
import { buildCortexDriver, driverFolder, startDriver } from './support/driver.ts';
import { linkageSuite, smallSuite, stackSuite } from './support/small-suite.ts';
import { vectorSuite } from './support/vector-suite.ts';

const needs = {
  cmake: findProgram('cmake'),
  'gcc-arm-none-eabi': compiler,
  'qemu-system-arm': qemu,
};
const kernelsOf = (cpu) => (/m4|m33/.test(cpu) ? 'armv7em' : 'armv6m');

/** Runs the program that `build` gives for as long as the suite lasts. */
function driverOn(cpu, build) {
  let driver: ReturnType<typeof startDriver>;
  beforeAll(async () => {
    driver = startDriver(qemu, qemuArguments(cpu, await build()), 'ignore');
  });
  afterAll(() => driver?.stop());
  return { driver: () => driver, call: (...args) => driver.call(...args) };
}

for (const [cpu, table, floats, firmware = 'ON', compact = 'OFF'] of [
  ['cortex-m3', 'medium', '-mfloat-abi=soft'],
  ['cortex-m4', 'small', '-mfloat-abi=hard'],
  ['cortex-m33', 'large', '-mfloat-abi=soft'],
  ['cortex-m0plus', 'medium', '-mfloat-abi=soft', 'OFF'],
  ['cortex-m3', 'small', '-mfloat-abi=soft', 'OFF', 'ON'],
  ['cortex-m0plus', 'small', '-mfloat-abi=soft', 'ON', 'ON'],
]) {
  const kernels = firmware === 'ON' ? kernelsOf(cpu) : 'portable';
  const name = `${cpu}-${table}-${kernels}${compact === 'ON' ? '-compact' : ''}`;
  describeWith(needs, `the CMake target for ${name}`, () => {
    const settings = {
      CURVE9767_TABLE: table,
      CURVE9767_COMPACT: compact,
      ...(firmware === 'OFF' && { CURVE9767_FIRMWARE: firmware }),
    };
    const { driver, call } = driverOn(cpu, () => buildCortexDriver(name, cpu, settings, floats));
    smallSuite(driver, name, 'arm-none-eabi', kernels);
    vectorSuite(call);
    apiSuite(call, 18, 13);
    test("uses the base point's table unless it is compact", () => {
      const relocations = execFileSync(
        'arm-none-eabi-objdump',
        ['-r', `.cache/m0/${name}/curve9767/libcurve9767.a`],
        { encoding: 'utf8', maxBuffer: 2 ** 26 },
      );
      expect(relocations.includes('c9767_base_table')).toBe(compact === 'OFF');
    });
  });
}

const FRAMES = '-fno-omit-frame-pointer';
const COMPACT = '-DCURVE9767_COMPACT';
const BASE_IN_R9 = '-fPIC -msingle-pic-base -mpic-register=r9 -mno-pic-data-is-text-relative';

for (const [by, cpu, flags] of [
  ['gcc', 'cortex-m0plus', `-Og ${FRAMES}`],
  ['gcc', 'cortex-m0plus', `-Os ${FRAMES} ${BASE_IN_R9}`],
  ['gcc', 'cortex-m4', `-Og ${FRAMES} ${BASE_IN_R9}`],
  ['gcc', 'cortex-m33', '-O3'],
  ['clang', 'cortex-m0plus', `-Os ${FRAMES}`],
  ['clang', 'cortex-m3', '-Oz -frwpi'],
  ['clang', 'cortex-m4', `-Oz -frwpi ${COMPACT}`],
  ['clang', 'cortex-m33', '-O2 -fomit-frame-pointer'],
]) {
  const name = `${by} ${cpu} ${flags}`.replaceAll(/\W+/g, '-');
  const folder = `.cache/m0/${name}`;
  const [archive, elf] = [`${folder}/libcurve9767.a`, `${folder}/driver.elf`];
  describeWith(
    { ...needs, ...(by === 'clang' && compilers.clang.needs) },
    `${by} for ${cpu}, with ${flags}`,
    () => {
      const { driver, call } = driverOn(cpu, async () => {
        driverFolder(name);
        const command =
          by === 'gcc'
            ? [compiler]
            : [
                compilers.clang.command,
                '--no-default-config',
                '--target=arm-none-eabi',
                '-fshort-enums',
              ];
        const options = [
          `-mcpu=${cpu}`,
          '-mthumb',
          '-mfloat-abi=soft',
          ...flags.split(' '),
          '-Wall',
          '-Wextra',
          '-Werror',
        ];
        const jobs = firmwareSources(library).map((source) => ({
          command: [...command, ...options, '-ffunction-sections', '-c', source],
        }));
        execFileSync('arm-none-eabi-ar', ['qcs', archive, ...(await cached(...jobs))]);
        const inputs = [
          'test/c-api/consumer/driver.c',
          `-I${folder}`,
          '-ffixed-r9',
          archive,
          '-Wl,-z,noexecstack',
          // The driver is gcc's, which cannot mark r9 as clang does.
          ...(flags.includes('rwpi') ? ['-Wl,--no-warn-mismatch'] : []),
        ];
        return linkImage(elf, { inputs, cpu, board: boardFor(cpu) }).elf;
      });
      linkageSuite(
        driver,
        archive,
        'arm-none-eabi',
        flags.includes(COMPACT) ? 'armv6m' : kernelsOf(cpu),
      );
      stackSuite(driver, /-O[sz]/.test(flags) ? 'for size' : 'other');
      vectorSuite(call);

      if (!/pic-base|rwpi/.test(flags)) return;
      test('no routine of the assembly names r9, which an interrupt may read', () => {
        const listing = execFileSync('arm-none-eabi-objdump', ['-d', '-Mreg-names-raw', elf], {
          encoding: 'utf8',
          maxBuffer: 2 ** 28,
        });
        const routines = listing
          .split('\n\n')
          .filter((code) => /^\w+ <c9767_/.test(code) && /\t(bx|pop)/.test(code));
        expect(routines.length).toBeGreaterThan(8);
        expect(routines.filter((code) => /[ \t{]r9\b/.test(code))).toEqual([]);
      });
    },
  );
}

describeWith(needs, "the Cortex-M4's modelled cycles", () => {
  test('are within their budgets, and no secret changes them or a branch', async () => {
    const runs = await measure('.cache/m4/test', 'medium', 2);
    for (const [call, most] of Object.entries({
      ecdh: 1_400_000,
      keygen: 443_760,
      sign: 482_925,
    })) {
      const [first, second] = runs[call];
      expect(first, call).toEqual(second);
      expect(first.cycles, call).toBeLessThanOrEqual(most);
      expect(first.cycles, call).toBeGreaterThan(most / 2);
    }
    expect(runs.verify[0].trace).not.toBe(runs.verify[1].trace);
  });
});
