/** Packing the library and installing it outside the checkout, which is only ever read. */
import { execFile, execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll } from 'vitest';
import { findTool } from '../../scripts/toolchain.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'curve9767-')));
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

/** Returns a new directory with these files. */
export function createTestDirectory(files = {}) {
  const path = fs.mkdtempSync(join(scratch, 'dir-'));
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(join(path, name), content);
  return path;
}

/** What a user's shell would have, without what npm and vitest have added. */
const ADDED =
  /^(npm_(?!config_(registry|cache|userconfig|cafile))|VITEST|NODE_(ENV|OPTIONS|PATH)$|CURVE9767_BACKEND|FORCE_COLOR)/;
export const ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !ADDED.test(name))),
  NO_COLOR: '1',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
  npm_config_prefer_offline: 'true',
};

/** Resolves to { stdout, stderr }, and rejects with both if the command fails. */
export function run(cwd, [command, ...args], { env = {}, input = '' } = {}) {
  const options = { cwd, env: { ...ENV, ...env }, timeout: 590_000, maxBuffer: 2 ** 26 };
  const running = promisify(execFile)(command, args, options);
  running.child.stdin.on('error', () => {}).end(input);
  return running.catch((error) => {
    error.message += error.stdout;
    throw error;
  });
}

export const output = async (...args) => (await run(...args)).stdout;
export const node = (cwd, ...args) => output(cwd, [process.execPath, ...args]);

/** A path inside a tool of scripts/toolchain.ts, or undefined if that is not installed. */
export const toolPath = (tool, path) => findTool(tool) && join(findTool(tool), path);

export function checkoutFiles() {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  return execFileSync('git', listing, { cwd: ROOT, encoding: 'utf8' })
    .split('\0')
    .filter((file) => file && fs.existsSync(join(ROOT, file)));
}

/** A copy of the sources as they are now, and of these built folders. */
export function copyCheckout(...built) {
  const copy = createTestDirectory();
  for (const file of [...checkoutFiles(), ...built]) {
    if (!fs.existsSync(join(ROOT, file))) continue;
    fs.mkdirSync(dirname(join(copy, file)), { recursive: true });
    fs.cpSync(join(ROOT, file), join(copy, file), { recursive: true });
  }
  return copy;
}

/** Packs what is built already. */
export async function pack(copy = copyCheckout('dist', 'prebuilds')) {
  const [{ filename, files, size }] = JSON.parse(
    await output(copy, ['npm', 'pack', '--json', '--ignore-scripts']),
  );
  return { path: join(copy, filename), files: files.map((file) => file.path), size };
}

/** A user's project with these files, after `installer` has added the package from `source`. */
export async function install(source, files = {}, installer = ['npm', 'install'], options = {}) {
  const project = createTestDirectory({
    'package.json': '{ "name": "app", "private": true }',
    ...files,
  });
  await run(project, [...installer, source], options);
  return project;
}
