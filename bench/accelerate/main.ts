/**
 * `npm run bench:accelerate [-- --rounds N] [FILTER]` times the wrapped libraries and nine packages
 * that call them, with and without the hook. FILTER is a pattern for the rows, such as `startup`,
 * `node.*tweetnacl` or `chromium`. Samples of the hosts are interleaved, and each cell is a median.
 */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { findChromium, launchChromium } from '../../scripts/chromium.ts';
import { needTool } from '../../scripts/toolchain.ts';
import { HOOK, type Host, openPage, startNode } from './hosts.ts';
import { PACKAGES as LIBRARIES } from './libraries.js';
import { linkProject } from './project.ts';
import { PACKAGES } from './workloads.js';

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '9' } },
  allowPositionals: true,
});
const rounds = Number(values.rounds);
if (!Number.isInteger(rounds) || rounds < 1)
  throw new Error(`--rounds must be a positive integer, but is ${values.rounds}`);
const filter = new RegExp(positionals[0] ?? '', 'i');

/** A run of one round only shows that the benchmark works, so it has no warm-up. */
const [WARM_UP_MILLISECONDS, SAMPLE_MILLISECONDS] = rounds > 1 ? [100, 12] : [0, 0];
const MODULE_COUNT = 1000;
const NODE_BACKENDS = [process.arch === 'arm64' ? 'neon' : 'avx2', 'wasm-simd'];

const root = mkdtempSync(join(tmpdir(), 'curve9767-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));
const createDirectory = (): string => mkdtempSync(join(root, 'project-'));

const getMedian = (times: number[]): number =>
  times.toSorted((a, b) => a - b)[times.length >> 1] as number;
const printRow = (...cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);

function printHeader(...cells: string[]): void {
  console.log();
  printRow(...cells);
  printRow(...cells.map(() => '---'));
}

/** The first of `hosts` has no hook. */
async function compareHosts(names: string[], columns: string[], hosts: Host[]): Promise<void> {
  printHeader('Package', 'Call', 'Original, µs', ...columns.map((name) => `${name}: µs, ratio`));
  for (const name of names) {
    let calls: string[] = [];
    for (const host of hosts) calls = await host.request(name);
    for (const call of calls) {
      const samples = hosts.map((): number[] => []);
      for (const host of hosts) await host.request(name, call, 0);
      for (const host of rounds > 1 ? hosts : [])
        await host.request(name, call, WARM_UP_MILLISECONDS);
      for (let round = 0; round < rounds; round++) {
        for (const [index, host] of hosts.entries())
          samples[index]?.push(await host.request(name, call, SAMPLE_MILLISECONDS));
      }
      const [original = 0, ...times] = samples.map(getMedian);
      const cells = times.map((time) => `${time.toFixed(1)}, ${(original / time).toFixed(2)}×`);
      printRow(name, call, original.toFixed(1), ...cells);
    }
  }
  await Promise.all(hosts.map((host) => host.close()));
}

function measureStartup(): void {
  printHeader(`Loading ${MODULE_COUNT} packages`, 'Original, ms', 'With the hook, ms', 'Added, ms');
  for (const type of ['module', 'commonjs']) {
    const directory = createDirectory();
    const statements = Array.from({ length: MODULE_COUNT }, (_, index) => {
      const path = join(directory, `node_modules/package-${index}`);
      mkdirSync(path, { recursive: true });
      writeFileSync(join(path, 'package.json'), JSON.stringify({ type, main: 'index.js' }));
      const source = type === 'module' ? 'export const value =' : 'exports.value =';
      writeFileSync(join(path, 'index.js'), `${source} ${index};`);
      return type === 'module' ? `import 'package-${index}';` : `require('package-${index}');`;
    });
    const main = join(directory, type === 'module' ? 'main.mjs' : 'main.cjs');
    writeFileSync(main, statements.join('\n'));
    const samples: number[][] = [[], []];
    for (let round = 0; round < rounds; round++) {
      for (const [index, flags] of [[], HOOK].entries()) {
        const start = performance.now();
        execFileSync(process.execPath, [...flags, main]);
        samples[index]?.push(performance.now() - start);
      }
    }
    const [original = 0, hooked = 0] = samples.map(getMedian);
    printRow(type, ...[original, hooked, hooked - original].map((time) => time.toFixed(1)));
  }
}

const selectNames = (hostName: string, packages: object): string[] =>
  Object.keys(packages).filter((name) => filter.test(`${hostName} ${name}`));

console.log(`${cpus()[0]?.model}, Node ${process.version}`);
const libraries = linkProject(createDirectory(), needTool('wrapped-libraries'), 'libraries.js');
const dependents = linkProject(createDirectory(), needTool('dependents'), 'workloads.js');
for (const [project, names] of [
  [libraries, selectNames('node library', LIBRARIES)],
  [dependents, selectNames('node dependent', PACKAGES)],
] as const) {
  if (!names.length) continue;
  // One process runs at a time. Under real-time scheduling, two can starve their helper threads.
  const hosts: Host[] = [];
  for (const backend of [undefined, ...NODE_BACKENDS])
    hosts.push(await startNode(project, backend));
  await compareHosts(names, NODE_BACKENDS, hosts);
}

const chromium = findChromium();
const pageNames = selectNames('chromium', LIBRARIES);
if (pageNames.length && chromium) {
  const browser = await launchChromium(chromium);
  const pages = [
    await openPage(browser, libraries, false),
    await openPage(browser, libraries, true),
  ];
  await compareHosts(pageNames, [`Chromium ${browser.version()}`], pages);
  await browser.close();
} else if (pageNames.length) console.log('\nSkipped Chromium, which was not found.');

if (filter.test('startup')) measureStartup();
