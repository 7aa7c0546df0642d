/** `npm run bench:command [-- --mebibytes N --rounds N]` times the command, age and OpenSSL in turns. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { parseInteger } from './options.ts';
import { cpuName, markdownTable } from './report.ts';

const { values } = parseArgs({
  options: {
    mebibytes: { type: 'string', default: '1024' },
    rounds: { type: 'string', default: '5' },
  },
});
const mebibytes = parseInteger('mebibytes', values.mebibytes);
const ROUNDS = parseInteger('rounds', values.rounds);
const cwd = mkdtempSync(join(tmpdir(), 'curve9767-'));
const env = { ...process.env, OURS: resolve('dist/cli.cjs') };

function seconds(line: string): number {
  rmSync(join(cwd, 'out'), { force: true });
  const start = performance.now();
  execFileSync('bash', ['-o', 'pipefail', '-ec', line.replaceAll('curve9767', 'node "$OURS"')], {
    cwd,
    env,
    stdio: 'pipe',
  });
  return (performance.now() - start) / 1000;
}

const JOBS: Record<string, [ours: string, peer: string]> = {
  'encrypt, against age': [
    'curve9767 encrypt --to e.pub data --out out',
    'age -R age.pub -o out data',
  ],
  'decrypt, against age': [
    'curve9767 decrypt --key e.key box --out out',
    'age -d -i age.key -o out age.box',
  ],
  'encrypt an age file into a pipe': [
    'curve9767 -e -R age.pub data | cat >/dev/null',
    'age -e -R age.pub data | cat >/dev/null',
  ],
  'decrypt an age file into a pipe': [
    'curve9767 -d -i age.key age.box | cat >/dev/null',
    'age -d -i age.key age.box | cat >/dev/null',
  ],
  'sign, against openssl dgst': [
    'curve9767 sign --key s.key data --out out',
    'openssl dgst -sha256 data',
  ],
};

try {
  seconds(`head -c ${mebibytes}M /dev/urandom > data
    age-keygen -o age.key; age-keygen -y age.key > age.pub; age -R age.pub -o age.box data
    curve9767 keygen sign s.key; curve9767 keygen encrypt e.key --out e.pub
    curve9767 encrypt --to e.pub data --out box; sync`);
  const rows = Object.entries(JOBS).map(([title, lines]) => {
    const rounds = Array.from({ length: ROUNDS }, () => lines.map(seconds));
    const median = (side: number): number =>
      rounds.map((times) => times[side] as number).sort((a, b) => a - b)[ROUNDS >> 1] as number;
    return [title, ...[median(0), median(1), median(1) / median(0)].map((x) => x.toFixed(2))];
  });
  console.log(cpuName());
  console.log(markdownTable([[`${mebibytes} MiB`, 'Ours, s', 'Baseline, s', 'Ratio'], ...rows]));
} finally {
  rmSync(cwd, { recursive: true });
}
