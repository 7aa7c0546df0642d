/** The files of src/ that the package is made from, and what each one imports. */
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BuildOptions, build } from 'esbuild';
import { unpackModule } from '../../src/bindings/embedding.ts';
import { ENTRY_NAMES } from './entries.ts';

export const OPTIONS = {
  target: 'es2022',
  format: 'esm',
  minifySyntax: true,
  supported: { 'class-static-blocks': false }, // Metro's parser rejects them
  logLevel: 'warning',
} as const satisfies BuildOptions;

export const getEntryPath = (name: string): string => `src/entries/${name}.ts`;

/** The modules that a library patched by src/accelerate imports. */
export const WRAPPER_PATHS: readonly string[] = readdirSync('src/accelerate/wrappers').map(
  (file) => `src/accelerate/wrappers/${file}`,
);

const { metafile } = await build({
  ...OPTIONS,
  entryPoints: [...ENTRY_NAMES.map(getEntryPath), ...WRAPPER_PATHS],
  bundle: true,
  outbase: 'src',
  outdir: 'dist',
  write: false,
  metafile: true,
  define: { module: 'undefined' },
});

/** Every file that an entry or a wrapper needs at run time, as a path from the root. */
export const FILES: readonly string[] = Object.keys(metafile.inputs);

export const getExportNames = (name: string): string[] =>
  metafile.outputs[`dist/entries/${name}.js`]?.exports ?? [];

/** Returns `file` and its transitive imports. */
export function getReachableFiles(file: string): Set<string> {
  const reached = new Set([file]);
  for (const next of reached) {
    for (const { path, external } of metafile.inputs[next]?.imports ?? []) {
      if (!external) reached.add(path);
    }
  }
  return reached;
}

export const EMBEDDED_MODULE = /generated[\\/]wasm-[^\\/]*\.ts$/;

/** The bytes of each WebAssembly module, by a name such as `wasm-simd`. */
export const MODULES = new Map<string, Uint8Array>();
for (const file of FILES.filter((path) => EMBEDDED_MODULE.test(path))) {
  const { default: text } = await import(pathToFileURL(file).href);
  MODULES.set(basename(file, '.ts'), unpackModule(text));
}

/** The modules that the export condition `curve9767-simd` leaves out, and their replacement. */
export const SCALAR = /^wasm-scalar/;
export const REJECT_SCALAR =
  "() => { throw new Error('the export condition curve9767-simd leaves it out'); }";
