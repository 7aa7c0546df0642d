/** The type declarations, which describe the CommonJS build. Each ES entry re-exports its own. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { ENTRY_NAMES, TOOL_NAMES } from './entries.ts';
import { EMBEDDED_MODULE } from './sources.ts';

export function buildDeclarations(): void {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'src'], {
    stdio: 'inherit',
  });
  writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n');
  for (const name of ENTRY_NAMES) {
    writeFileSync(`dist/${name}.d.ts`, `export * from './types/entries/${name}.js';\n`);
  }
  for (const name of TOOL_NAMES) {
    writeFileSync(`dist/types/entries/${name}.d.ts`, `export * from '../accelerate/${name}.js';\n`);
  }
  for (const file of readdirSync('dist/types', { recursive: true, encoding: 'utf8' })) {
    if (!file.endsWith('.d.ts')) continue;
    const path = `dist/types/${file}`;
    const text = readFileSync(path, 'utf8')
      .replaceAll(/\.ts(['"];?)/g, '.js$1')
      // Only the DOM library declares this empty interface, and a Node project may omit that library.
      .replaceAll('WebAssembly.Module', 'object');
    // A user's `lib` may be older than `using`.
    const lib = text.includes('Symbol.dispose')
      ? '/// <reference lib="esnext.disposable" />\n'
      : '';
    if (EMBEDDED_MODULE.test(file)) rmSync(path);
    else writeFileSync(path, lib + text);
  }
}
