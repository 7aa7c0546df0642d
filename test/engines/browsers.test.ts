import { createRequire } from 'node:module';
import { afterAll, test } from 'vitest';
import { findProgram } from '../../scripts/programs.ts';
import { findTool } from '../../scripts/toolchain.ts';
import { describeWith } from '../support/needs.ts';
import { POLICY, serveFiles } from '../support/site.ts';
import { expectBothModulesRight, pageFiles } from './programs.ts';
import { needsWebKit, withWebKit } from './webkit.ts';

const site = await serveFiles(pageFiles(), POLICY);
afterAll(site.close);

/** The browser must take wasm-simd by itself. */
const expectRightIn = (evaluateAt) =>
  expectBothModulesRight((forced) => evaluateAt(`${site.url}/?${forced}`, 'report()'), '');

const firefox = process.env.FIREFOX ?? findProgram('firefox-esr', 'firefox');
const consumers = findTool('consumers');

describeWith(
  { Firefox: firefox, '`npm run tools -- consumers`': consumers },
  'the vectors on Firefox',
  () => {
    test.each(['baseline', 'optimizing'])('its %s compiler', async (tier) => {
      const browser = await createRequire(`${consumers}/index.js`)('puppeteer-core').launch({
        browser: 'firefox',
        executablePath: firefox,
        extraPrefsFirefox: {
          'javascript.options.wasm_baselinejit': tier === 'baseline',
          'javascript.options.wasm_optimizingjit': tier === 'optimizing',
        },
      });
      try {
        const page = await browser.newPage();
        await expectRightIn(async (url, expression) => {
          await page.goto(url);
          return page.evaluate(expression);
        });
      } finally {
        await browser.close();
      }
    });
  },
);

describeWith(needsWebKit, 'the vectors on JavaScriptCore', () => {
  test.each([
    ['without its optimising compiler', { JSC_useOMGJIT: 'false' }],
    [
      'with its optimising compiler from the start',
      {
        JSC_thresholdForOMGOptimizeAfterWarmUp: '1',
        JSC_thresholdForOMGOptimizeSoon: '1',
        JSC_useConcurrentJIT: 'false',
      },
    ],
  ])('%s', (_, env) => withWebKit(env, expectRightIn));
});
