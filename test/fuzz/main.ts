/** `npm run fuzz -- [seconds] [target...]` runs each target in turn, for ten minutes by default. */
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { needTool } from '../../scripts/toolchain.ts';

needTool('clang');
const { buildTarget, OPTIONS, targets } = await import('../support/fuzz-targets.ts');

const words = process.argv.slice(2);
const seconds = words.find(Number) ?? 600;
const named = words.filter((word) => word !== seconds);
if (named.some((name) => !Object.hasOwn(targets, name))) {
  console.error(`Usage: npm run fuzz -- [seconds] [${Object.keys(targets).join(' | ')}]...`);
  process.exit(2);
}

const programs = new Map();
for (const name of named.length ? named : Object.keys(targets)) {
  programs.set(name, await buildTarget(name));
}
for (const [name, [program]] of programs) {
  console.log(`Fuzzing ${name} for ${seconds} s`);
  const corpus = `.cache/corpus/${name}`;
  mkdirSync(corpus, { recursive: true });
  const options = [...OPTIONS, `-max_total_time=${seconds}`, corpus];
  if (spawnSync(program, options, { stdio: 'inherit' }).status !== 0) {
    console.error(`${name} failed. To repeat it, run ${program} on the file that it wrote.`);
    process.exit(1);
  }
}
