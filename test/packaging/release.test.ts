/** `npm run release`, with a stand-in for the compiler: prebuilds.test.ts covers the real addons. */
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { copyCheckout, output, run } from '../support/project.ts';

const copy = copyCheckout();
writeFileSync(
  join(copy, 'scripts/build-prebuilds.ts'),
  `import { randomBytes } from 'node:crypto';
   import { mkdirSync, writeFileSync } from 'node:fs';
   for (const target of process.argv.slice(2)) {
     mkdirSync('prebuilds/' + target, { recursive: true });
     writeFileSync('prebuilds/' + target + '/curves.node', randomBytes(+process.env.ADDON_BYTES));
   }`,
);
const runRelease = (ADDON_BYTES) => run(copy, ['npm', 'run', 'release'], { env: { ADDON_BYTES } });

test('a release is one tarball with the addons of every system', async () => {
  await runRelease('1000');
  const tarball = `curve9767-${manifest.version}.tgz`;
  expect(readdirSync(join(copy, 'build/release'))).toEqual([tarball]);
  const listing = await output(copy, ['tar', 'tzf', `build/release/${tarball}`]);
  expect(listing.match(/[\w-]+(?=\/curves.node)/g).sort()).toEqual([
    ...['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-arm64-musl'],
    ...['linux-x64', 'linux-x64-musl', 'win32-x64'],
  ]);
});

test('a release above 15 MB fails, and leaves no tarball', async () => {
  await expect(runRelease('2200000')).rejects.toThrow('must be at most 15000000 bytes');
  expect(readdirSync(join(copy, 'build/release'))).toEqual([]);
});
