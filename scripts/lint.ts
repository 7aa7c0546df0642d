/** `npm run lint` checks formatting, lints and types. `npm run format` fixes what it can. */
import { spawnSync } from 'node:child_process';
import { writeBuildSources } from '../native/gen/build-sources.ts';
import { C_FILES } from './lint/c-files.ts';

const write = process.argv.includes('--write');

const commands: [string, ...string[]][] = [
  ['biome', 'check', '--error-on-warnings', ...(write ? ['--write'] : [])],
  [
    process.env.CLANG_FORMAT ?? 'clang-format-19',
    ...(write ? ['-i'] : ['-n', '-Werror']),
    ...C_FILES,
  ],
  ['tsc'],
  [process.execPath, 'scripts/lint/clang-tidy.ts'],
];

writeBuildSources();
for (const [command, ...args] of commands) {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit' });
  if (error) console.error(`${command} did not run: ${error.message}`);
  if (status !== 0) process.exitCode = 1;
}
