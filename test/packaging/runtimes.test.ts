import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import {
  createTestDirectory,
  install,
  node,
  output,
  pack,
  run,
  toolPath,
} from '../support/project.ts';
import { BEST, ENTRIES, expectWorks, program } from './program.ts';

const SHARED_KEYS = `
import { createRequire } from 'node:module';
import * as imported from 'curve9767';
const required = createRequire(import.meta.url)('curve9767');
const message = new Uint8Array(3);
console.log([[imported, required], [required, imported]].map(([one, other]) => {
  const { secretKey, publicKey } = one.schnorr.keygen();
  return one.schnorr.verify(other.schnorr.sign(message, secretKey), message, publicKey)
    && one.Point.BASE instanceof other.Point;
}).join());`;

// Half of the workers end by themselves, and half are ended with calls in flight.
const THREADS = `
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');
const { once } = require('node:events');
async function work() {
  const report = await run();
  const { secretKey, publicKey } = e0.ecdh.keygen();
  if (workerData) for (let i = 0; i < 2000; i++) e0.ecdh.deriveKeyAsync(secretKey, publicKey);
  parentPort.postMessage(report);
}
async function watch(endEarly) {
  const worker = new Worker(__filename, { workerData: endEarly });
  const ended = once(worker, 'exit');
  const [report] = await once(worker, 'message');
  if (endEarly) worker.terminate();
  await ended;
  console.log(JSON.stringify(report));
}
(async () => {
  if (!isMainThread) return work();
  for (let round = 0; round < 4; round++) await Promise.all([true, false, true, false].map(watch));
})();`;

const TRACES = `
const traces = () => [Reflect.ownKeys(globalThis), process.eventNames().map((name) => [String(name), process.listenerCount(name)])];
// Node sets these up when they are first used.
void [crypto, performance, atob];
const before = traces();
${program('require', '')}
run().then(() => {
  require('node:assert').deepStrictEqual(traces(), before);
  console.log('none');
});`;

const UNDER_JSDOM = `test('works', async () => {
  expect(document.createElement('p').tagName).toBe('P');
  console.log('REPORT' + JSON.stringify(await run()));
});`;

const project = await install((await pack()).path, {
  'main.mjs': program('import'),
  'main.cjs': program('require'),
  'shared-keys.mjs': SHARED_KEYS,
  'threads.cjs': program('require', THREADS),
  'traces.cjs': TRACES,
  'jest.test.js': program('require', UNDER_JSDOM),
  'vitest.test.mjs': program('import', UNDER_JSDOM),
  'errors.mjs': program(
    'import',
    `for (const entry of [${ENTRIES.map((_, i) => `e${i}`)}]) {
       try { (entry.hpke ?? entry.age ?? entry.noise ?? entry.sha256 ?? entry.aead?.importKey ?? entry.frost?.deal ?? entry.image?.sign ?? Object.values(entry).find((value) => value.keygen).keygen)(5); }
       catch (error) { console.log(error instanceof e0.Curve9767Error); }
     }`,
  ),
});

function loadsBothWays(command, name, env = {}) {
  test.each(['main.mjs', 'main.cjs'])('runs %s, with no warning', async (file) => {
    const { stdout, stderr } = await run(project, [...command, file], { env });
    expectWorks(stdout, name);
    expect(stderr).toBe('');
  });

  test('takes keys from import in require, and back', async () => {
    expect(await output(project, [...command, 'shared-keys.mjs'], { env })).toBe('true,true\n');
  });
}

function worksInNode(executable) {
  loadsBothWays([executable], BEST);

  test.each([...new Set([BEST, 'wasm-simd'])])('starts and ends workers on %s', async (name) => {
    const env = { CURVE9767_BACKEND: name };
    const reports = (await output(project, [executable, 'threads.cjs'], { env }))
      .trim()
      .split('\n');
    expect(reports).toHaveLength(16);
    for (const report of reports) expectWorks(report, name);
  });
}

describe('this Node', () => {
  worksInNode(process.execPath);

  test('gains no global and no process listener', async () => {
    expect(await node(project, 'traces.cjs')).toBe('none\n');
  });

  test('has one error class for every entry', async () => {
    expect(await node(project, 'errors.mjs')).toBe('true\n'.repeat(ENTRIES.length));
  });
});

const runtime = (name) => toolPath('runtimes', `node_modules/.bin/${name}`);

describeWith({ '`npm run tools -- runtimes`': runtime('bun') }, 'Bun', () => {
  const env = { DO_NOT_TRACK: '1', BUN_RUNTIME_TRANSPILER_CACHE_PATH: '0' };
  loadsBothWays([runtime('bun'), '--no-install'], BEST, env);
});

describeWith({ '`npm run tools -- runtimes`': runtime('deno') }, 'Deno', () => {
  const env = { DENO_DIR: createTestDirectory(), DENO_NO_UPDATE_CHECK: '1' };
  loadsBothWays([runtime('deno'), 'run', '--allow-ffi', '--allow-read'], BEST, env);

  test('runs on WebAssembly with no permission, and names those that the addon needs', async () => {
    const report = await output(project, [runtime('deno'), 'run', 'main.mjs'], { env });
    expectWorks(report, 'wasm-simd', '--allow-ffi');
  });
});

const consumers = toolPath('consumers', 'node_modules');

describeWith({ '`npm run tools -- consumers`': consumers }, 'under jsdom', () => {
  const reportOf = async (name, ...args) =>
    (await output(project, [join(consumers, '.bin', name), ...args])).match(/REPORT(.*)/)[1];

  test('jest', async () => {
    const environment = `--env=${join(consumers, 'jest-environment-jsdom')}`;
    const options = [
      environment,
      '--no-watchman',
      `--cacheDirectory=${createTestDirectory()}`,
      '--verbose',
    ];
    expectWorks(await reportOf('jest', ...options, 'jest.test.js'), BEST);
  });

  test('vitest', async () => {
    const options = ['--environment=jsdom', '--globals'];
    expectWorks(await reportOf('vitest', 'run', ...options, 'vitest.test.mjs'), BEST);
  });
});
