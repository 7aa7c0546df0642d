/** The package's entry points, and the `exports` of package.json that follow from them. */
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';

/** Each file of src/entries is an entry of its own, such as `curve9767/montgomery`. */
export const ENTRY_NAMES: readonly string[] = readdirSync('src/entries')
  .filter((file) => file.endsWith('.ts'))
  .map((file) => basename(file, '.ts'))
  .sort();

/** Entries that run only in Node, as tools: each is a file of src/accelerate. */
export const TOOL_NAMES: readonly string[] = ['plugin', 'register'];

const getToolConditions = (name: string): object => ({
  types: `./dist/types/entries/${name}.d.ts`,
  default: `./dist/${name}.cjs`,
});

/**
 * Resolvers take the first condition that matches. Bundlers set `module`, which has one ES module for
 * each source file, with WebAssembly embedded. Under `workerd`, those modules import dist/*.wasm.
 * `node` is CommonJS with the addon loader, plus an ES wrapper; its entries share dist/shared-*.cjs.
 */
const getConditions = (name: string): object => ({
  types: { import: `./dist/${name}.d.ts`, require: `./dist/types/entries/${name}.d.ts` },
  workerd: `./dist/${name}.workerd.js`,
  module: `./dist/esm/entries/${name}.js`,
  node: { import: `./dist/${name}.js`, require: `./dist/${name}.cjs` },
  'curve9767-simd': `./dist/esm/entries/${name}.js`,
  import: `./dist/esm/entries/${name}.js`,
  require: `./dist/${name}.cjs`,
});

/** Returns the text of package.json with `exports` generated, and every other field unchanged. */
export function generatePackageJson(): string {
  const subpaths = ENTRY_NAMES.filter((name) => name !== 'index');
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  manifest.exports = {
    '.': getConditions('index'),
    ...Object.fromEntries(subpaths.map((name) => [`./${name}`, getConditions(name)])),
    ...Object.fromEntries(TOOL_NAMES.map((name) => [`./${name}`, getToolConditions(name)])),
    './package.json': './package.json',
  };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}
