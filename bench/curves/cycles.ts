/** npm run bench:nath [-- --rounds N]: cycles of the addon's own code, and the tables of Nath's thesis. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { manifestsFlag } from '../../native/gen/details.ts';
import { addons } from '../../native/gen/modules.ts';
import { readRoundCount } from '../options.ts';
import { cpuName, markdownTable } from '../report.ts';

const OBJECTS = 'build/Release/obj.target/curves';
const PROGRAM = '.cache/bench/curves';
const ROUNDS = readRoundCount(9);

/** A column's title, and the back end of native/src/modules/prime/family.ts that runs that kernel. */
const KERNELS = { IFMA: 'avx512', AVX2: 'avx2_alone', ADX: 'adx_alone', C: 'portable' };

/** Skylake cycles with AVX2 and with ADX: the best of Tables 8.4 (multiply) and 8.5 (publicKey). */
const THESIS: Readonly<Record<string, readonly [avx2: number, adx?: number]>> = {
  x25519_multiply: [95437, 98694],
  m4698_multiply: [91203, 87807],
  x448_multiply: [357095, 434831],
  m4058_multiply: [401809, 384905],
  m996558_multiply: [574985, 558957],
  m952902_multiply: [580096, 566088],
  m1504058_multiply: [545670, 689588],
  x25519_publicKey: [84047, 93247],
  m4698_publicKey: [79770, 82116],
  x448_publicKey: [317778, 396583],
  m4058_publicKey: [335314, 359597],
  m996558_publicKey: [481140],
  m952902_publicKey: [485203],
  m1504058_publicKey: [477765],
};

const linesOf = (...args: string[]): string[] =>
  execFileSync(PROGRAM, args, { encoding: 'utf8' }).trim().split('\n');
const thousands = (cycles?: number): string => (cycles ? (cycles / 1000).toFixed(0) : '');

mkdirSync('.cache/bench', { recursive: true });
const objects = readdirSync(OBJECTS, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.o') && basename(file) !== 'addon.o')
  .map((file) => join(OBJECTS, file));
const manifests = manifestsFlag(addons.curves);
execFileSync('cc', [
  '-std=c23',
  '-O2',
  manifests,
  'bench/curves/cycles.c',
  ...objects,
  '-o',
  PROGRAM,
]);

const runnable = linesOf();
const kernels = Object.entries(KERNELS).filter(([, backend]) => runnable.includes(backend));
const samples = new Map<string, number[]>();
for (let round = 0; round < ROUNDS; round++) {
  for (const operation of Object.keys(THESIS)) {
    for (const [title, backend] of kernels) {
      // The combs have no ADX kernel.
      if (title === 'ADX' && operation.endsWith('publicKey')) continue;
      const cycles = linesOf(backend, operation).map((line) => Number(line.split('\t')[1]));
      samples.set(operation + title, [...(samples.get(operation + title) ?? []), ...cycles]);
    }
  }
}

/** A busy neighbour on the same core only ever adds cycles, and adds most to scalar code. */
const lowerQuartile = (values: number[] = []): number | undefined =>
  values.sort((a, b) => a - b)[values.length >> 2];

const rows = Object.entries(THESIS).map(([operation, [avx2, adx]]) => {
  const ours = kernels.map(([kernel]) => lowerQuartile(samples.get(operation + kernel)));
  const title = operation.replace('_multiply', ', shared secret').replace('_publicKey', ', key');
  return [title, ...[...ours, avx2, adx].map(thousands)];
});

const heading = ['Thousands of cycles', ...kernels.map(([title]) => title)];
console.log(`${cpuName()}\n`);
console.log(markdownTable([[...heading, 'Thesis, AVX2', 'Thesis, ADX'], ...rows]));
