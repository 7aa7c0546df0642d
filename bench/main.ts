/** npm run bench -- [--json] [--node] [--rounds N] [--skip-warm-up] [filter]. See docs/performance.md. */
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { findChromium } from '../scripts/chromium.ts';
import { chart } from './chart.ts';
import { hasDalek, inChromium, inNode } from './engines.ts';
import { bundleBytes, startUp } from './footprint.ts';
import { parseInteger } from './options.ts';
import { compare, cpuName, table } from './report.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    json: { type: 'boolean' },
    node: { type: 'boolean' },
    rounds: { type: 'string', default: '21' },
    'skip-warm-up': { type: 'boolean', default: false },
  },
});
const settings = {
  filter: positionals.join('|'),
  rounds: parseInteger('rounds', values.rounds),
  skipWarmUp: values['skip-warm-up'],
};

function progress(message: string): void {
  process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${message}` : message && `${message}\n`);
}

const chromium = values.node ? undefined : findChromium();
const runs = [
  await inNode(settings, progress),
  ...(chromium ? [await inChromium(chromium, settings, progress)] : []),
];
const footprint = new RegExp(settings.filter, 'i').test('footprint')
  ? { startUpMilliseconds: startUp(settings.rounds), bundleBytes: await bundleBytes() }
  : undefined;
progress('');
if (!footprint && !runs[0]?.results.length) throw new Error('No job matches that filter');

const cpu = cpuName();
const notes = [
  ...(hasDalek() ? [] : ['dalek: not built, as that takes Rust. Run `node bench/build-dalek.ts`.']),
  ...(chromium || values.node ? [] : ['Chromium: not found on PATH or in CHROMIUM.']),
];
if (values.json) {
  const compared = runs.map(({ engine, results }) => ({
    engine,
    results: results.map((result) => ({ job: result.job, timings: compare(result) })),
  }));
  console.log(JSON.stringify({ cpu, runs: compared, ...footprint, notes }, null, 2));
} else {
  console.log([cpu, ...runs.map(table), ...notes].join('\n'));
  for (const [name, time] of Object.entries(footprint?.startUpMilliseconds ?? {})) {
    console.log(`start to first exchange, ${name}: ${time.toFixed(1)} ms`);
  }
  for (const [title, { total, javaScript }] of Object.entries(footprint?.bundleBytes ?? {})) {
    console.log(`${title}: ${total} bytes gzipped, ${javaScript} of them JavaScript`);
  }
}

// A partial or cold run leaves the README's chart unchanged.
const svg = chromium && hasDalek() && !settings.filter && !settings.skipWarmUp && chart(runs, cpu);
if (svg) writeFileSync('docs/speed.svg', svg);
