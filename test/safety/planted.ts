/** Test builds of the TypeScript API, each with one fault. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { loadEntry } from '../../scripts/load-api.ts';

/** Bundles the API with `right` replaced by `wrong` in one file. Gives its name for loadEntry. */
export async function plantedEntry([file, right, wrong]) {
  const path = resolve('src', file);
  const text = readFileSync(path, 'utf8');
  if (!text.includes(right)) throw new Error(`the fault cannot be planted: ${file} lacks ${right}`);
  const plant = (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, (loaded) =>
      loaded.path === path ? { contents: text.replace(right, wrong), loader: 'ts' } : undefined,
    );
  // One folder down, as dist/ is, so that it finds the addon.
  const name = `.cache/planted-${createHash('sha1').update(`${file}${right}${wrong}`).digest('hex')}`;
  await build({
    entryPoints: ['src/entries/index.ts'],
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'es2022',
    outfile: `${name}.cjs`,
    plugins: [{ name: 'plant', setup: plant }],
    logLevel: 'error',
  });
  return `../${name}`;
}

export const plantedApi = async (fault, backend = 'wasm-simd') =>
  loadEntry(await plantedEntry(fault), backend, (api) => api.backend());
