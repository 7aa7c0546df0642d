/** Builds dist/ from src/. scripts/package/entries.ts lists the file that each runtime loads. */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { writeBuildSources } from '../native/gen/build-sources.ts';
import { ENTRY_NAMES, TOOL_NAMES } from './package/entries.ts';

writeBuildSources();
// These read src/ as they load, so they are imported once its generated files exist.
const { buildDeclarations } = await import('./package/declarations.ts');
const { buildForBundlers } = await import('./package/for-bundlers.ts');
const { buildForNode, createModuleLoader } = await import('./package/for-node.ts');
const { EMBEDDED_MODULE, getEntryPath, MODULES, OPTIONS, WRAPPER_PATHS } = await import(
  './package/sources.ts'
);

/** These entries have no WebAssembly of their own, so they import that of other entries. */
const ENTRIES_WITHOUT_MODULES = ['frost', 'image', 'noble', 'oprf'];

const externalizeModules: Plugin = {
  name: 'externalize modules',
  setup(bundler) {
    bundler.onResolve({ filter: /\/wasm-[^/]*\.ts$/ }, ({ path }) => ({
      path: `./esm/generated/${basename(path, '.ts')}.js`,
      external: true,
      sideEffects: false,
    }));
  },
};

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');

for (const [name, module] of MODULES) writeFileSync(`dist/${name}.wasm`, module);
await buildForNode();
await buildForBundlers();
// For a page with no bundler, each entry is also one file.
for (const name of ENTRY_NAMES) {
  await build({
    ...OPTIONS,
    entryPoints: [getEntryPath(name)],
    bundle: true,
    minify: true,
    outfile: `dist/${name}.browser.js`,
    define: { module: 'undefined' },
    plugins: ENTRIES_WITHOUT_MODULES.includes(name) ? [externalizeModules] : [],
  });
}
const loadPackageModules: Plugin = {
  name: 'load package modules',
  setup: (bundler) =>
    bundler.onLoad({ filter: EMBEDDED_MODULE }, ({ path }) => createModuleLoader(path, 'require')),
};
/** One CommonJS file with its own copy of the bindings, which loads the package's addon or WebAssembly. */
const STANDALONE: BuildOptions = {
  ...OPTIONS,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  external: ['curve9767', '#node-*', './wasm-*.cjs'],
  plugins: [loadPackageModules],
};
// The command imports the package's public API, and needs one native operation that no entry exports.
await build({ ...STANDALONE, entryPoints: ['src/cli/main.ts'], outfile: 'dist/cli.cjs' });
await build({
  ...STANDALONE,
  stdin: {
    contents: WRAPPER_PATHS.map((path) => `export * from './${path}';`).join(''),
    resolveDir: '.',
  },
  outfile: 'dist/wrappers.cjs',
});
for (const name of [...TOOL_NAMES, 'webpack-loader']) {
  const entryPoints = [`src/accelerate/${name}.ts`];
  await build({ ...STANDALONE, entryPoints, outfile: `dist/${name}.cjs` });
}
buildDeclarations();
