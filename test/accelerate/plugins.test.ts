/** Each bundler, with its plugin, on libraries in both module formats. */
import { readFileSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { runInNewContext } from 'node:vm';
import { ed25519, x25519 } from '@noble/curves/ed25519.js';
import { p256 } from '@noble/curves/nist.js';
import { esbuildPlugin, vitePlugin, webpackPlugin } from 'curve9767/plugin';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { findChromium, launchChromium } from '../../scripts/chromium.ts';
import { describeWith } from '../support/needs.ts';
import { createTestDirectory, toolPath } from '../support/project.ts';
import { pinnedTools } from '../support/tools.ts';
import { getLibraryPath, runNode } from './support.ts';

const FILES = {
  'main.js': `
    import { ed25519, x25519 } from 'noble-curves-2.5.2/ed25519.js';
    import { getPublicKeyAsync } from 'noble-ed25519-3.3.0';
    import nacl from 'tweetnacl-1.0.3';
    import { p256 } from './required.cjs';
    const seed = new Uint8Array(32).fill(1);
    const keys = [ed25519, x25519, p256].map((curve) => curve.getPublicKey(seed));
    keys.push(nacl.sign.keyPair.fromSeed(seed).publicKey);
    getPublicKeyAsync(seed).then((key) => console.log([...keys, key].map((bytes) => bytes.toHex()).join()));`,
  'required.cjs': "exports.p256 = require('noble-curves-1.8.1/p256').p256;",
  'ed25519.js': "export { ed25519 } from 'noble-curves-2.5.2/ed25519.js';",
  'global.js':
    "import 'tweetnacl-1.0.3'; self.result = self.nacl.sign.keyPair.fromSeed(new Uint8Array(32).fill(1)).publicKey;",
  'nacl.cjs':
    "self.result = require('tweetnacl-1.0.3').sign.keyPair.fromSeed(new Uint8Array(32).fill(1)).publicKey;",
  'point.js': "import { Point } from 'noble-ed25519-3.3.0'; self.result = Point.BASE.toHex();",
  'text.js':
    "import text from 'tweetnacl-1.0.3/nacl-fast.js' with { type: 'text' }; self.result = text;",
  'raw.js': "import text from 'tweetnacl-1.0.3/nacl-fast.js?raw'; self.result = text;",
  'index.html': '<script type="module" src="/main.js"></script>',
  'package.json': '{ "type": "module" }',
};
const EXPECTED = [ed25519, x25519, p256, ed25519, ed25519]
  .map((curve) => curve.getPublicKey(new Uint8Array(32).fill(1)).toHex())
  .join();

function createApplication() {
  const project = createTestDirectory(FILES);
  symlinkSync(toolPath('wrapped-libraries', 'node_modules'), join(project, 'node_modules'));
  return project;
}

const requireTool = (tool, name) => createRequire(toolPath(tool, 'package.json'))(name);

/** Each bundles `input` for a browser into bundle.mjs in `outputDirectory`. */
const BUNDLERS = {
  esbuild: (input, outputDirectory) =>
    build({
      entryPoints: [input],
      bundle: true,
      format: 'esm',
      outfile: join(outputDirectory, 'bundle.mjs'),
      plugins: [esbuildPlugin()],
    }),
  Vite: (input, outDir) =>
    requireTool('consumers', 'vite').build({
      configFile: false,
      logLevel: 'error',
      root: join(input, '..'),
      plugins: [vitePlugin()],
      build: { outDir, lib: { entry: input, formats: ['es'], fileName: () => 'bundle.mjs' } },
    }),
  async Rollup(input, outputDirectory) {
    const resolve = requireTool('rollup', '@rollup/plugin-node-resolve').nodeResolve;
    const commonjs = requireTool('rollup', '@rollup/plugin-commonjs');
    const plugins = [resolve({ browser: true }), commonjs(), vitePlugin()];
    const bundle = await requireTool('rollup', 'rollup').rollup({ input, plugins });
    await bundle.write({ file: join(outputDirectory, 'bundle.mjs') });
  },
  async webpack(entry, path) {
    const stats = await promisify(requireTool('consumers', 'webpack'))({
      mode: 'production',
      entry,
      output: { path, filename: 'bundle.mjs', library: { type: 'module' } },
      experiments: { outputModule: true },
      optimization: { minimize: false },
      performance: false,
      plugins: [webpackPlugin()],
    });
    expect(stats.toString('errors-warnings')).toBe('webpack compiled successfully');
  },
};

describeWith(pinnedTools('wrapped-libraries', 'consumers', 'rollup'), 'curve9767/plugin', () => {
  test.each(Object.keys(BUNDLERS))('accelerates a bundle of %s', async (bundler) => {
    const outputDirectory = createTestDirectory();
    await BUNDLERS[bundler](join(createApplication(), 'main.js'), outputDirectory);
    const { stdout, stderr } = await runNode(outputDirectory, ['bundle.mjs']);
    expect(stdout).toBe(`${EXPECTED}\n`);
    expect(stderr.match(/runs on wasm-simd/g)).toHaveLength(5);
  });

  test('leaves out the WebAssembly of a curve that is not imported', async () => {
    const outputDirectory = createTestDirectory();
    await BUNDLERS.esbuild(join(createApplication(), 'ed25519.js'), outputDirectory);
    const bundle = readFileSync(join(outputDirectory, 'bundle.mjs'), 'utf8');
    expect([...new Set(bundle.match(/(?<=generated\/)wasm-[\w-]+/g))].sort()).toEqual([
      'wasm-scalar-ed25519',
      'wasm-simd-ed25519',
    ]);
  });
});

/** Returns the `self.result` of `script`, in a context that has only ECMAScript's globals. */
const evaluateScript = (script) =>
  runInNewContext(`var self = globalThis; ${script}\n;self.result`);

async function evaluateWithEsbuild(file, ...laterPlugins) {
  const entryPoints = [join(createApplication(), file)];
  const plugins = [esbuildPlugin(), ...laterPlugins];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, plugins });
  return evaluateScript(outputFiles[0].text);
}

async function evaluateWithWebpack(file, module) {
  const path = createTestDirectory();
  const entry = join(createApplication(), file);
  const options = { mode: 'none', entry, module, output: { path }, plugins: [webpackPlugin()] };
  await promisify(requireTool('consumers', 'webpack'))(options);
  return evaluateScript(readFileSync(join(path, 'main.js'), 'utf8'));
}

describeWith(pinnedTools('wrapped-libraries', 'consumers', 'rollup'), 'a plugin preserves', () => {
  const publicKey = ed25519.getPublicKey(new Uint8Array(32).fill(1));
  const readNaclSource = () =>
    readFileSync(join(getLibraryPath('tweetnacl', '1.0.3'), 'nacl-fast.js'), 'utf8');

  test('a bundle that runs without web APIs', async () => {
    expect(await evaluateWithEsbuild('point.js')).toBe(ed25519.Point.BASE.toHex());
  });

  test('a file that esbuild imports as text', async () => {
    expect(await evaluateWithEsbuild('text.js')).toBe(readNaclSource());
  });

  test('a file that a later esbuild plugin loads by its suffix', async () => {
    const loadText = ({ path }) => ({ contents: readFileSync(path), loader: 'text' });
    const setup = ({ onLoad }) =>
      onLoad({ filter: /./ }, (args) => (args.suffix ? loadText(args) : undefined));
    expect(await evaluateWithEsbuild('raw.js', { name: 'raw', setup })).toBe(readNaclSource());
  });

  test('a file that webpack imports as an asset', async () => {
    const rules = [{ resourceQuery: /raw/, type: 'asset/source' }];
    expect(await evaluateWithWebpack('raw.js', { rules })).toBe(readNaclSource());
  });

  test("tweetnacl under webpack's noParse", async () => {
    const result = await evaluateWithWebpack('nacl.cjs', { noParse: /tweetnacl/ });
    expect(Uint8Array.from(result)).toEqual(publicKey);
  });

  test('tweetnacl as a global, in Rollup without CommonJS conversion', async () => {
    const resolve = requireTool('rollup', '@rollup/plugin-node-resolve').nodeResolve;
    const input = join(createApplication(), 'global.js');
    const plugins = [resolve(), vitePlugin()];
    const bundle = await requireTool('rollup', 'rollup').rollup({ input, plugins });
    const { output } = await bundle.generate({ format: 'iife' });
    expect(Uint8Array.from(evaluateScript(output[0].code))).toEqual(publicKey);
  });
});

const needs = { ...pinnedTools('wrapped-libraries', 'consumers'), Chromium: findChromium() };
describeWith(needs, "Vite's development server", () => {
  test('serves accelerated dependencies to Chromium', async () => {
    const server = await requireTool('consumers', 'vite').createServer({
      configFile: false,
      logLevel: 'error',
      root: createApplication(),
      cacheDir: createTestDirectory(),
      optimizeDeps: { include: ['noble-curves-1.8.1/p256'] },
      resolve: { alias: { './required.cjs': 'noble-curves-1.8.1/p256' } },
      plugins: [vitePlugin()],
      server: { host: '127.0.0.1', port: 0 },
    });
    const browser = await launchChromium(findChromium());
    try {
      await server.listen();
      const page = await browser.newPage();
      await page.addInitScript("self.process = { env: { CURVE9767_DEBUG: '1' } };");
      const messages = [];
      page.on('console', (message) => messages.push(message.text()));
      page.on('pageerror', (error) => messages.push(error.message));
      await page.goto(server.resolvedUrls.local[0]);
      await expect.poll(() => messages, { timeout: 60_000 }).toContain(EXPECTED);
      expect(messages.filter((text) => text.endsWith('runs on wasm-simd'))).toHaveLength(5);
    } finally {
      await browser.close();
      await server.close();
    }
  });
});
