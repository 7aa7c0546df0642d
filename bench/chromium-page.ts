/** Runs a module in a page of headless Chromium, which can load the files of this checkout. */
import { existsSync } from 'node:fs';
import { build } from 'esbuild';
import { launchChromium } from '../scripts/chromium.ts';

/** These give the page a clock with steps of 5 microseconds. */
const ISOLATED = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Gives what `run(settings)` of the module `entry` gives. */
export async function runPage<Result>(
  program: string,
  entry: string,
  settings: object,
  progress: (message: string) => void,
): Promise<{ engine: string; results: Result[] }> {
  const bundle = await build({
    entryPoints: [entry],
    bundle: true,
    format: 'esm',
    write: false,
    external: ['/dist/*', '/bench/*'],
    logLevel: 'error',
  });
  const browser = await launchChromium(program);
  try {
    const page = await browser.newPage();
    await page.route('**/*', (route) => {
      const path = new URL(route.request().url()).pathname.slice(1);
      if (!path) return route.fulfill({ contentType: 'text/html', headers: ISOLATED, body: '' });
      if (path === 'page.js')
        return route.fulfill({
          contentType: 'text/javascript',
          body: bundle.outputFiles[0]?.text ?? '',
        });
      return route.fulfill(existsSync(path) ? { path } : { status: 404 });
    });
    await page.exposeFunction('progress', (message: string) => progress(`Chromium ${message}`));
    await page.goto('http://localhost/');
    const results: Result[] = await page.evaluate(
      `import('/page.js').then((m) => m.run(${JSON.stringify(settings)}))`,
    );
    return { engine: `Chromium ${browser.version().split('.')[0]}`, results };
  } finally {
    await browser.close();
  }
}
