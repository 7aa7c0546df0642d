/**
 * The AVX-512 code of the published Linux x86-64 addons. It runs natively if this CPU can run it, and
 * otherwise, or with CURVE9767_FORCE_BOCHS=1, in Bochs.
 */
import { globSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { installAddons } from '../../scripts/addon-files.ts';
import { requiresBochs } from '../../scripts/requires-bochs.ts';
import { attempt, build, compile, compilers, run } from '../support/native/build.ts';
import { cores, curve9767, curves } from '../support/native/cores.ts';
import { addonObjects, bindingObject } from '../support/native/objects.ts';
import { describeWith } from '../support/needs.ts';
import { pinnedTools } from '../support/tools.ts';
import { ADDON_PROGRAM, buildPackage, createPackage, expectAddonRight } from './addon-program.ts';
import { BOCHS_TIMEOUT_SECONDS, bochsNeeds, runInBochs } from './bochs.ts';
import { scratch } from './programs.ts';

const needs = { ...compilers.gcc.needs, ...pinnedTools('zig'), ...(requiresBochs && bochsNeeds) };
const BUILD_TIMEOUT_SECONDS = 600;
const WALK = 'test/support/native/walk.c';

let published = {};

/**
 * Returns the linker's inputs for a core's published objects. Hamburg's avx512 takes its inverse
 * square roots with ADX where the CPU has it, so ADX is hidden in Bochs.
 */
async function getLinkInputs(core) {
  const objects = addonObjects(core, published.objectRoot);
  if (!requiresBochs) return { objects, flags: [] };
  const wrapper = await compile(['test/engines/without_adx.c'], { compiler: 'gcc' });
  return { objects: [...objects, ...wrapper], flags: ['-Wl,--wrap=c9767_get_cpu_features'] };
}

async function buildAvx512Program(source, core) {
  const { objects, flags } = await getLinkInputs(core);
  const mainFlags = [...flags, '-include', 'test/engines/avx512_only.h'];
  const [program] = await build(source, { core, compiler: 'gcc', objects, mainFlags });
  return [resolve(program)];
}

/** Every module runs from the published files, except that in Bochs Hamburg runs from a relink. */
async function buildVectorsCommand() {
  const command = [process.execPath, ADDON_PROGRAM, published.directory];
  if (!requiresBochs) return command;
  const { objects, flags } = await getLinkInputs(curves);
  const output = join(scratch, 'build/Release/curves.node');
  mkdirSync(dirname(output), { recursive: true });
  await run([
    'gcc',
    '-shared',
    ...flags,
    bindingObject(curves, published.objectRoot),
    ...objects,
    '-o',
    output,
  ]);
  const relinked = createPackage();
  installAddons(scratch, join(relinked, 'prebuilds/linux-x64'));
  return [...command, relinked];
}

const CHECKS = [
  {
    title: "computes every module's vectors in single, batch and async calls",
    buildCommand: buildVectorsCommand,
    verify: (output) => expectAddonRight(output, 'avx512'),
  },
  // The vectors reach every operation that the prime curves run in lanes, but not all of these.
  {
    title: 'of curve9767 agrees with the other back ends on every operation, singly and in lanes',
    buildCommand: () => buildAvx512Program(WALK, curve9767),
    async verify(output) {
      const objects = addonObjects(curve9767, published.objectRoot);
      const allBackends = await build(WALK, { core: curve9767, compiler: 'gcc', objects });
      expect(output).toBe(await run(allBackends));
    },
  },
  ...cores.map((core) => ({
    title: `of ${core.name} leaves nothing that depends on a secret in the stack or registers`,
    buildCommand: () => buildAvx512Program('test/support/residue/residue.c', core),
    verify: (output) => expect(output).toBe('avx512\n'.repeat(core.modules.length)),
  })),
];

describeWith(
  needs,
  `the published AVX-512 code, ${requiresBochs ? 'in Bochs' : 'natively'},`,
  () => {
    let results = [];

    beforeAll(
      async () => {
        published = await buildPackage('linux-x64');
        const commands = [];
        for (const { buildCommand } of CHECKS) commands.push(await buildCommand());
        if (requiresBochs) {
          const files = globSync(join(scratch, 'package-*/{dist/*.*,prebuilds/*/*}'));
          results = await runInBochs(commands, [ADDON_PROGRAM, ...files]);
        } else {
          for (const command of commands) results.push(await attempt(command));
        }
      },
      1000 * (BUILD_TIMEOUT_SECONDS + BOCHS_TIMEOUT_SECONDS),
    );

    for (const [index, { title, verify }] of CHECKS.entries()) {
      test(title, async () => {
        const { status, output } = results[index];
        expect(status, output).toBe(0);
        await verify(output);
      });
    }
  },
);
