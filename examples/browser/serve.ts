/** `npm run demo` builds the page into a directory that any static host can serve, and serves it. */
import { readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { context } from 'esbuild';
import { command } from '../command.ts';

/** The pages of the manual that index.html links to. */
const MANUAL_PAGES = [
  'README',
  'docs/api',
  'docs/age',
  'docs/command',
  'docs/encryption',
  'docs/post-quantum',
];

/** Browsers display a .txt file from any host, and the byte-order mark declares its encoding. */
async function copyManual(outputDirectory: string): Promise<void> {
  for (const page of MANUAL_PAGES) {
    const text = await readFile(new URL(`../../${page}.md`, import.meta.url), 'utf8');
    await writeFile(join(outputDirectory, `${basename(page)}.txt`), `\ufeff${text}`);
  }
}

await command(async (args) => {
  const { values } = parseArgs({
    args,
    options: { out: { type: 'string', default: '.cache/demo' }, port: { type: 'string' } },
  });
  const sources = ['index.html', 'style.css', 'main.ts', 'race-worker.ts'];
  const bundler = await context({
    entryPoints: sources.map((name) => fileURLToPath(new URL(name, import.meta.url))),
    outdir: values.out,
    bundle: true,
    minify: true,
    format: 'esm',
    loader: { '.html': 'copy' },
  });
  await bundler.rebuild();
  await copyManual(values.out);
  // With no --port, esbuild takes a free one from 8000 up.
  const choice = values.port === undefined ? {} : { port: Number(values.port) };
  const { port } = await bundler.serve({ host: '127.0.0.1', servedir: values.out, ...choice });
  console.log(`The demo is at http://127.0.0.1:${port}/ and its files are in ${values.out}`);
});
