import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import {
  createTestDirectory,
  install,
  node,
  output,
  pack,
  ROOT,
  run,
  toolPath,
} from '../support/project.ts';
import { BEST, ENTRIES, expectWorks, program } from './program.ts';

const REPORT_BACKEND = `
if (globalThis.process.argv[2]) WebAssembly.Instance = function () { throw new Error('a faulty engine'); };
try { console.log(backend().name); } catch ({ code, message }) { console.log(code, message); }`;

const project = await install((await pack()).path, {
  'import.mjs': program('import'),
  'require.cjs': program('require'),
  'index.html': '<script type="module" src="/import.mjs"></script>',
  'backend.mjs': `import { backend } from 'curve9767'; ${REPORT_BACKEND}`,
  'backend.cjs': `const { backend } = require('curve9767'); ${REPORT_BACKEND}`,
});

/** Runs a bundle far from node_modules, but where a careless search would find a good addon. */
async function expectWorksMoved(bundle, name, ...options) {
  const elsewhere = createTestDirectory();
  mkdirSync(join(elsewhere, 'dist'));
  // This is how a page that declares no character set reads a classic script.
  writeFileSync(join(elsewhere, 'dist', name), readFileSync(bundle, 'latin1'));
  if (existsSync(join(ROOT, 'prebuilds'))) {
    cpSync(join(ROOT, 'prebuilds'), join(elsewhere, 'prebuilds'), { recursive: true });
  }
  expectWorks(await node(elsewhere, ...options, `dist/${name}`), 'wasm-simd', 'from a bundle');
}

async function esbuild(entry, options) {
  const outfile = join(createTestDirectory(), 'bundle.js');
  const entryPoints = [join(project, entry)];
  expect((await build({ entryPoints, bundle: true, outfile, ...options })).warnings).toEqual([]);
  return outfile;
}

describe.each(['import.mjs', 'require.cjs'])('esbuild, from %s', (entry) => {
  for (const platform of ['browser', 'node']) {
    test.each(['esm', 'cjs', 'iife'])(`for ${platform}, as %s`, async (format) => {
      const name = format === 'esm' ? 'main.mjs' : 'main.cjs';
      await expectWorksMoved(await esbuild(entry, { platform, format }), name);
    });
  }

  test.each(['esm', 'cjs'])(
    'with conditions that pick the CommonJS build, as %s',
    async (format) => {
      const bundle = await esbuild(entry, {
        platform: 'node',
        format,
        conditions: [],
        minify: true,
      });
      await expectWorksMoved(bundle, format === 'esm' ? 'main.mjs' : 'main.cjs');
    },
  );
});

const SIMD = 'curve9767-simd';
const REFUSAL = `wasm-scalar: the export condition ${SIMD} leaves it out`;

/** `bundle` builds REPORT_BACKEND with these conditions, and gives the file. */
async function expectScalarLeftOut(bundle) {
  const [whole, lean] = [await bundle([]), await bundle([SIMD])];
  const env = { CURVE9767_BACKEND: 'wasm-scalar' };
  const report = (file, args, options) =>
    output(project, [process.execPath, file, ...args], options);
  expect(await report(whole, [], { env })).toBe('wasm-scalar\n');
  expect(await report(lean, [])).toBe('wasm-simd\n');
  const refused = await report(lean, ['faulty']);
  expect(refused).toMatch(/^ERR_BACKEND No back end can run/);
  expect(refused).toContain(REFUSAL);
  // Bundlers may quote the packed module differently, but keep its runs of letters.
  const packed = readFileSync(join(ROOT, 'src/generated/wasm-scalar.ts'), 'utf8');
  const fragments = packed.match(/[a-z]{16,}/gi);
  const findFragments = (file) => {
    const bundled = readFileSync(file, 'utf8');
    return fragments.filter((fragment) => bundled.includes(fragment));
  };
  expect(findFragments(whole)).toEqual(fragments);
  expect(findFragments(lean)).toEqual([]);
}

describe(`the condition ${SIMD}`, () => {
  test.each([
    ['browser', 'backend.mjs', []],
    ['browser', 'backend.cjs', []],
    ['browser', 'backend.mjs', ['module']],
    ['node', 'backend.mjs', []],
    ['node', 'backend.cjs', []],
  ])('holds in esbuild for %s, from %s, beside %j', (platform, entry, others) =>
    expectScalarLeftOut((more) => esbuild(entry, { platform, conditions: [...more, ...others] })),
  );

  test('holds in Node itself, which keeps its addon', async () => {
    const command = [process.execPath, `--conditions=${SIMD}`, 'backend.mjs'];
    expect(await output(project, command)).toBe(`${BEST}\n`);
    const env = { CURVE9767_BACKEND: 'wasm-scalar' };
    expect(await output(project, command, { env })).toContain(REFUSAL);
  });
});

const consumers = toolPath('consumers', 'node_modules');

async function vite(root) {
  const { stdout, stderr } = await run(root, [join(consumers, '.bin/vite'), 'build']);
  expect(stdout).not.toMatch(/warn|externalized/i);
  return stderr;
}

async function webpack(entry, target, more = {}) {
  const bundle = promisify(createRequire(join(consumers, 'index.js'))('webpack'));
  const path = createTestDirectory();
  const config = { context: project, entry: `./${entry}`, output: { path } };
  const { errors, warnings } = (
    await bundle({ ...config, mode: 'production', target, ...more })
  ).toJson();
  expect([...errors, ...warnings].map(({ message }) => message)).toEqual([]);
  return join(path, 'main.js');
}

describeWith({ '`npm run tools -- consumers`': consumers }, 'other bundlers', () => {
  // webpack remarks on a large bundle, which every curve at once makes, and which no one entry may.
  test.each(ENTRIES)('have nothing to say about all of %s', async (entry) => {
    const root = mkdtempSync(join(project, 'one-'));
    writeFileSync(join(root, 'main.js'), `import * as all from '${entry}'; globalThis.all = all;`);
    writeFileSync(join(root, 'index.html'), '<script type="module" src="./main.js"></script>');
    expect(await vite(root)).toBe('');
    await webpack(`${basename(root)}/main.js`, 'web');
  });

  test(`Vite heeds ${SIMD}`, () =>
    expectScalarLeftOut(async (conditions) => {
      const root = mkdtempSync(join(project, 'simd-'));
      const config = {
        resolve: conditions.length ? { conditions } : {},
        build: {
          lib: { entry: '../backend.mjs', formats: ['iife'], name: 'app', fileName: 'app' },
        },
      };
      writeFileSync(join(root, 'vite.config.mjs'), `export default ${JSON.stringify(config)};`);
      await vite(root);
      return join(root, 'dist/app.iife.js');
    }));

  test.each([
    ['web', ['...']],
    ['web', ['import']],
    ['node', ['...']],
  ])(`webpack heeds ${SIMD}, for %s, beside %j`, (target, others) =>
    expectScalarLeftOut((more) =>
      webpack('backend.mjs', target, { resolve: { conditionNames: [...more, ...others] } }),
    ),
  );

  test('Vite', async () => {
    const outDir = join(project, 'dist');
    expect(await vite(project)).toBe('');
    const [bundle, ...others] = readdirSync(join(outDir, 'assets'));
    expect(others).toEqual([]);
    // Vite's own preamble asks the page whether it can preload modules.
    const page = 'globalThis.document={createElement:()=>({relList:{supports:()=>true}})}';
    const options = ['--import', `data:text/javascript,${page}`];
    await expectWorksMoved(join(outDir, 'assets', bundle), 'main.mjs', ...options);
  });

  test.each([
    ['web', 'import.mjs'],
    ['web', 'require.cjs'],
    ['node', 'import.mjs'],
    ['node', 'require.cjs'],
  ])('webpack, for %s, from %s', async (target, entry) => {
    await expectWorksMoved(await webpack(entry, target, { performance: false }), 'main.cjs');
  });
});
