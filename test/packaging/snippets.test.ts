/** Each JavaScript or TypeScript block of the docs is a whole program, and must run as it stands. */
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transform } from 'esbuild';
import { expect, test } from 'vitest';
import { checkoutFiles, install, pack, ROOT, run } from '../support/project.ts';

const BLOCK = /^([ \t]*)```(ts|js|typescript|javascript|mjs|cjs)\b.*\n([\s\S]*?)^\1```/gm;

const snippets = checkoutFiles()
  .filter((file) => file.endsWith('.md'))
  .flatMap((file) => {
    const text = readFileSync(join(ROOT, file), 'utf8');
    return [...text.matchAll(BLOCK)].map(({ 2: language, 3: source, index }) => [
      `${file}:${text.slice(0, index).split('\n').length}`,
      language.startsWith('t') ? 'ts' : 'js',
      source,
    ]);
  });

const project = await install((await pack()).path);

test('the docs have snippets', () => {
  expect(snippets.length).toBeGreaterThan(0);
});

/** Returns the block of `npx curve9767` commands that follows `heading` in `page`. */
function readCommands(page, heading) {
  const [, section] = readFileSync(join(ROOT, page), 'utf8').split(`\n## ${heading}\n`);
  return /```sh\n(npx curve9767 [^`]*)```/.exec(section)[1];
}

test("the README's commands encrypt and decrypt a file", async () => {
  writeFileSync(join(project, 'backup.tar'), 'a backup');
  await run(project, ['sh', '-ec', readCommands('README.md', 'Encrypt a file')]);
  expect(readFileSync(join(project, 'backup.age'), 'latin1')).toMatch(
    /^age-encryption\.org\/v1\n-> mlkem768x25519 /,
  );
  expect(readFileSync(join(project, 'restored.tar'), 'utf8')).toBe('a backup');
});

test("the manual's commands sign a release, and a second run loses neither key file", async () => {
  const commands = readCommands('docs/command.md', 'Sign a file');
  writeFileSync(join(project, 'app.bin'), 'a release');
  expect((await run(project, ['sh', '-ec', commands])).stderr).toContain('Good signature');
  const readKeyFiles = () =>
    ['release.key', 'release.pub'].map((name) => readFileSync(join(project, name), 'utf8'));
  const keyFiles = readKeyFiles();
  await expect(run(project, ['sh', '-ec', commands])).rejects.toThrow('"release.key" exists');
  expect(readKeyFiles()).toEqual(keyFiles);
});

test.each(snippets)('%s runs', async (sourcefile, loader, source) => {
  const { code } = await transform(source, { loader, sourcefile, target: 'node26' });
  const file = /\brequire\(/.test(source) && !/^\s*import /m.test(source) ? 'main.cjs' : 'main.mjs';
  const cwd = mkdtempSync(join(project, 'snippet-'));
  writeFileSync(join(cwd, file), code);
  expect((await run(cwd, [process.execPath, file])).stderr).toBe('');
});
