/** A program for Node that runs all the vectors and records what the addons ran, and its checks. */
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { modules } from '../../native/gen/modules.ts';
import { HEADER_BACKEND } from '../../src/generated/constants.ts';
import { run } from '../support/native/run.ts';
import { bundle, ENTRIES, expectRight, scratch } from './programs.ts';

/** `node ADDON_PROGRAM PACKAGE [HAMBURG_PACKAGE]` prints a report in JSON. */
export const ADDON_PROGRAM = join(scratch, 'addon-vectors.cjs');

const source = `
  import { runBatchVectors } from './test/engines/batch-vectors.js';

  const calls = { run: {}, runAsync: {} };
  const { dlopen } = process;
  process.dlopen = (loaded, file) => {
    dlopen(loaded, file);
    const addon = loaded.exports;
    for (const method of Object.keys(calls)) {
      const call = addon[method];
      addon[method] = (buffer, ...external) => {
        const header = new Uint32Array(buffer.buffer, buffer.byteOffset, ${HEADER_BACKEND + 1});
        const { module, name } = addon.backends[header[${HEADER_BACKEND}]];
        calls[method][module] = name;
        return call(buffer, ...external);
      };
    }
  };

  const [main, hamburg = main] = process.argv.slice(2);
  const load = (name) => require((name === 'hamburg' ? hamburg : main) + '/dist/' + name + '.cjs');
  const entries = Object.fromEntries(${JSON.stringify(ENTRIES)}.map((name) => [name, load(name)]));
  const single = runVectors(entries, true);
  runBatchVectors(entries).then((batch) => console.log(JSON.stringify({ single, batch, calls })));`;
writeFileSync(ADDON_PROGRAM, bundle(source, { platform: 'node' }));

/** Returns a new directory with a copy of dist/, to which the caller adds prebuilds/. */
export function createPackage() {
  const directory = mkdtempSync(join(scratch, 'package-'));
  cpSync('dist', join(directory, 'dist'), { recursive: true });
  return directory;
}

/** Builds a release's addons for `target`. Returns a package that has them, and their objects' root. */
export async function buildPackage(target) {
  const [directory, objects] = [createPackage(), join(scratch, 'objects')];
  const options = ['--out', join(directory, 'prebuilds'), '--objects', objects];
  await run([process.execPath, 'scripts/build-prebuilds.ts', ...options, target]);
  return { directory, objectRoot: join(objects, target) };
}

/** Expects right results in ADDON_PROGRAM's `output`, and every module to have run on the addon. */
export function expectAddonRight(output, mainBackend, primeBackend = mainBackend) {
  const { single, batch, calls } = JSON.parse(output);
  expectRight(single, mainBackend, primeBackend);
  expect(batch.wrong).toEqual([]);
  expect(batch.compared).toBeGreaterThan(500);
  expect(calls.run).toEqual(
    Object.fromEntries(
      modules.map(({ name, addon }) => [name, addon === 'curves' ? primeBackend : mainBackend]),
    ),
  );
  expect(calls.runAsync).toMatchObject({ curve9767: mainBackend, x25519: primeBackend });
}
