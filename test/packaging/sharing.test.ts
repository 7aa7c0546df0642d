/** Entries share their files. The build here has one more, made of two others and an internal file. */
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { loadEntry } from '../../scripts/load-api.ts';
import { copyCheckout, node, output, ROOT } from '../support/project.ts';

const copy = copyCheckout();
symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
writeFileSync(
  join(copy, 'src/entries/mixed.ts'),
  `export { Curve9767Error } from '../runtime/errors.ts';
   export { ecdh, Point } from './index.ts';
   export { x25519 } from './montgomery.ts';`,
);
await node(copy, 'scripts/build-js.ts');

const comparing = (file) => `
  import * as index from './dist/${file('index')}';
  import * as mixed from './dist/${file('mixed')}';
  import * as montgomery from './dist/${file('montgomery')}';
  const others = { ...index, ...montgomery };
  console.log(Object.keys(mixed).filter((name) => mixed[name] === others[name]).sort().join());`;
const ALL = 'Curve9767Error,Point,ecdh,x25519\n';

test('in Node, an entry made of others has their very objects', async () => {
  expect(
    await node(
      copy,
      '--input-type=module',
      '-e',
      comparing((name) => `${name}.js`),
    ),
  ).toBe(ALL);
});

test('in a bundle too', async () => {
  const stdin = { contents: comparing((name) => `esm/entries/${name}.js`), resolveDir: copy };
  await build({ stdin, bundle: true, outfile: join(copy, 'bundle.cjs') });
  expect(await node(copy, 'bundle.cjs')).toBe(ALL);
});

/** The command and the files of src/accelerate share no object with the entries. */
const STANDALONE_FILE = /^(cli|plugin|register|webpack-loader|wrappers)\.cjs$/;

test('no source file is in two CommonJS files', () => {
  const sources = readdirSync(join(copy, 'dist'))
    .filter((file) => file.endsWith('.cjs') && !STANDALONE_FILE.test(file))
    .flatMap((file) => [
      ...new Set(readFileSync(join(copy, 'dist', file), 'utf8').match(/^\/\/ src\/.*/gm)),
    ]);
  expect(sources).toContain('// src/runtime/errors.ts');
  expect(sources).toEqual([...new Set(sources)]);
});

async function filesLoadedBy(entry, use) {
  const source = `require('./dist/${entry}.cjs').${use}; console.log(Object.keys(require.cache).join())`;
  const env = { CURVE9767_BACKEND: 'wasm-simd' };
  return (await output(copy, [process.execPath, '-e', source], { env })).match(/[\w-]+(?=\.cjs)/g);
}

test.each([
  ['index', 'ecdh.keygen()', ['wasm-simd']],
  ['montgomery', 'x25519.keygen()', ['wasm-simd-x25519']],
  ['mixed', 'x25519.keygen()', ['wasm-simd-x25519']],
  ['mixed', 'ecdh', []],
])('%s loads only the WebAssembly that %s needs', async (entry, use, expected) => {
  const files = await filesLoadedBy(entry, use);
  expect(files.filter((file) => file.startsWith('wasm-'))).toEqual(expected);
});

test('the main entry loads at most two chunks', async () => {
  expect((await filesLoadedBy('index', 'ecdh')).length).toBeLessThanOrEqual(3);
});

test('loadEntry gives a copy that shares nothing, and leaves the ordinary one whole', async () => {
  const main = await import('curve9767');
  const fresh = loadEntry('index', 'wasm-simd', (api) => api.backend());
  expect(fresh.Curve9767Error).not.toBe(main.Curve9767Error);
  expect((await import('curve9767/nist')).Curve9767Error).toBe(main.Curve9767Error);
});
