/** Runs clang-tidy on the C files given as arguments, or else on all that are not exempt. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { C_FILES } from './c-files.ts';
import { getCompileCommands, SPECIAL_COMMANDS } from './compile-commands.ts';

const CLANG_TIDY = process.env.CLANG_TIDY ?? 'clang-tidy-22';
const EXEMPT_LIST = 'scripts/lint/clang-tidy-exempt.txt';

const exemptFiles: readonly string[] = readFileSync(EXEMPT_LIST, 'utf8').match(/^[^#\s].*/gm) ?? [];
const checkedFiles = C_FILES.filter((file) => /\.[ch]$/.test(file) && !exemptFiles.includes(file));

for (const [list, files] of [
  [EXEMPT_LIST, exemptFiles],
  ['scripts/lint/compile-commands.ts', Object.keys(SPECIAL_COMMANDS)],
] as const) {
  for (const file of files.filter((path) => !C_FILES.includes(path))) {
    console.error(`${list} lists ${file}, which does not exist: update or delete the entry.`);
    process.exitCode = 1;
  }
}

for (const file of process.argv.length > 2 ? process.argv.slice(2) : checkedFiles) {
  for (const { translationUnit, flags } of getCompileCommands(file)) {
    // Reports findings in `file` only: each header has its own run, or is exempt.
    const lineFilter = JSON.stringify([{ name: basename(file) }]);
    const filters =
      file === translationUnit
        ? ['--header-filter=']
        : ['--header-filter=.*', `--line-filter=${lineFilter}`];
    const { status, error } = spawnSync(
      CLANG_TIDY,
      ['--quiet', ...filters, translationUnit, '--', ...flags],
      { stdio: 'inherit' },
    );
    if (error) throw new Error(`${CLANG_TIDY} did not run: ${error.message}`);
    if (status !== 0) process.exitCode = 1;
  }
}
