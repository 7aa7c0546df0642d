/**
 * npm run bench:c [-- --rounds N --reuse-objects]: cycles in C, and the paper's. `CC` names the
 * compiler. `--reuse-objects` links the objects of the last `npm run build` where they exist.
 */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { hostSources, library } from '../../native/gen/modules.ts';
import { findProgram } from '../../scripts/programs.ts';
import { findTool } from '../../scripts/toolchain.ts';
import { parseInteger } from '../options.ts';
import { cpuName, markdownTable, median } from '../report.ts';
import { PAPER } from './paper.ts';

type Command = readonly [program: string, ...args: string[]];
/** The programs whose output fills each column of a table. */
type Columns = Record<string, Command[]>;

const SOURCES = hostSources(library);
const assembly = SOURCES.filter((file) => file.endsWith('.S'));
const { values } = parseArgs({
  options: { rounds: { type: 'string', default: '9' }, 'reuse-objects': { type: 'boolean' } },
});
const ROUNDS = parseInteger('rounds', values.rounds);
const OUT = '.cache/bench';
const run = ([program, ...args]: Command): string =>
  execFileSync(program, args, { encoding: 'utf8' });

let built = 0;
function build(compiler: Command, ...args: string[]): Command {
  const program = `${OUT}/${built++}`;
  console.error(`Compiling ${args.slice(0, 2).join(' ')}`);
  run([...compiler, '-std=c23', '-O2', ...args, ...assembly, '-o', program]);
  return [program];
}

/** Returns the addon's object for `source` if it is to be reused, and otherwise `source`. */
function resolveInput(source: string): string {
  const object = `build/Release/obj.target/curve9767/${source.replace(/c$/, 'o')}`;
  return values['reuse-objects'] && existsSync(object) ? object : source;
}

function arithmetic(compiler: Command, unit: string, ...flags: string[]): Command {
  const target = /^avx\d+/.exec(unit)?.[0].toUpperCase();
  return build(
    compiler,
    'bench/c/arithmetic.c',
    `-DUNIT_FILE="../../native/src/modules/curve9767/units/${unit.replace('neon', 'simd128')}.c"`,
    ...(target ? [`-DTARGET=BEGIN_${target}`] : []),
    ...flags,
    // The unit's handlers call other units, which are not linked.
    ...['-ffunction-sections', '-fdata-sections', '-Wl,--gc-sections'],
    ...SOURCES.filter((file) => file.endsWith('base_table.c')),
  );
}

/** Runs the programs in turns, and gives each column's median cycles for each title. */
function measure(columns: Columns): Map<string, string[]> {
  const programs = Object.values(columns);
  const samples = new Map<string, number[][]>();
  for (let round = 0; round < ROUNDS; round++) {
    for (const [column, commands] of programs.entries()) {
      for (const line of commands.map(run).join('').trim().split('\n')) {
        const [title = '', cycles] = line.split('\t');
        const row = samples.get(title) ?? programs.map(() => []);
        row[column]?.push(Number(cycles));
        samples.set(title, row);
      }
    }
  }
  return new Map([...samples].map(([title, row]) => [title, row.map(median).map(whole)]));
}

const whole = (cycles: number): string => Math.round(cycles).toLocaleString('en');

mkdirSync(OUT, { recursive: true });
const cc: Command = [process.env.CC ?? 'cc'];
const sources = SOURCES.filter((file) => !/default_backend|\.S$/.test(file));
const protocol = build(cc, 'bench/c/protocol.c', ...sources.map(resolveInput));
const backends = run(protocol).trim().split('\n');

const single: Columns = {};
for (const name of backends) single[name] = [arithmetic(cc, name), [...protocol, name]];

const clang = findTool('clang');
const compilers: Record<string, Command> = {
  ...(findProgram('gcc') && { gcc: ['gcc'] }),
  ...(clang && { clang: [`${clang}/bin/clang`, '--no-default-config', '--sysroot=/'] }),
};
const lanes: Columns = {};
for (const name of backends.filter((backend) => backend.startsWith('avx'))) {
  lanes[`${name}, assembly`] = [arithmetic(cc, `${name}_lanes`)];
  for (const [title, compiler] of Object.entries(compilers)) {
    lanes[`${name}, ${title}`] = [arithmetic(compiler, `${name}_lanes`, '-DC9767_C_KERNELS')];
  }
}

console.log(`${cpuName()}, ${run([...cc, '--version']).split('\n')[0]}\n`);
const rows = [...measure(single)].map(([title, cycles]) => {
  const paper = PAPER[title];
  return [title, ...cycles, paper ? whole(paper) : ''];
});
console.log(markdownTable([['Cycles', ...backends, 'The paper, Cortex-M0+'], ...rows]));
if (Object.keys(lanes).length) {
  const inLanes = [...measure(lanes)].map(([title, cycles]) => [title, ...cycles]);
  console.log(`\n${markdownTable([['Cycles for one lane', ...Object.keys(lanes)], ...inLanes])}`);
}
