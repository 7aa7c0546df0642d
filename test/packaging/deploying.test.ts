/** Tools that take only some of the package's files, or that choose other conditions. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeWith } from '../support/needs.ts';
import {
  createTestDirectory,
  ENV,
  install,
  node,
  output,
  pack,
  run,
  toolPath,
} from '../support/project.ts';
import { pinnedTools } from '../support/tools.ts';
import { BEST, expectWorks, program } from './program.ts';

const tarball = (await pack()).path;
const tools = toolPath('deployers', 'node_modules');
const project = await install(tarball, {
  'import.mjs': program('import'),
  'require.cjs': program('require'),
  'page.js': program('require', 'globalThis.run = run;'),
});

/** Runs a bundle where there is nothing of Node's. */
function inPage(code, before = '') {
  const page = {
    crypto,
    TextEncoder,
    TextDecoder,
    setTimeout,
    clearTimeout,
    queueMicrotask,
    performance,
  };
  return runInNewContext(`${before};${code};\nrun().then(JSON.stringify)`, page);
}

test('a bundle for a page that gets the CommonJS build needs no Buffer', async () => {
  const options = { bundle: true, write: false, metafile: true, conditions: ['custom'] };
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: [join(project, 'page.js')],
  });
  expect(Object.keys(metafile.inputs).join()).toContain('dist/index.cjs');
  expectWorks(await inPage(outputFiles[0].text), 'wasm-simd');
});

describeWith(pinnedTools('deployers'), 'deployment', () => {
  test.each(['import.mjs', 'require.cjs'])(
    "Vercel's tracer takes the addon and the modules, from %s",
    async (main) => {
      const { nodeFileTrace } = createRequire(join(tools, 'index.js'))('@vercel/nft');
      const { fileList } = await nodeFileTrace([join(project, main)], { base: project });
      const server = createTestDirectory();
      for (const file of fileList) cpSync(join(project, file), join(server, file));
      expectWorks(await node(server, main), BEST);
      expectWorks(await node(server, '--no-addons', main), 'wasm-simd');
    },
  );

  test("Next.js's standalone output has the addon", async () => {
    const app = await install(tarball, {
      'next.config.mjs':
        "export default { output: 'standalone', serverExternalPackages: ['curve9767'] };",
    });
    // It refuses a link that leads out of the project.
    await run(app, ['cp', '-an', `${tools}/.`, 'node_modules']);
    mkdirSync(join(app, 'app/report'), { recursive: true });
    const route =
      "export const dynamic = 'force-dynamic'; export const GET = async () => Response.json(await run());";
    writeFileSync(join(app, 'app/report/route.js'), program('import', route));
    await run(app, ['node_modules/.bin/next', 'build'], { env: { NEXT_TELEMETRY_DISABLED: '1' } });
    const server = createTestDirectory();
    cpSync(join(app, '.next/standalone'), server, { recursive: true, verbatimSymlinks: true });
    const listener = createServer().listen(0, '127.0.0.1');
    await once(listener, 'listening');
    const { port } = listener.address();
    await once(listener.close(), 'close');
    const env = { ...ENV, HOSTNAME: '127.0.0.1', PORT: String(port) };
    const child = spawn(process.execPath, ['server.js'], {
      cwd: server,
      env,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    onTestFinished(() => child.kill('SIGKILL'));
    const response = await vi.waitFor(() => fetch(`http://127.0.0.1:${port}/report`), 60_000);
    expectWorks(await response.text(), BEST);
  });

  test("Metro bundles it with React Native's preset, and an engine without WebAssembly is told so", async () => {
    const config = {
      projectRoot: project,
      watchFolders: [project, tools],
      cacheStores: [],
      maxWorkers: 1,
      resolver: {
        useWatchman: false,
        nodeModulesPaths: [tools],
        unstable_conditionNames: ['react-native'],
      },
      transformer: {
        babelTransformerPath: createRequire(join(tools, 'index.js')).resolve(
          '@react-native/metro-babel-transformer',
        ),
      },
    };
    writeFileSync(join(project, 'metro.config.js'), `module.exports = ${JSON.stringify(config)};`);
    await output(project, [
      join(tools, '.bin/metro'),
      'build',
      'page.js',
      '--out',
      'metro.js',
      '--platform',
      'android',
      '--no-minify',
    ]);
    const code = readFileSync(join(project, 'metro.js'), 'utf8');
    expectWorks(await inPage(code), 'wasm-simd');
    await expect(inPage(code, 'delete globalThis.WebAssembly')).rejects.toMatchObject({
      code: 'ERR_BACKEND',
      message: expect.stringMatching(/^This JavaScript engine has no WebAssembly/),
    });
  });
});
