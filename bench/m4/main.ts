/** `npm run bench:m4 [-- --table small|medium|large] [--rounds N]` */
import { parseArgs } from 'node:util';
import { inRepository, tableNamed } from '../../native/firmware/toolchain.ts';
import { parseInteger } from '../options.ts';
import { markdownTable } from '../report.ts';
import { measure } from './measure.ts';

const { values } = parseArgs({
  options: {
    table: { type: 'string', default: 'medium' },
    rounds: { type: 'string', default: '4' },
  },
});
const table = tableNamed(values.table);
const runs = await measure(
  inRepository(`.cache/m4/bench-${table}`),
  table,
  parseInteger('rounds', values.rounds),
);

/** What Pornin reports for his reference on this core. */
const REFERENCE = { ecdh: 2_054_792, keygen: 887_520, sign: 965_850, verify: 1_779_000 };

const rows = Object.entries(REFERENCE).map(([call, theirs]) => {
  const all = runs[call as keyof typeof runs];
  const ours = Math.round(all.reduce((sum, { cycles }) => sum + cycles, 0) / all.length);
  return [call, ours.toLocaleString('en'), theirs.toLocaleString('en'), (ours / theirs).toFixed(2)];
});
console.log(`Cortex-M4 with the ${table} table, modelled with no wait states\n`);
console.log(markdownTable([['Cycles', 'This library', 'The reference', 'Ratio'], ...rows]));
