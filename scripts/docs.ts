/** `npm run docs [-- FOLDER]` builds the reference from dist/types, as pages and as reference.json. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { ENTRY_NAMES, TOOL_NAMES } from './package/entries.ts';
import { needTool } from './toolchain.ts';

const [out = 'build/docs'] = process.argv.slice(2);
const tools = join(needTool('typedoc'), 'node_modules');
const entryPoints = [...ENTRY_NAMES, ...TOOL_NAMES].map((name) =>
  resolve(`dist/types/entries/${name}.d.ts`),
);

mkdirSync('.cache', { recursive: true });
const tsconfig = '.cache/typedoc.tsconfig.json';
writeFileSync(
  tsconfig,
  JSON.stringify({
    files: entryPoints,
    compilerOptions: { module: 'nodenext', target: 'esnext', strict: true, types: [] },
  }),
);

execFileSync(
  process.execPath,
  [
    ...[join(tools, 'typedoc/bin/typedoc'), ...entryPoints, '--tsconfig', tsconfig],
    ...['--plugin', join(tools, 'typedoc-plugin-missing-exports/index.js'), '--excludeExternals'],
    ...[
      '--name',
      manifest.name,
      '--readme',
      'none',
      '--disableGit',
      '--sourceLinkTemplate',
      '{path}#L{line}',
    ],
    ...['--logLevel', 'Warn', '--out', out, '--json', join(out, 'reference.json')],
  ],
  { stdio: 'inherit' },
);
console.log(`The reference is in ${join(out, 'index.html')}`);
