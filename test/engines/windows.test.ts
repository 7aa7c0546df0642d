/** The published Windows x64 addons, under Wine. */
import { copyFileSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { backend } from 'curve9767';
import { x25519 } from 'curve9767/montgomery';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { manifestsFlag } from '../../native/gen/details.ts';
import { TARGETS } from '../../scripts/package/targets.ts';
import { findTool } from '../../scripts/toolchain.ts';
import { attempt, faultFlags, onX86Linux, run } from '../support/native/build.ts';
import { cores, curve9767 } from '../support/native/cores.ts';
import { addonObjects } from '../support/native/objects.ts';
import { describeWith } from '../support/needs.ts';
import { debianProgram, pinnedTools } from '../support/tools.ts';
import { ADDON_PROGRAM, buildPackage, expectAddonRight } from './addon-program.ts';
import { expectRight, scratch } from './programs.ts';

const needs = {
  'x86-64 Linux': onX86Linux,
  ...debianProgram('wine', 'wine wine64'),
  ...pinnedTools('zig', 'node-windows'),
};

const WINE_ENVIRONMENT = {
  WINEPREFIX: join(scratch, 'wine'),
  WINEDEBUG: '-all',
  // No prompt to install Mono or Gecko, and no debugger that waits after a crash.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winedbg.exe=',
  NODE_SKIP_PLATFORM_CHECK: '1',
};

/** Returns the standard output. Node cannot open a Unix pipe under Wine 8, so it goes to a file. */
async function runInWine(...command) {
  const path = join(scratch, 'wine-output');
  const redirected = ['sh', '-c', 'exec timeout 300 wine "$@" </dev/null >"$0" 2>&1', path];
  const { status } = await attempt([...redirected, ...command], WINE_ENVIRONMENT);
  const output = readFileSync(path, 'utf8');
  if (status !== 0) throw new Error(`${command[0]} exited with status ${status}:\n${output}`);
  return output;
}

describeWith(needs, 'the published Windows addons', () => {
  const nodePath = join(findTool('node-windows') ?? '', 'node.exe');
  let published = {};

  beforeAll(async () => {
    published = await buildPackage('win32-x64');
    await runInWine('wineboot', '--init');
  }, 1_200_000);

  afterAll(() => attempt(['wineserver', '--kill'], WINE_ENVIRONMENT));

  test.each(['node.exe', 'app.exe'])('compute the vectors in a host named %s', async (name) => {
    // Each host has a directory of its own, where Windows finds no node.exe for app.exe.
    const host = join(mkdtempSync(join(scratch, 'host-')), name);
    copyFileSync(nodePath, host);
    const output = await runInWine(host, ADDON_PROGRAM, published.directory);
    expectAddonRight(output, backend().name, x25519.backend().name);
  });

  test.each([
    ['napi_create_promise', 'the host executable does not export napi_create_promise'],
    ['napi_throw_error', 'did not load'],
  ])('fall back to WebAssembly in a host without %s', async (name, reason) => {
    // Raising the last letter renames the export, and keeps the export table sorted.
    const renamed = name.slice(0, -1) + String.fromCharCode(name.charCodeAt(name.length - 1) + 1);
    const executable = readFileSync(nodePath, 'latin1').replaceAll(`${name}\0`, `${renamed}\0`);
    const host = join(scratch, 'incomplete.exe');
    writeFileSync(host, executable, 'latin1');
    const { single, batch } = JSON.parse(await runInWine(host, ADDON_PROGRAM, published.directory));
    expectRight(single, 'wasm-simd');
    expect(batch.wrong).toEqual([]);
    for (const curve of ['curve9767', 'x25519']) {
      expect(single.backends[curve].reason).toContain(reason);
    }
  });

  /** With a `fault` of faults.h, the published run.o is replaced by one that has it. */
  async function runResidueCheck(core, fault = undefined) {
    const compiler = [join(findTool('zig'), 'ziglang/zig'), 'cc', '-target', TARGETS['win32-x64']];
    const command = [...compiler, '-std=c23', '-O2'];
    const [program, faultyObject] = [join(scratch, 'residue.exe'), join(scratch, 'run.o')];
    if (fault) {
      await run([
        ...command,
        ...faultFlags(fault),
        '-c',
        'native/src/runtime/run.c',
        '-o',
        faultyObject,
      ]);
    }
    const objects = addonObjects(core, published.objectRoot).map((object) =>
      fault && object.endsWith('/run.o') ? faultyObject : object,
    );
    // With -s, Zig reuses the C runtime that it built for the addons.
    const inputs = [manifestsFlag(core.modules), 'test/support/residue/residue.c', ...objects];
    await run([...command, '-s', ...inputs, '-o', program]);
    return runInWine(program);
  }

  test.each(cores)('of $name wipe the stack and registers, and keep the ABI', async (core) => {
    expect(await runResidueCheck(core)).toContain('portable');
  });

  // Without the clobbers of wipe_base_registers, vzeroall destroys the caller's xmm6 to xmm15.
  test.each([
    ['shallow_wipe', /ecdh of 1 on portable: .* depth of \d{4}/],
    ['dirty_registers', /residue_windows\.h:\d+: .*XSAVE_XMM_OFFSET/],
  ])('would fail that check with the fault %s', async (fault, report) => {
    await expect(runResidueCheck(curve9767, fault)).rejects.toThrow(report);
  });
});
