/** The generated files that follow from the manifests, by path. */
import { enumOf, exportsOf, linkedList, moduleHeader, moduleTable } from './emit.ts';
import { constants } from './layout.ts';
import type { Module } from './manifest.ts';
import {
  addons,
  boundSources,
  firmwareSources,
  hostSources,
  library,
  modules,
  tableOf,
} from './modules.ts';
import { formatWrappers } from './wrappers.ts';

export type Outputs = Record<string, () => string>;

const DIRECTORY = 'native/generated';

/** The C of one module. */
export const outputsOf = (module: Module): Outputs => ({
  [tableOf(module).replace(/c$/, 'h')]: () => moduleHeader(module),
  [tableOf(module)]: () => moduleTable(module),
  ...module.generated,
});

/** The prime fields place their own vectors, and their addon is large. */
const ADDON_FLAGS: Record<string, string[]> = {
  curves: [
    ...['-fno-tree-vectorize', '-fno-tree-slp-vectorize'],
    ...['-fno-asynchronous-unwind-tables', '-fno-unwind-tables'],
  ],
};

export const listOf = (addon: string): string => `${DIRECTORY}/${addon}.c`;

function gypTargets(): string {
  const targets = Object.entries(addons).map(([name, set]) => ({
    target_name: name,
    // gyp would resolve a plain list against this file's real path, and not against binding.gyp.
    variables: { units: ['native/src/napi/addon.c', listOf(name), ...boundSources(set)] },
    sources: ['<@(units)'],
    cflags_c: ADDON_FLAGS[name] ?? [],
  }));
  return `${JSON.stringify({ targets }, null, 2)}\n`;
}

const cmakeList = (name: string, paths: string[]): string =>
  `set(${name}\n  ${paths.join('\n  ')})\n`;

/** What the C library needs. It is committed, so that a clone builds that library without Node. */
export const libraryOutputs: Outputs = {
  'native/src/runtime/generated/constants.h': () => `#pragma once\n\n${enumOf(constants)}`,
  [`${DIRECTORY}/sources.cmake`]: () =>
    cmakeList('host_sources', hostSources(library)) +
    cmakeList('firmware_sources', firmwareSources(library)),
};

/** What only the addons, WebAssembly and TypeScript need. It is not committed. */
export const bindingOutputs: Outputs = {
  'src/generated/constants.ts': () => exportsOf(constants),
  [`${DIRECTORY}/addons.gypi`]: gypTargets,
};

for (const [name, set] of Object.entries(addons)) {
  bindingOutputs[listOf(name)] = () => linkedList(DIRECTORY, set);
}

for (const module of modules) {
  Object.assign(module.library ? libraryOutputs : bindingOutputs, outputsOf(module));
  bindingOutputs[`src/generated/${module.name}.ts`] = () => formatWrappers(module);
}
