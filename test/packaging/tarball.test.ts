import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, join, matchesGlob } from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { MAX_TARBALL_BYTES } from '../../scripts/package/targets.ts';
import { describeWith } from '../support/needs.ts';
import {
  createTestDirectory,
  install,
  node,
  output,
  pack,
  ROOT,
  run,
  toolPath,
} from '../support/project.ts';
import { BEST, ENTRIES, expectWorks, hasAddon, program } from './program.ts';

const tarball = await pack();
const files = { 'main.mjs': program('import') };
const TARGET = `${process.platform}-${process.arch}`;
const ADDON = `prebuilds/${TARGET}/curve9767.node`;
const bin = (name) => toolPath('consumers', `node_modules/.bin/${name}`);

describe('the tarball', () => {
  test('has every file that package.json names, and is under 15 MB', () => {
    const leaves = (value) =>
      typeof value === 'string' ? [value.slice(2)] : Object.values(value).flatMap(leaves);
    const named = leaves([manifest.exports, manifest.imports]);
    const isThere = (pattern) => tarball.files.some((file) => matchesGlob(file, pattern));
    expect(named.filter((pattern) => !isThere(pattern))).toEqual([]);
    expect(tarball.size).toBeLessThan(MAX_TARBALL_BYTES);
  });

  test('has nothing that runs or is fetched at install', () => {
    expect(Object.keys(manifest.scripts).filter((name) => /install$|^prepare$/.test(name))).toEqual(
      [],
    );
    expect(tarball.files).not.toContain('binding.gyp');
    expect(Object.keys(manifest).filter((key) => /dependencies/i.test(key))).toEqual([
      'devDependencies',
    ]);
  });

  test('installs with no warning, can be packed again, and has its command', async () => {
    const project = createTestDirectory({ 'package.json': '{}' });
    expect((await run(project, ['npm', 'install', tarball.path])).stderr).toBe('');
    await run(join(project, 'node_modules/curve9767'), ['npm', 'pack', '--dry-run']);
    expect(await output(project, ['npx', '--no', '--', 'curve9767', '--version'])).toBe(
      `${manifest.version}\n`,
    );
  });

  test('has the target of every link in its docs', () => {
    const anchorsOf = (page) =>
      readFileSync(join(ROOT, page), 'utf8')
        .match(/^#+ .*/gm)
        .map((line) =>
          line
            .replace(/^#+ /, '')
            .toLowerCase()
            .replace(/[^\w -]/g, '')
            .replaceAll(' ', '-'),
        );
    const links = tarball.files
      .filter((file) => file.endsWith('.md'))
      .flatMap((page) =>
        [
          ...readFileSync(join(ROOT, page), 'utf8').matchAll(
            /(?:]\(|src=")(?!https?:)([^)"#\s]*)#?([^)"]*)/g,
          ),
        ].map(([, path, anchor]) => ({
          page,
          anchor,
          target: path ? join(page, '..', path) : page,
        })),
      );
    const isAlive = ({ target, anchor }) =>
      tarball.files.some((file) => file === target || file.startsWith(`${target}/`)) &&
      (!anchor || anchorsOf(target).includes(anchor));
    expect(links.length).toBeGreaterThan(50);
    expect(links.filter((link) => !isAlive(link))).toEqual([]);
  });

  test('exports every file of src/entries, and the two tools', () => {
    const expected = readdirSync(join(ROOT, 'src/entries')).map((file) =>
      file === 'index.ts' ? '.' : `./${basename(file, '.ts')}`,
    );
    expect(Object.keys(manifest.exports).sort()).toEqual(
      [...expected, './plugin', './register', './package.json'].sort(),
    );
  });

  test.each(ENTRIES)('has %s as a file for a page', async (entry) => {
    const name = entry.split('/')[1] ?? 'index';
    const alone = createTestDirectory({
      'page.mjs': readFileSync(join(ROOT, `dist/${name}.browser.js`)),
    });
    if (/frost|image|noble|oprf/.test(name))
      cpSync(join(ROOT, 'dist/esm/generated'), join(alone, 'esm/generated'), { recursive: true });
    const names = await node(
      alone,
      '-e',
      "import('./page.mjs').then((all) => console.log(Object.keys(all).join()))",
    );
    expect(names.trim().split(',')).toEqual(Object.keys(await import(entry)).sort());
  });

  test.each(['', '--ignore-scripts'])('works after npm install %s', async (flag) => {
    const project = await install(tarball.path, files, ['npm', 'install', flag].filter(Boolean));
    expectWorks(await node(project, 'main.mjs'), BEST);
  });

  test('gives types to ES modules and to CommonJS, with no other package', async () => {
    const source = [
      ...ENTRIES.map((entry, i) => `export * as e${i} from '${entry}';`),
      "import { ecdh, schnorr } from 'curve9767';",
      'export const key: Uint8Array = ecdh.keygen().publicKey;',
      '// @ts-expect-error: an ECDH key does not sign',
      'schnorr.sign(key, ecdh.keygen().secretKey);',
    ].join('\n');
    const project = await install(tarball.path, { 'a.mts': source, 'b.cts': source });
    const tsc = [join(ROOT, 'node_modules/typescript/bin/tsc'), '--strict', '--noEmit'];
    for (const module of ['node16', 'preserve']) {
      const options = ['--target', 'es2022', '--module', module];
      expect(await node(project, ...tsc, ...options, 'a.mts', 'b.cts')).toBe('');
    }
  });
});

describeWith({ '`npm run tools -- consumers`': bin('pnpm') }, 'other package tools', () => {
  test('pnpm installs it, and has no build script to ask about', async () => {
    const pnpm = [
      bin('pnpm'),
      'add',
      '--store-dir',
      createTestDirectory(),
      '--config.strict-dep-builds=true',
    ];
    expectWorks(await node(await install(tarball.path, files, pnpm), 'main.mjs'), BEST);
  });

  test('publint has no remark', async () => {
    expect(
      await output(createTestDirectory(), [bin('publint'), tarball.path, '--strict']),
    ).toContain('All good');
  });

  test('@arethetypeswrong/cli has none', async () => {
    // The profile omits `node10` resolution, which ignores `exports` and which TypeScript 7 removed.
    const args = [tarball.path, '--no-definitely-typed', '--profile', 'node16'];
    args.push('--format', 'ascii', '--no-color');
    const report = await output(createTestDirectory(), [bin('attw'), ...args]);
    const results = report.match(/^(node16 \(from \w+\)|bundler): \S+/gm);
    expect(results).toHaveLength(3 * Object.keys(manifest.exports).length);
    expect(results.filter((line) => !line.endsWith('🟢'))).toEqual([]);
  });
});

describeWith({ 'the addon, which takes a C compiler': hasAddon }, 'the packed addon', () => {
  test('is the one built here, and makes no external buffer, which Electron forbids', async () => {
    const project = await install(tarball.path);
    for (const file of tarball.files.filter((name) => name.endsWith('.node'))) {
      const addon = readFileSync(join(project, 'node_modules/curve9767', file));
      expect(addon.equals(readFileSync(join(ROOT, file)))).toBe(true);
      expect(addon.includes('napi_create_function')).toBe(true);
      expect(addon.toString('latin1').match(/_create_external_\w*buffer/)).toBeNull();
    }
    expect(tarball.files).toContain(ADDON);
  });

  test.each([
    ['missing', `there is no addon for ${TARGET}`, (file) => rmSync(file)],
    ['empty', 'it is corrupt', (file) => truncateSync(file, 0)],
    ['cut short', 'it is corrupt', (file) => truncateSync(file, 20_000)],
    [
      'changed',
      'it is corrupt',
      (file) => writeFileSync(file, readFileSync(file).fill(0, 30_000, 31_000)),
    ],
    ['without its checksum', 'curve9767.node.sha256', (file) => rmSync(`${file}.sha256`)],
  ])('falls back to WebAssembly when it is %s, and says so', async (_, reason, damage) => {
    const project = await install(tarball.path, files);
    damage(join(project, 'node_modules/curve9767', ADDON));
    const { stdout, stderr } = await run(project, [process.execPath, 'main.mjs']);
    expectWorks(stdout, 'wasm-simd', reason);
    expect(stderr).toBe('');
  });

  test('is passed over under node --no-addons', async () => {
    const project = await install(tarball.path, files);
    expectWorks(await node(project, '--no-addons', 'main.mjs'), 'wasm-simd', 'addons is disabled');
  });
});
