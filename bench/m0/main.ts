/** `npm run bench:m0 [-- --json] [--compact] [--table small|medium|large] [--signatures N]` */
import { parseArgs } from 'node:util';
import { inRepository, tableNamed } from '../../native/firmware/toolchain.ts';
import { parseInteger } from '../options.ts';
import { measure } from './measure.ts';

const { values } = parseArgs({
  options: {
    json: { type: 'boolean' },
    compact: { type: 'boolean' },
    table: { type: 'string', default: 'medium' },
    signatures: { type: 'string', default: '50' },
  },
});
const table = tableNamed(values.table);
const figures = measure(
  inRepository(`.cache/m0/bench-${values.compact ? 'compact-' : ''}${table}`),
  table,
  parseInteger('signatures', values.signatures),
  values.compact ? 'compact' : 'armv6m',
);

if (values.json) {
  console.log(JSON.stringify(figures));
} else {
  const { cycles, flash, stack, sealing, session, bootloader, application } = figures;
  const rows: [string, number, number][] = [
    ['ECDH, cycles', cycles.ecdh, 4_598_756],
    ['Key generation', cycles.keygen, 1_937_792],
    ['Sign', cycles.sign, 2_054_110],
    ['Verify', cycles.verify, 5_688_642],
    ['Hash-to-curve', cycles.hashToCurve, 195_211],
    ['Flash, bytes', flash, 30_676],
    ['Stack, bytes', stack, 2_104],
  ];
  const line = (title: string, ...cells: (string | number)[]): void =>
    console.log(title.padEnd(16) + cells.map((c) => c.toLocaleString('en').padStart(14)).join(''));
  const build = `${values.compact ? 'compact, ' : ''}with the ${table} table`;
  console.log(`Cortex-M0+ in an emulator with no flash wait states, ${build}\n`);
  line('', 'This library', 'The paper', 'Ratio');
  for (const [title, own, paper] of rows) line(title, own, paper, (own / paper).toFixed(2));
  console.log('\nWith a prepared key');
  line('Seal 32 bytes', sealing.seal);
  line('ECDH', sealing.ecdh);
  line('SHA-256, a byte', sealing.sha256Byte);
  line('Cipher, a byte', sealing.cipherByte);
  line('Flash to seal', sealing.flash);
  line('Stack to seal', sealing.stack);
  line('NK, initiator', session.cycles);
  line('Flash for NK', session.flash);
  line('Stack for NK', session.stack);
  console.log();
  line('Whole programs', 'Flash', 'Cycles', 'Stack');
  line('Bootloader', bootloader.flash, bootloader.cycles, bootloader.stack);
  line('Seal with a PSK', application.flash, application.cycles, application.stack);
  console.log();
  line('Hybrid calls', 'Flash', 'Cycles', 'Stack');
  for (const [name, call] of Object.entries(figures.hybrid)) {
    line(name, call.flash, call.cycles, call.stack);
  }
}
