import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { backend } from 'curve9767';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { publicFunctions } from '../../native/firmware/toolchain.ts';
import manifest from '../../package.json' with { type: 'json' };
import { findProgram } from '../../scripts/programs.ts';
import { describeWith } from '../support/needs.ts';
import { apiSuite } from './support/api-suite.ts';
import { buildDriver, startDriver } from './support/driver.ts';
import { HEADER } from './support/header.ts';
import { vectorSuite } from './support/vector-suite.ts';

const LIBRARY_DIRECTORY = '.cache/m0/host/curve9767';
const LIBRARY = `${LIBRARY_DIRECTORY}/libcurve9767.so`;
const runTool = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' });

describeWith({ cmake: findProgram('cmake') }, 'the CMake target on this machine', () => {
  const called = new Set(['curve9767_backend', 'curve9767_status_to_string']);
  let driver: ReturnType<typeof startDriver>;
  const call = (name, ...args) => {
    called.add(name);
    return driver.call(name, ...args);
  };
  beforeAll(async () => {
    const settings = {
      // test/packaging/c-library.test.ts builds the static library.
      BUILD_SHARED_LIBS: 'ON',
      CMAKE_BUILD_TYPE: 'Debug',
      CMAKE_C_FLAGS_DEBUG: '-O0 -Wall -Wextra -Werror',
    };
    driver = startDriver(await buildDriver('host', settings));
  });
  afterAll(() => driver?.stop());

  test('picks the same kernels as the addon', async () => {
    const { name } = backend();
    expect(await driver.backend()).toMatch(name.startsWith('wasm') ? /^[a-z\d]+$/ : name);
  });
  test('exports the functions of the header, and nothing else', () => {
    const exported = runTool('nm', '--dynamic', '--defined-only', '--just-symbols', LIBRARY);
    expect(exported.trimEnd().split('\n').sort()).toEqual(publicFunctions().sort());
  });
  test('has the minor version in its name, and binds its imports at load time', () => {
    const dynamicSection = runTool('readelf', '--dynamic', LIBRARY);
    expect(dynamicSection).toContain(
      `[libcurve9767.so.${manifest.version.split('.', 2).join('.')}]`,
    );
    expect(dynamicSection).toContain('BIND_NOW');
  });
  const runProgram = (input) => {
    const program = '.cache/m0/program';
    const flags = ['-Wall', '-Werror', '-Inative/include', '-o', program];
    execFileSync(
      'cc',
      [...flags, '-xc', '-', '-xnone', LIBRARY, `-Wl,-rpath,${LIBRARY_DIRECTORY}`],
      { input },
    );
    return spawnSync(program, { encoding: 'utf8' });
  };
  test("the manual's program runs", () => {
    const [, input] = /^```c\n(.*?)^```/ms.exec(readFileSync('docs/embedded.md', 'utf8'));
    expect(runProgram(input).status).toBe(0);
  });
  test('a damaged key does not repeat a nonce, and an erased one is blamed', () => {
    expect(runProgram(readFileSync('test/c-api/damaged-key.c')).stdout).toBe(
      'damaged key: status 4, same nonce 0\nerased key: status 4\n',
    );
  });
  test('each status has its own description, and the version is that of the package', () => {
    const { stdout } = runProgram(readFileSync('test/c-api/descriptions.c'));
    const [major, minor, patch] = manifest.version.split('.').map(Number);
    const [versions, ...descriptions] = stdout.trimEnd().split('\n');
    expect(versions).toBe(`${manifest.version} ${major * 10000 + minor * 100 + patch}`);
    const [, enumerators] = /enum \{([^}]*)\} curve9767_status;/.exec(HEADER);
    const statusCount = enumerators.match(/CURVE9767_\w+/g).length;
    const known = descriptions.filter((description) => description !== 'unknown status');
    expect(known).toEqual(descriptions.slice(1, 1 + statusCount));
    expect([known[0], new Set(known.filter(Boolean)).size]).toEqual(['success', statusCount]);
  });
  vectorSuite(call);
  apiSuite(call, 37);
  test('these tests call every function of the header', () => {
    expect([...called].sort()).toEqual(publicFunctions().sort());
  });
});
