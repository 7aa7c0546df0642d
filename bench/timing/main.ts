/** npm run timing -- [--node] [--seconds N] [--report-only] [filter]. See SECURITY.md. */
import { parseArgs } from 'node:util';
import { findChromium } from '../../scripts/chromium.ts';
import { runnableApis } from '../../scripts/load-api.ts';
import { runPage } from '../chromium-page.ts';
import { cpuName } from '../report.ts';
import { CONTROL, type Result, timeAll } from './probes.ts';
import { THRESHOLD } from './welch.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    node: { type: 'boolean' },
    // Exits with 0 whatever the statistics show.
    'report-only': { type: 'boolean' },
    seconds: { type: 'string', default: '3' },
  },
});
const settings = { filter: positionals.join('|'), seconds: Number(values.seconds) };
if (!(settings.seconds > 0)) throw new Error('--seconds must be a number above 0');
const chromium = values.node ? undefined : findChromium();
if (!chromium && !values.node) throw new Error('Install Chromium, set CHROMIUM, or pass --node');

function progress(message: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${message}`);
}

function print({ engine, results }: { engine: string; results: readonly Result[] }): void {
  progress('');
  if (results.every(({ call }) => call === CONTROL)) console.log('No call matches that filter.');
  console.log(`\n${engine}, ${cpuName()}\n`);
  console.log('| Back end | Call | Samples | t | Resolution, ns | |\n|---|---|--:|--:|--:|---|');
  for (const { backend, call, samples, t, resolution } of results) {
    const fault = t > THRESHOLD ? call !== CONTROL && 'LEAKS' : call === CONTROL && 'MISSED';
    if (fault && !values['report-only']) process.exitCode = 1;
    const cells = [backend, call, samples, t.toFixed(1), resolution.toFixed(0), fault || ''];
    console.log(`| ${cells.join(' | ')} |`);
  }
}

const results = timeAll(runnableApis(), settings, progress);
print({ engine: `Node ${process.versions.node}`, results });
if (chromium) print(await runPage<Result>(chromium, 'bench/timing/page.ts', settings, progress));
