/** The processes and pages that bench/accelerate times. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { esbuildPlugin } from 'curve9767/plugin';
import { build } from 'esbuild';
import type { Browser } from 'playwright-core';

export const HOOK: readonly string[] = ['--import', pathToFileURL('dist/register.cjs').href];

export interface Host {
  /** Calls the function that sampler.js returns. */
  request<T>(...request: [string, string?, number?]): Promise<T>;
  close(): unknown;
}

const createPrelude = (sampler: string): string =>
  `import { createSampler } from ${JSON.stringify(sampler)};
   import { PACKAGES } from './calls.mjs';
   const sample = createSampler(PACKAGES);`;
const SAMPLER = resolve('bench/accelerate/sampler.js');

/** Starts Node with the hook on `backend`, or without the hook. */
export async function startNode(project: string, backend?: string): Promise<Host> {
  const main = join(project, `${backend ?? 'original'}.mjs`);
  writeFileSync(
    main,
    `${createPrelude(pathToFileURL(SAMPLER).href)}
     process.on('message', async (request) => process.send(await sample(request)));
     process.send('ready');`,
  );
  const child = fork(main, {
    execArgv: ['--no-deprecation', ...(backend ? HOOK : [])],
    env: { ...process.env, CURVE9767_BACKEND: backend ?? '' },
  });
  child.on('exit', (status) => status && process.exit(status));
  await once(child, 'message');
  return {
    async request(...request) {
      child.send(request);
      return (await once(child, 'message'))[0];
    },
    close: () => child.kill(),
  };
}

/** Opens a page with esbuild's bundle of the project. */
export async function openPage(
  browser: Browser,
  project: string,
  hasPlugin: boolean,
): Promise<Host> {
  const { outputFiles } = await build({
    stdin: { contents: `${createPrelude(SAMPLER)} self.sample = sample;`, resolveDir: project },
    bundle: true,
    write: false,
    plugins: hasPlugin ? [esbuildPlugin()] : [],
  });
  const page = await browser.newPage();
  // The request is answered here. WebCrypto requires a secure origin, which localhost is.
  await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await page.goto('http://localhost/');
  await page.addScriptTag({ content: outputFiles[0]?.text ?? '' });
  return {
    request: (...request) => page.evaluate(`sample(${JSON.stringify(request)})`),
    close: () => page.close(),
  };
}
