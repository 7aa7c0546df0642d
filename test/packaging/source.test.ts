/** Building from a git repository, as a dependency and as a clone. */
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, test } from 'vitest';
import { findProgram } from '../../scripts/programs.ts';
import { describeWith } from '../support/needs.ts';
import {
  copyCheckout,
  createTestDirectory,
  install,
  node,
  ROOT,
  run,
  toolPath,
} from '../support/project.ts';
import { pinnedTools } from '../support/tools.ts';
import { BEST, expectWorks, hasAddon, program } from './program.ts';

const repository = copyCheckout();
const url = `git+${pathToFileURL(repository)}`;
const files = { 'main.mjs': program('import') };
const WHY = 'building one takes a C compiler';

/** A PATH with Node, git and a shell, but no compiler, make or Python. */
const bare = { env: { PATH: createTestDirectory() } };
for (const name of ['node', 'npm', 'git', 'sh', 'env', 'basename', 'sed', 'uname']) {
  symlinkSync(findProgram(name), join(bare.env.PATH, name));
}

beforeAll(async () => {
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  await run(repository, ['git', 'init', '-q']);
  await run(repository, ['git', 'add', '-A']);
  await run(repository, ['git', ...author, '-c', 'commit.gpgsign=false', 'commit', '-qm', 'test']);
});

describeWith({ 'a C compiler': hasAddon }, 'with a compiler', () => {
  test('a git URL installs with the addon', async () => {
    // In CI, `npm ci` has already compiled the same sources through ccache.
    const env = findProgram('ccache') ? { CC: 'ccache cc' } : {};
    const project = await install(url, files, ['npm', 'install'], { env });
    expectWorks(await node(project, 'main.mjs'), BEST);
  });
});

test('with no compiler, a git URL installs on WebAssembly', async () => {
  const project = await install(url, files, ['npm', 'install'], bare);
  expectWorks(await node(project, 'main.mjs'), 'wasm-simd', WHY);
});

describeWith(pinnedTools('consumers', 'deployers'), "the manual's commands for a git URL", () => {
  const manual = readFileSync(join(ROOT, 'docs/installing.md'), 'utf8');

  test.each([
    ['npm', 'deployers'],
    ['pnpm', 'consumers'],
  ])('work in %s 12', async (name, tool) => {
    const commit = (await run(repository, ['git', 'rev-parse', 'HEAD'])).stdout.trim();
    const [line] = new RegExp(`^${name} .*URL.*`, 'm').exec(manual);
    const [, ...args] = line.replaceAll('COMMIT', commit).replaceAll('URL', url).split(' ');
    const program = toolPath(tool, `node_modules/.bin/${name}`);
    const env = { CC: 'false', CXX: 'false', pnpm_config_store_dir: createTestDirectory() };
    const project = await install(args.pop(), files, [program, ...args], { env });
    expectWorks(await node(project, 'main.mjs'), 'wasm-simd', WHY);
  });
});
