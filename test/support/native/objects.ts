/** The object files that an addon was linked from, apart from its binding to Node. */
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { run } from './run.ts';

export const objectFolder = (core, root = '.') => join(root, 'build/Release/obj.target', core.name);

export const addonNeeds = { 'the addon (`npm run build`)': existsSync('build/Release/obj.target') };

export const bindingObject = (core, root) =>
  join(objectFolder(core, root), 'native/src/napi/addon.o');

export const addonObjects = (core, root) =>
  readdirSync(objectFolder(core, root), { recursive: true })
    .filter((file) => file.endsWith('.o') && basename(file) !== 'addon.o')
    .map((file) => join(objectFolder(core, root), file));

/**
 * Builds one target's addons of a release, apart from other tests' builds. Returns their root. Zig's
 * cache key includes the working directory, so this runs in the same one as every other build.
 */
export async function buildPublished(target) {
  const objects = '.cache/published/objects';
  const options = ['--out', '.cache/published/addons', '--objects', objects];
  await run([process.execPath, 'scripts/build-prebuilds.ts', ...options, target]);
  return join(objects, target);
}
