/** vectors.js as a program for Node and as a page, and what either must report. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, expect } from 'vitest';
import { curves } from '../../native/gen/prime/curves.ts';
import { run } from '../support/native/build.ts';

export const ENTRIES = [
  'index',
  'montgomery',
  'nist',
  'curve13318',
  'hamburg',
  'ed25519',
  'hpke',
  'noise',
  'sha256',
  'aead',
  'hybrid',
];

export const bundle = (contents, options) =>
  buildSync({
    stdin: {
      contents: `import { runVectors } from './test/engines/vectors.js';${contents}`,
      resolveDir: '.',
    },
    bundle: true,
    write: false,
    ...options,
  }).outputFiles[0].text;

mkdirSync('.cache', { recursive: true });
export const scratch = mkdtempSync(resolve('.cache/engines-'));
afterAll(() => rmSync(scratch, { recursive: true }));

// The prime curves have one module for both back ends, so a run on wasm-scalar leaves them out.
const RUN = "runVectors(entries, process.env.CURVE9767_BACKEND !== 'wasm-scalar')";

const script = `${scratch}/vectors.cjs`;
const required = ENTRIES.map((name) => `${name}: require(process.argv[2] + '/${name}.cjs')`);
writeFileSync(
  script,
  bundle(`const entries = { ${required} }; console.log(JSON.stringify(${RUN}));`, {
    platform: 'node',
  }),
);

/** `command` starts Node. With no `forced` back end, the package chooses. */
export const runInNode = async (command, forced = '', dist = resolve('dist')) =>
  JSON.parse(await run([...command, script, dist], { CURVE9767_BACKEND: forced }));

/** The package reads CURVE9767_BACKEND from any global `process`, so the page lends it one. */
export const pageFiles = () => ({
  '/': '<!doctype html><script src="vectors.js"></script>',
  '/vectors.js': bundle(
    `${ENTRIES.map((name) => `import * as ${name} from './dist/${name}.browser.js';`).join('')}
    const entries = { ${ENTRIES} };
    globalThis.report = () => ${RUN};`,
    { banner: { js: 'var process = { env: { CURVE9767_BACKEND: location.search.slice(1) } };' } },
  ),
});

/** A wrong module fails its known answer, and the next back end is right: so the names matter. */
export function expectRight({ compared, wrong, backends }, main, others = main) {
  const expected = { curve9767: main };
  if (others) for (const { name } of curves) expected[name] = others;
  expect(wrong).toEqual([]);
  expect(compared).toBeGreaterThan(1000);
  expect(backends).toEqual(
    Object.fromEntries(
      Object.entries(expected).map(([curve, name]) => [curve, expect.objectContaining({ name })]),
    ),
  );
}

/** `reportOn` runs the vectors, with a forced back end or with ''. */
export async function expectBothModulesRight(reportOn, simd = 'wasm-simd') {
  expectRight(await reportOn(simd), 'wasm-simd');
  expectRight(await reportOn('wasm-scalar'), 'wasm-scalar', null);
}
