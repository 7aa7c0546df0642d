/** Driving the demo as a person would, in either browser. */
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { findChromium } from '../../scripts/chromium.ts';
import { findProgram } from '../../scripts/programs.ts';
import { toolPath } from '../support/project.ts';

const WAIT = { timeout: 120_000 };

/** Each browser's program, and the options with which it saves into a folder. */
export const BROWSERS = {
  Chromium: [
    findChromium(),
    (downloadPath) => ({
      args: ['--no-sandbox', '--disable-gpu', '--disable-background-networking'],
      downloadBehavior: { policy: 'allow', downloadPath },
    }),
  ],
  Firefox: [
    process.env.FIREFOX ?? findProgram('firefox-esr', 'firefox'),
    (folder) => ({
      browser: 'firefox',
      extraPrefsFirefox: {
        'browser.download.folderList': 2,
        'browser.download.dir': folder,
        'browser.download.alwaysOpenPanel': false,
      },
    }),
  ],
};

export function launch(name, downloads) {
  const [executablePath, optionsFor] = BROWSERS[name];
  const puppeteer = createRequire(toolPath('consumers', 'index.js'))('puppeteer-core');
  return puppeteer.launch({ executablePath, ...optionsFor(downloads) });
}

/** A window of its own, which must report no error. `preload` runs before the page's scripts. */
export async function visit(browser, url, downloads, preload) {
  const page = await browser.newPage({ type: 'window' });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  const dialogs = { messages: [], shouldAccept: true };
  page.on('dialog', (dialog) => {
    dialogs.messages.push(dialog.message());
    return dialogs.shouldAccept ? dialog.accept() : dialog.dismiss();
  });
  if (preload) await page.evaluateOnNewDocument(preload);
  await page.goto(url);
  const property = (id, name) => page.$eval(`#${id}`, (node, key) => node[key], name);
  const text = (id) => property(id, 'textContent');
  const shows = (id, part) => expect.poll(() => text(id), WAIT).toContain(part);
  const click = (id) => page.$eval(`#${id}`, (node) => node.click());
  await shows('backend', 'Running on wasm-simd');
  return {
    ...{ page, property, text, shows, click, dialogs },
    async reload() {
      await page.reload();
      await shows('backend', 'Running on wasm-simd');
    },
    value: (id) => property(id, 'value'),
    paste: (id, pasted) =>
      page.$eval(
        `#${id}`,
        (node, value) => Object.assign(node, { value }).dispatchEvent(new Event('input')),
        pasted,
      ),
    choose: async (id, path) => (await page.$(`#${id}`)).uploadFile(path),
    /** Drops files, given as { name: text }, on an element. */
    drop: (id, files) =>
      page.$eval(
        `#${id}`,
        (node, entries) => {
          const dataTransfer = new DataTransfer();
          for (const [name, text] of entries) dataTransfer.items.add(new File([text], name));
          node.dispatchEvent(Object.assign(new Event('drop', { bubbles: true }), { dataTransfer }));
        },
        Object.entries(files),
      ),
    isInView: (id) =>
      page.$eval(`#${id}`, (node) => {
        const { top, bottom } = node.getBoundingClientRect();
        return top >= 0 && bottom > top && bottom <= innerHeight;
      }),
    /** The bytes that a button saves under this name. */
    async saved(id, name) {
      const path = join(downloads, name);
      await click(id);
      const isWhole = () =>
        existsSync(path) && readdirSync(downloads).length === 1 && readFileSync(path).length;
      await vi.waitUntil(isWhole, WAIT);
      const bytes = readFileSync(path);
      rmSync(path);
      return bytes;
    },
  };
}
