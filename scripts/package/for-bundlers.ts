/**
 * One ES module for each source file, so that a bundler drops whole files and keeps the rest once.
 * What differs by export condition is imported by a `#` name, which package.json maps.
 */
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { build } from 'esbuild';
import { ENTRY_NAMES } from './entries.ts';
import { FILES, MODULES, OPTIONS, REJECT_SCALAR } from './sources.ts';

const SLICES = 'src/bindings/slices.ts';

function writeSource(path: string, code: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${code.trimEnd()}\n`);
}

/** A module's text imports the one before it by its path, so that a page can load it too. */
const withBuiltImports = (path: string, code: string): string =>
  (basename(path).startsWith('wasm-')
    ? code
    : code.replaceAll(/(from |import )"\.[^"]*\/(wasm-[^"/]*|slices)\.ts";$/gm, '$1"#$2";')
  ).replaceAll(/(from |import )"(\.[^"]*)\.ts";$/gm, '$1"$2.js";');

function writeForWorkerd(): void {
  // workerd compiles no bytes at run time, so each module is a file that it imports.
  for (const name of MODULES.keys()) {
    writeSource(
      `dist/workerd/${name}.js`,
      `import compiled from '../${name}.wasm';\nexport default () => compiled;`,
    );
  }
  // A task is cancelled with the request that started it, and would block the calls of other
  // requests indefinitely. So async calls run in microtasks, before another request starts.
  if (!FILES.includes(SLICES))
    throw new Error(`workerd requires a replacement for ${SLICES}, which no entry imports`);
  writeSource(
    'dist/workerd/slices.js',
    'export const runInTimeSlice = (work) => Promise.resolve().then(work);',
  );
  for (const name of ENTRY_NAMES) {
    writeSource(`dist/${name}.workerd.js`, `export * from './esm/entries/${name}.js';`);
  }
}

export async function buildForBundlers(): Promise<void> {
  const { outputFiles } = await build({
    ...OPTIONS,
    entryPoints: [...FILES],
    outbase: 'src',
    outdir: 'dist/esm',
    define: { module: 'undefined' },
    write: false,
  });
  for (const { path, text } of outputFiles) writeSource(path, withBuiltImports(path, text));
  writeSource('dist/no-scalar.js', `export default ${REJECT_SCALAR};`);
  writeForWorkerd();
}
