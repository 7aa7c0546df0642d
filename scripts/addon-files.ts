/** Running node-gyp, and putting what it built where src/bindings/addon.ts looks. */
import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** Where the running Node is installed, with its headers. */
export const NODE_PREFIX: string = join(dirname(realpathSync(process.execPath)), '..');

/** Builds every target of binding.gyp. */
export function runGyp(args: string[]): SpawnSyncReturns<string> {
  const local = existsSync(join(NODE_PREFIX, 'include/node/node_api.h'));
  const gyp = createRequire(import.meta.url).resolve('node-gyp/bin/node-gyp.js');
  return spawnSync(
    process.execPath,
    [
      gyp,
      ...args,
      '--jobs=max',
      '--loglevel=error',
      ...(local ? [`--nodedir=${NODE_PREFIX}`] : []),
    ],
    { encoding: 'utf8' },
  );
}

/** Replaces `target` with the addons built in `directory`, each with its checksum beside it. */
export function installAddons(directory: string, target: string): void {
  const built = join(directory, 'build/Release');
  rmSync(target, { recursive: true, force: true });
  mkdirSync(target, { recursive: true });
  for (const name of readdirSync(built).filter((file) => file.endsWith('.node'))) {
    const addon = readFileSync(join(built, name));
    writeFileSync(join(target, name), addon);
    writeFileSync(join(target, `${name}.sha256`), createHash('sha256').update(addon).digest('hex'));
  }
}
