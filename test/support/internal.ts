import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { vi } from 'vitest';

/** Evaluates the bindings as if they were a file of dist/, so that they find the addon. */
function loadInternals() {
  const contents = `
    export { loadAddon } from './src/bindings/addon.ts';
    export * as native from './src/generated/curve9767.ts';`;
  const stdin = { contents, resolveDir: '.' };
  const { outputFiles } = buildSync({
    stdin,
    bundle: true,
    format: 'cjs',
    platform: 'node',
    write: false,
    logLevel: 'error',
  });
  const filename = resolve('dist/internal.cjs');
  const module = { exports: {}, filename, require: createRequire(filename) };
  new Function('module', outputFiles[0].text)(module);
  return module.exports;
}

const { native, loadAddon } = loadInternals();

export const rawAddon = () => loadAddon(native.nativeModule.files);

/** Returns new wrappers on the back end `name`, for operations that the API does not expose. */
export function loadWrappers(name) {
  vi.stubEnv('CURVE9767_BACKEND', name);
  const wrappers = loadInternals().native;
  wrappers.nativeModule.load();
  vi.unstubAllEnvs();
  return wrappers;
}
