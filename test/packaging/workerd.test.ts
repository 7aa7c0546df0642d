import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { createTestDirectory, install, pack, toolPath } from '../support/project.ts';
import { expectWorks, program } from './program.ts';

const workerd = toolPath('runtimes', 'node_modules/workerd/bin/workerd');

const HANDLER = 'export default { fetch: async () => Response.json(await run()) };';

/** Bundles as Wrangler does: with these conditions, and each .wasm file as a module of its own. */
async function deploy(compatibilityDate, flags, conditions) {
  const project = await install((await pack()).path, { 'main.js': program('import', HANDLER) });
  const outdir = createTestDirectory();
  await build({
    entryPoints: [join(project, 'main.js')],
    bundle: true,
    format: 'esm',
    conditions: ['workerd', 'worker', 'browser', ...conditions],
    loader: { '.wasm': 'copy' },
    outdir,
  });
  const modules = readdirSync(outdir)
    .filter((file) => file.endsWith('.wasm'))
    .map((file) => `(name = "${file}", wasm = embed "${file}")`);
  expect(modules.join().includes('wasm-scalar')).toBe(!conditions.includes('curve9767-simd'));
  writeFileSync(
    join(outdir, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
     const config :Workerd.Config = (
       sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "app")],
       services = [(name = "app", worker = (
         compatibilityDate = "${compatibilityDate}",
         compatibilityFlags = ${JSON.stringify(flags)},
         modules = [(name = "main.js", esModule = embed "main.js"), ${modules}],
       ))],
     );`,
  );
  const server = spawn(workerd, ['serve', 'config.capnp', '--control-fd=3'], {
    cwd: outdir,
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
  });
  onTestFinished(() => void server.kill('SIGKILL'));
  const [line] = await Promise.race([once(server.stdio[3], 'data'), once(server, 'exit')]);
  expect(line).toBeInstanceOf(Buffer);
  return `http://127.0.0.1:${JSON.parse(line).port}`;
}

describeWith({ '`npm run tools -- runtimes`': workerd }, 'workerd', () => {
  test.each([
    ['2024-01-01', [], []],
    ['2026-01-01', [], []],
    ['2026-01-01', ['nodejs_compat'], []],
    ['2026-01-01', [], ['curve9767-simd']],
  ])('serves requests, in turn and together, as of %s %j %j', async (date, flags, conditions) => {
    const url = await deploy(date, flags, conditions);
    const ask = async () => {
      const response = await fetch(url, { signal: AbortSignal.timeout(30_000) });
      expectWorks(await response.text(), 'wasm-simd');
    };
    for (let i = 0; i < 10; i++) await ask();
    await Promise.all(Array.from({ length: 20 }, ask));
  });
});
