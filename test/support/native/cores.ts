/** A core is a set of modules that the checks build together. Each addon's modules are one. */
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { linkedList } from '../../../native/gen/emit.ts';
import { addons, boundSources, moduleNamed } from '../../../native/gen/modules.ts';
import { listOf } from '../../../native/gen/outputs.ts';

/** `list` is the source that links the modules. */
export const coreOf = (name, modules, list) => ({
  name,
  modules,
  sources: [list, ...boundSources(modules)],
  assembly: boundSources(modules).filter((path) => path.endsWith('.S')),
  /** The committed files in src/generated, each with the module that it holds. */
  wasmFiles: modules.flatMap((module) =>
    [module.wasm.simd, module.wasm.plain].flatMap((build) =>
      build ? [{ name: build.name, module }] : [],
    ),
  ),
});

export const cores = Object.entries(addons).map(([name, set]) => coreOf(name, set, listOf(name)));

export const wasmNames = cores.flatMap((core) => core.wasmFiles.map(({ name }) => name));

export const curve9767 = cores.find(({ name }) => name === 'curve9767');
export const curves = cores.find(({ name }) => name === 'curves');

/** Returns a core of one module, for a test that would otherwise compile modules it never calls. */
export function createSingleModuleCore(name) {
  const [directory, modules] = ['.cache/cores', [moduleNamed(name)]];
  const list = `${directory}/${name}.c`;
  mkdirSync(directory, { recursive: true });
  // Another test process may be compiling the file, so it is replaced atomically.
  writeFileSync(`${list}.${process.pid}`, linkedList(directory, modules));
  renameSync(`${list}.${process.pid}`, list);
  return coreOf(`${name} alone`, modules, list);
}

/**
 * The optimisation levels at which each compiler builds a core for the secret-tracking and residue
 * checks. Only the addon's build compiles the prime curves, always at -O2, and published.test.ts
 * checks clang's code for them. The C library's sources may be compiled with any flags.
 */
export const getOptimisationLevels = (core) =>
  core === curves ? { gcc: ['-O2'] } : { gcc: ['-O2'], clang: ['-O2', '-O3', '-Os'] };
