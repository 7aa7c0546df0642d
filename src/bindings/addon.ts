/** The back ends of the Node addon. */

import { CALL_BUFFER_BYTES, MAX_DATA } from '../generated/constants.ts';
import { fail } from '../runtime/errors.ts';
import { type Backend, type ExternalBuffers, getWords, type ModuleFiles } from './backend.ts';
import { getEnvironmentVariable, isPermitted, nodeProcess } from './environment.ts';

export interface Addon {
  /** Those of all its modules. */
  readonly backends: readonly {
    readonly module: string;
    readonly fingerprint: number;
    readonly name: string;
    readonly missing?: string;
  }[];
  run(callBuffer: Uint8Array, ...external: ExternalBuffers | []): void;
  /** Returns undefined if there is no memory for its copy of the call. */
  runAsync(callBuffer: Uint8Array, ...external: ExternalBuffers | []): Promise<void> | undefined;
  /** `runAsync`, but it uses the external buffers in place, so no other code may reach them. */
  runAsyncBorrowing: Addon['runAsync'];
  /** Returns the message of the first known answer that `backends[index]` gets wrong. */
  selfTest(index: number): string | undefined;
}

const LIBUV_THREADS = 4;
const UNSUPPORTED_HOST = 'the addon cannot be loaded in a browser or from a bundle';

/**
 * This file's CommonJS module, if a runtime loaded it from the package. A bundler's stand-in has no
 * file name, so a bundle never looks for an addon near its output directory.
 */
const ownModule: Partial<NodeJS.Module> | undefined =
  typeof module === 'object' ? module : undefined;

const loadedAddons = /* @__PURE__ */ new Map<string, Addon>();

/** Throws the reason if there is no usable addon. */
export function loadAddon({ addon, name, fingerprint }: ModuleFiles): Addon {
  const hasModule = ({ backends }: Addon): boolean =>
    backends.some((entry) => entry.module === name && entry.fingerprint === fingerprint);
  const cached = loadedAddons.get(addon);
  if (cached && hasModule(cached)) return cached;
  if (!nodeProcess || !ownModule?.filename || !ownModule.require) throw new Error(UNSUPPORTED_HOST);
  const fs: typeof import('node:fs') = ownModule.require('node:fs');
  const { join }: typeof import('node:path') = ownModule.require('node:path');
  const { createHash }: typeof import('node:crypto') = ownModule.require('node:crypto');
  const path = join(ownModule.filename, '../../prebuilds');
  if (!isPermitted({ name: 'read', path }) || !isPermitted({ name: 'ffi', path })) {
    throw new Error('the addon needs --allow-ffi and --allow-read');
  }

  const target = `${nodeProcess.platform}-${nodeProcess.arch}`;
  const failures: string[] = [];
  for (const directory of [target, `${target}-musl`]) {
    const file = join(path, directory, `${addon}.node`);
    if (!fs.existsSync(file)) continue;
    try {
      // A damaged library does not fail to load: it kills the process.
      const checksum = createHash('sha256').update(fs.readFileSync(file)).digest('hex');
      if (!fs.readFileSync(`${file}.sha256`, 'utf8').toLowerCase().includes(checksum)) {
        throw new Error('it is corrupt, so install the package again');
      }
      const loaded = { exports: {} as Addon };
      nodeProcess.dlopen(loaded, file);
      if (!hasModule(loaded.exports)) {
        throw new Error('it was built from another version of the library');
      }
      loadedAddons.set(addon, loaded.exports);
      return loaded.exports;
    } catch (error) {
      if (error instanceof RangeError) throw error;
      failures.push(`the addon for ${directory} did not load (${(error as Error).message})`);
    }
  }
  throw new Error(
    failures.join(' and ') ||
      `there is no addon for ${target}, and building one takes a C compiler`,
  );
}

/** Throws the reason if this CPU cannot run the back end. */
function createBackend(
  addon: Addon,
  files: ModuleFiles,
  name: string,
  size = CALL_BUFFER_BYTES,
): Backend {
  const index = addon.backends.findIndex(
    (entry) => entry.module === files.name && entry.name === name,
  );
  const missing = addon.backends[index]?.missing;
  if (index < 0) throw new Error('it is for another kind of CPU');
  if (missing) throw new Error(`this machine lacks ${missing}`);
  const callBuffer = new Uint8Array(size);
  const { run, runAsync } = addon;
  // Node waits for a worker's jobs before it frees that worker's buffers. Other hosts may not.
  const { bun, deno } = nodeProcess?.versions ?? ({} as NodeJS.Dict<string>);
  const runAsyncWithOutput = bun || deno ? runAsync : addon.runAsyncBorrowing;
  return {
    index,
    buffer: callBuffer,
    words: getWords(callBuffer),
    run: (external) =>
      external ? run(callBuffer, external[0], external[1], external[2]) : run(callBuffer),
    runBuffer: (buffer, external) => (external ? run(buffer, ...external) : run(buffer)),
    createLarger: (largerSize) => createBackend(addon, files, name, largerSize),
    runAsync: (buffer, external) =>
      (external?.[MAX_DATA] ? runAsyncWithOutput : runAsync)(buffer, ...(external ?? [])) ??
      fail('ERR_BACKEND', 'out of memory: an async call could not allocate a copy of its inputs'),
    threadCount: Math.max(1, Number(getEnvironmentVariable('UV_THREADPOOL_SIZE')) || LIBUV_THREADS),
  };
}

/** The result of each self-test that has run, by entry of an addon's `backends`. */
const selfTestResults = /* @__PURE__ */ new WeakMap<object, string | undefined>();

/**
 * Throws the reason if the back end `name` computes a known answer wrong. Every module of the main
 * addon must pass, since `backend()` reports for all of them. Each other curve reports its own.
 */
function assertSelfTest(addon: Addon, files: ModuleFiles, name: string): void {
  for (const [index, entry] of addon.backends.entries()) {
    if (entry.name !== name || (files.addon === 'curves' && entry.module !== files.name)) continue;
    if (!selfTestResults.has(entry)) selfTestResults.set(entry, addon.selfTest(index));
    const failure = selfTestResults.get(entry);
    if (failure) throw new Error(failure);
  }
}

/** The builds for pages and bundlers fold this condition, and so leave out the rest of the file. */
export function createAddonBackend(files: ModuleFiles, name: string): Backend {
  if (typeof module !== 'object') throw new Error(UNSUPPORTED_HOST);
  const addon = loadAddon(files);
  const backend = createBackend(addon, files, name);
  assertSelfTest(addon, files, name);
  return backend;
}
