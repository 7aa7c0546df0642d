/** npm run bench:costs [-- --rounds N]: one shared secret on every curve, timed in turns on each back end. */
import { loadEntry, runnableApis } from '../../scripts/load-api.ts';
import type { NistCurve } from '../../src/curves/nist.ts';
import { type Contender, measure } from '../measure.ts';
import { readRoundCount } from '../options.ts';
import { cpuName, markdownTable, microseconds } from '../report.ts';
import { curvesOf, type Exchange, withPeers } from './contenders.ts';

const rounds = readRoundCount(31);
const ENTRIES = ['index', 'montgomery', 'curve13318', 'nist', 'hamburg'];

/** Each curve's time is also given over another's. */
const COMPARED = [
  ['m4698', 'x25519'],
  ...['m4058', 'm996558', 'm952902', 'm1504058'].map((name) => [name, 'x448']),
  ['curve13318', 'x25519'],
  ...['p192', 'p224', 'p256', 'p384', 'p521'].map((name) => [`${name}, Edwards route`, name]),
];

function createImplementations(backend: string): Contender[] {
  const one = (name: string, ...use: Parameters<typeof withPeers>): Contender => ({
    name,
    ours: true,
    jobs: { exchange: withPeers(...use) },
  });
  const load = (api: object): unknown => curvesOf(api).map(([, curve]) => curve.keygen());
  return ENTRIES.flatMap((entry) =>
    curvesOf<Exchange>(loadEntry(entry, backend, load)).flatMap(([exported, curve]) => {
      const name = exported === 'ecdh' ? entry.replace('index', 'curve9767') : exported;
      const plain = one(name, curve, curve.getSharedSecret);
      if (entry !== 'nist') return [plain];
      const { scalarMult } = curve as NistCurve<string>;
      const edwards = one(`${name}, Edwards route`, curve, (own, peer) =>
        scalarMult(own.toBytes(), peer, { route: 'edwards' }),
      );
      return [plain, edwards];
    }),
  );
}

// Both WebAssembly back ends run the same module.
const backends = runnableApis().flatMap(([name]) => (name === 'wasm-scalar' ? [] : [name]));
const columns: Map<string, number>[] = [];
for (const backend of backends) {
  const [result] = await measure(createImplementations(backend), { filter: '', rounds }, () => {});
  columns.push(new Map(result?.timings.map(({ name, median }) => [name, median])));
}

const timesOf = (name = ''): number[] => columns.map((column) => column.get(name) ?? Number.NaN);
const names = [...(columns[0]?.keys() ?? [])].filter((name) => !name.includes('route'));
const times = names.map((name) => [name, ...timesOf(name).map(microseconds)]);
const ratios = COMPARED.map(([over, under]) => [
  `${over} / ${under}`,
  ...timesOf(under).map((time, i) => ((timesOf(over)[i] as number) / time).toFixed(2)),
]);
console.log(`${cpuName()}, Node ${process.versions.node}\n`);
console.log(`${markdownTable([['Microseconds', ...backends], ...times])}\n`);
console.log(markdownTable([['Time over time', ...backends], ...ratios]));
