/** Every module, and the sources of any set of them. */
import { existsSync, readdirSync } from 'node:fs';
import type { Module } from './manifest.ts';

const DIRECTORY = new URL('../src/modules/', import.meta.url);
const manifests = readdirSync(DIRECTORY)
  .sort()
  .map((name) => new URL(`${name}/manifest.ts`, DIRECTORY))
  .filter((manifest) => existsSync(manifest));

export const modules: readonly Module[] = (
  await Promise.all(manifests.map(async ({ href }) => (await import(href)).default as Module[]))
).flat();

export function moduleNamed(name: string): Module {
  const found = modules.find((module) => module.name === name);
  if (!found) throw new Error(`${name} is not one of ${modules.map((m) => m.name).join(', ')}`);
  return found;
}

export const tableOf = ({ directory, name }: Module): string => `${directory}/generated/${name}.c`;

const runtime = (...names: string[]): string[] =>
  names.map((name) => `native/src/runtime/${name}.c`);

const sourcesOf = (set: readonly Module[]): string[] => [
  ...runtime('choice', 'run', 'self_test'),
  ...new Set(set.flatMap((module) => [tableOf(module), ...module.sources])),
];

/** All that an addon or a WebAssembly file needs but its binding, and the list of its modules. */
export const boundSources = (set: readonly Module[]): string[] => [
  ...runtime('call_buffer'),
  ...sourcesOf(set),
];

function libraryOf(module: Module): NonNullable<Module['library']> {
  if (!module.library) throw new Error(`${module.name} has no C API, and so no firmware`);
  return module.library;
}

/** The functions of curve9767.h on a host, without the modules that they call. */
export const publicSources = (set: readonly Module[]): string[] => [
  ...runtime('default_backend'),
  ...set.flatMap((module) => libraryOf(module).host),
];

export const hostSources = (set: readonly Module[]): string[] => [
  ...sourcesOf(set),
  ...publicSources(set),
];

export const firmwareSources = (set: readonly Module[]): string[] => [
  ...new Set(set.flatMap((module) => libraryOf(module).firmware)),
];

/** The modules of the C library. */
export const library: readonly Module[] = modules.filter((module) => module.library);

/** The modules of each addon. There are two, so that a program loads only the curves that it uses. */
export const addons: Readonly<Record<Module['addon'], Module[]>> = {
  curve9767: modules.filter((module) => module.addon === 'curve9767'),
  curves: modules.filter((module) => module.addon === 'curves'),
};
