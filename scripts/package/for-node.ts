/** CommonJS for Node, in which entries share chunks, so that no file runs twice. */
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { ENTRY_NAMES } from './entries.ts';
import {
  EMBEDDED_MODULE,
  FILES,
  getEntryPath,
  getExportNames,
  getReachableFiles,
  MODULES,
  OPTIONS,
  REJECT_SCALAR,
  SCALAR,
} from './sources.ts';

/** Stands for `require` while the code is an ES module, where esbuild would wrap that name. */
const REQUIRE = '__requireModule';

/**
 * esbuild makes a chunk for each set of entries that shares a file, and each chunk slows the start.
 * So what the main entry shares is kept in two groups, and an entry takes all of a group or none:
 * the files that lead to the main entry's WebAssembly, and the rest.
 */
function getSharedGroups(): string[][] {
  const others = ENTRY_NAMES.filter((name) => name !== 'index')
    .map(getEntryPath)
    .map(getReachableFiles);
  const shared = [...getReachableFiles(getEntryPath('index'))].filter((file) =>
    others.some((reached) => reached.has(file)),
  );
  const embeds = (file: string): boolean =>
    [...getReachableFiles(file)].some((path) => EMBEDDED_MODULE.test(path));
  return [shared.filter((file) => !embeds(file)), shared.filter(embeds)];
}

/** The source of an entry's own file. Only this file is public, so chunks may export anything. */
function createFacade(name: string): string {
  const reached = getReachableFiles(getEntryPath(name));
  const groups = getSharedGroups().filter((group) => group.some((file) => reached.has(file)));
  const imports = groups.flat().map((file) => `import './${file}';`);
  return `${imports.join('')}export * from './${getEntryPath(name)}';`;
}

/**
 * Returns the source that replaces the embedded module at `path`. Node starts faster if it parses a
 * module only on first use, and bundlers follow the `require`.
 */
export function createModuleLoader(path: string, requireName: string): { contents: string } {
  const name = basename(path, '.ts');
  const file = SCALAR.test(name) ? `#node-${name}` : `./${name}.cjs`;
  return { contents: `export default () => new WebAssembly.Module(${requireName}('${file}'));` };
}

const forNode: Plugin = {
  name: 'for Node',
  setup(bundler) {
    bundler.onResolve({ filter: /^entry:/ }, ({ path }) => ({ path, namespace: 'facade' }));
    bundler.onLoad({ filter: /^/, namespace: 'facade' }, ({ path }) => ({
      contents: createFacade(path.slice('entry:'.length)),
      resolveDir: '.',
    }));
    // Otherwise `sideEffects: false` would drop a facade's bare imports.
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path),
      sideEffects: true,
    }));
    bundler.onLoad({ filter: EMBEDDED_MODULE }, ({ path }) => createModuleLoader(path, REQUIRE));
  },
};

/**
 * Rewrites the import and export statements that esbuild prints. Its own CommonJS puts a getter
 * before every binding, where this gives plain constants.
 */
function toCommonJs(chunk: string): string {
  const exported = (list: string): string => list.replaceAll(/([\w$]+) as ([\w$]+)/g, '$2: $1');
  const code = chunk
    .replaceAll(
      /^import \{([^}]*)\} from (".*");$/gm,
      (_, list, file) => `const {${list.replaceAll(' as ', ': ')}} = require(${file});`,
    )
    .replaceAll(/^import (".*");$/gm, 'require($1);')
    .replace(/^export \{([^}]*)\};$/m, (_, list) => `module.exports = {${exported(list)}};`)
    // esbuild prints `const` as `var`. V8 folds a `let` that is never reassigned, but not a `var`.
    .replaceAll(/^var /gm, 'let ')
    .replaceAll(REQUIRE, 'require');
  const unconverted = code.match(/^(import|export)\b.*/m);
  if (unconverted) throw new Error(`statement has no CommonJS form: ${unconverted[0]}`);
  return `'use strict';\n${code}`;
}

/**
 * From the package, a module is read from its .wasm file. A bundle, whose `module` has no file name, holds the
 * packed text. So does a copy made by a tool that follows only `require`, and Deno would ask to read.
 */
const createBytesLoader = (name: string): string => `const own = module;
const fs = own.filename && !globalThis.Deno && own.require('node:fs');
const file = fs && own.filename.replace(/cjs$/, 'wasm');
module.exports = fs && fs.existsSync(file)
  ? fs.readFileSync(file)
  : require('./esm/bindings/embedding.js').unpackModule(require('./esm/generated/${name}.js').default);
`;

/**
 * Next.js and Vercel deploy only the files that they can see a server use. Each entry has a `require`
 * of this, which never runs. Outside Node its name gives an empty file.
 */
const FOR_TRACERS = `const fs = require('fs');
const path = require('path');
fs.readdirSync(path.join(__dirname, '../prebuilds'));
${[...MODULES.keys()].map((name) => `fs.readFileSync(path.join(__dirname, '${name}.wasm'));`).join('\n')}
`;

export async function buildForNode(): Promise<void> {
  const variable = FILES.find((file) => /^export (let|var) /m.test(readFileSync(file, 'utf8')));
  if (variable) throw new Error(`${variable} exports a variable, which other chunks would copy`);

  const { outputFiles } = await build({
    ...OPTIONS,
    entryPoints: ENTRY_NAMES.map((name) => ({ in: `entry:${name}`, out: name })),
    bundle: true,
    splitting: true,
    platform: 'node',
    // Chunks are in the entries' directory, as the addon is found from the file that loads it.
    outdir: 'dist',
    chunkNames: 'shared-[hash]',
    outExtension: { '.js': '.cjs' },
    write: false,
    plugins: [forNode],
  });
  const mark =
    "Object.defineProperty(module.exports, '__esModule', { value: true });\n() => require('#for-tracers');\n";
  for (const { path, text } of outputFiles) {
    const isEntry = ENTRY_NAMES.includes(basename(path, '.cjs'));
    writeFileSync(path, toCommonJs(text) + (isEntry ? mark : ''));
  }

  for (const name of MODULES.keys()) writeFileSync(`dist/${name}.cjs`, createBytesLoader(name));
  writeFileSync('dist/for-tracers.cjs', FOR_TRACERS);
  writeFileSync('dist/empty.cjs', '');
  writeFileSync('dist/no-scalar.cjs', `module.exports = (${REJECT_SCALAR})();\n`);

  // In Node `import` wraps `require`, so both give the same objects.
  // Node lexes any CommonJS file that is imported, which is slow, so it is given one of a single line.
  for (const name of ENTRY_NAMES) {
    const names = getExportNames(name).join(', ');
    writeFileSync(`dist/${name}.bridge.cjs`, `exports.api = require('./${name}.cjs');\n`);
    writeFileSync(
      `dist/${name}.js`,
      `import { api } from './${name}.bridge.cjs';\nexport const { ${names} } = api;\n`,
    );
  }
}
