import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findChromium, launchChromium } from '../../scripts/chromium.ts';
import { findProgram } from '../../scripts/programs.ts';
import { describeWith } from '../support/needs.ts';
import { install, pack, toolPath } from '../support/project.ts';
import { POLICY, serveFiles } from '../support/site.ts';
import { expectWorks, program } from './program.ts';

const ENDING = `
const outcome = run().catch(({ code, message }) => ({ code, message }));
if (globalThis.document) globalThis.outcome = outcome;
else outcome.then((report) => postMessage(report));`;

const project = await install((await pack()).path, { 'main.js': program('import', ENDING) });
const { outputFiles } = await build({
  entryPoints: [join(project, 'main.js')],
  bundle: true,
  format: 'esm',
  write: false,
});
const site = await serveFiles(
  {
    '/': '<!doctype html><script type="module" src="main.js"></script>',
    '/main.js': outputFiles[0].text,
  },
  POLICY,
);
afterAll(site.close);

function worksIn(launch) {
  let browser = null;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  /** The outcomes on the main thread and in a Worker. */
  async function visit(policy) {
    const page = await browser.newPage();
    await page.goto(`${site.url}/?csp=${encodeURIComponent(policy)}`);
    return page.evaluate(`Promise.all([outcome, new Promise((resolve, reject) => {
      const worker = new Worker('main.js' + location.search, { type: 'module' });
      worker.onmessage = (event) => resolve(event.data);
      worker.onerror = reject;
    })])`);
  }

  test(`works on the main thread and in a Worker, under ${POLICY}`, async () => {
    const [main, worker] = await visit(POLICY);
    expectWorks(main, 'wasm-simd');
    expectWorks(worker, 'wasm-simd');
  });

  test('names the directive to add to a policy that forbids WebAssembly', async () => {
    const error = {
      code: 'ERR_BACKEND',
      message: expect.stringContaining("add 'wasm-unsafe-eval' to its script-src"),
    };
    expect(await visit("script-src 'self'")).toEqual([error, error]);
  });
}

describeWith({ Chromium: findChromium() }, 'Chromium', () =>
  worksIn(() => launchChromium(findChromium())),
);

const firefox = process.env.FIREFOX ?? findProgram('firefox-esr', 'firefox');
const consumers = toolPath('consumers', 'index.js');

describeWith({ Firefox: firefox, '`npm run tools -- consumers`': consumers }, 'Firefox', () =>
  worksIn(() =>
    createRequire(consumers)('puppeteer-core').launch({
      browser: 'firefox',
      executablePath: firefox,
    }),
  ),
);
