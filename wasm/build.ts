/**
 * `npm run build:wasm [-- MODULE...]` rebuilds the committed WebAssembly files. With `--check` it
 * fails if one is stale.
 */
import { availableParallelism } from 'node:os';
import { moduleNamed, modules } from '../native/gen/modules.ts';
import { embedModules } from './embed.ts';
import { linkWasm } from './link.ts';
import { buildScrypt } from './scrypt/build.ts';

const names = process.argv.slice(2).filter((argument) => argument !== '--check');
const moduleNames = names.filter((name) => name !== 'scrypt');
const waiting = (names.length ? moduleNames.map(moduleNamed) : modules).values();

async function work(): Promise<void> {
  for (const module of waiting) {
    const files = [module.wasm.simd, module.wasm.plain]
      .filter((build) => build !== undefined)
      .map(async (build) => ({ name: build.name, bytes: await linkWasm([module], build) }));
    await embedModules(await Promise.all(files));
  }
}

if (!names.length || names.includes('scrypt')) await buildScrypt();
await Promise.all(Array.from({ length: availableParallelism() }, work));
