/**
 * `npm run release` builds the addons of every target, and packs them with dist/ as it is into one
 * tarball in build/release. A lock file that names it therefore works on every system.
 */
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { parseArgs } from 'node:util';
import manifest from '../package.json' with { type: 'json' };
import { MAX_TARBALL_BYTES, TARGETS } from './package/targets.ts';

const OUTPUT_DIRECTORY = 'build/release';
const tarball = `${OUTPUT_DIRECTORY}/${manifest.name}-${manifest.version}.tgz`;

// Rejects any argument, such as the name of a system.
parseArgs({});
for (const path of ['prebuilds', OUTPUT_DIRECTORY]) rmSync(path, { recursive: true, force: true });
mkdirSync(OUTPUT_DIRECTORY, { recursive: true });
execFileSync(process.execPath, ['scripts/build-prebuilds.ts', ...Object.keys(TARGETS)], {
  stdio: 'inherit',
});
// Without --ignore-scripts, `prepack` would replace this machine's addon.
execFileSync('npm', [
  'pack',
  '--ignore-scripts',
  '--silent',
  '--pack-destination',
  OUTPUT_DIRECTORY,
]);

const { size } = statSync(tarball);
if (size > MAX_TARBALL_BYTES) {
  rmSync(tarball);
  throw new Error(`the tarball must be at most ${MAX_TARBALL_BYTES} bytes, but is ${size}`);
}
console.log(`Packed ${tarball}: ${size} bytes`);
