/** The generated sources that are not committed. */
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildSources } from '../../native/gen/build-sources.ts';
import { firmwareSources, hostSources, library } from '../../native/gen/modules.ts';
import { copyCheckout, node, ROOT } from '../support/project.ts';

const clone = copyCheckout();
const paths = Object.keys(buildSources);
const isInClone = (path) => existsSync(join(clone, path));

test('a clone has the sources of the C library, and none that the build writes', () => {
  const librarySources = [...hostSources(library), ...firmwareSources(library)];
  expect(librarySources.filter((path) => !isInClone(path))).toEqual([]);
  expect(paths.filter(isInClone)).toEqual([]);
});

test('Node alone writes them, and rewrites only a file that changed', async () => {
  const directory = copyCheckout();
  const getModifiedTime = (path) => statSync(join(directory, path)).mtimeMs;
  await node(directory, 'native/gen/build-sources.ts');
  const [stalePath, ...currentPaths] = paths;
  const expectedTimes = currentPaths.map(getModifiedTime);
  writeFileSync(join(directory, stalePath), 'stale');
  await node(directory, 'native/gen/build-sources.ts');
  expect(currentPaths.map(getModifiedTime)).toEqual(expectedTimes);
  expect(readFileSync(join(directory, stalePath))).toEqual(readFileSync(join(ROOT, stalePath)));
});
