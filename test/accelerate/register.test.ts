/** How the hook loads, and each condition under which it leaves a library alone. */
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ed25519 } from '@noble/curves/ed25519.js';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { install, pack, ROOT } from '../support/project.ts';
import { pinnedTools } from '../support/tools.ts';
import { createProject, getLibraryPath, HOOK, runNode } from './support.ts';

const SEED = 'new Uint8Array(32)';
const PUBLIC_KEY = `${ed25519.getPublicKey(new Uint8Array(32)).toHex()}\n`;
const PRINT_KEY = `console.log(nacl.sign.keyPair.fromSeed(${SEED}).publicKey.toHex());`;
const FILES = {
  'main.cjs': `const nacl = require('tweetnacl'); ${PRINT_KEY}`,
  'main.mjs': `import nacl from 'tweetnacl'; ${PRINT_KEY}`,
  'worker.cjs': "new (require('node:worker_threads').Worker)('./main.cjs');",
  'worker.mjs': "import { Worker } from 'node:worker_threads'; new Worker('./main.mjs');",
};
const IS_ACCELERATED = /tweetnacl 1.0.3 crypto_sign_keypair runs on \w/;

function editFile(path, edit) {
  const source = readFileSync(path, 'utf8');
  expect(edit(source)).not.toBe(source);
  writeFileSync(path, edit(source));
}

function createNaclProject(edit) {
  const project = createProject({ tweetnacl: '1.0.3' }, FILES);
  if (edit) editFile(join(project, 'node_modules/tweetnacl/nacl-fast.js'), edit);
  return project;
}

describeWith(pinnedTools('wrapped-libraries'), 'curve9767/register', () => {
  test('works from the tarball, with either flag, both formats and workers', async () => {
    const project = await install((await pack()).path, FILES);
    const nacl = join(project, 'node_modules/tweetnacl');
    cpSync(getLibraryPath('tweetnacl', '1.0.3'), nacl, { recursive: true });
    const { name } = (await import('curve9767/ed25519')).ed25519.backend();
    for (const flag of ['--import', '--require']) {
      for (const file of Object.keys(FILES)) {
        const { stdout, stderr } = await runNode(project, [flag, 'curve9767/register', file]);
        expect(stdout).toBe(PUBLIC_KEY);
        expect(stderr, `${flag} ${file}`).toContain(`crypto_sign_keypair runs on ${name}`);
      }
    }
  });

  test.each(['', '0'])('is silent when CURVE9767_DEBUG is "%s"', async (CURVE9767_DEBUG) => {
    const result = await runNode(createNaclProject(), [...HOOK, 'main.cjs'], { CURVE9767_DEBUG });
    expect(result).toEqual({ stdout: PUBLIC_KEY, stderr: '' });
  });

  test('keeps what `require` offers a CommonJS module that is imported', async () => {
    const project = createProject(
      {},
      {
        'main.mjs': "import './inner.cjs';",
        'inner.cjs': 'console.log(Object.keys(require).join(), Object.keys(module).join());',
      },
    );
    expect(await runNode(project, [...HOOK, 'main.mjs'])).toEqual(
      await runNode(project, ['main.mjs']),
    );
  });

  test('patches a file once when it is registered twice', async () => {
    const project = createNaclProject();
    const twice = `for (let i = 0; i < 2; i++) { require(${JSON.stringify(HOOK[1])}); delete require.cache[${JSON.stringify(HOOK[1])}]; } require('./main.cjs');`;
    const { stdout, stderr } = await runNode(project, ['-e', twice]);
    expect(stdout).toBe(PUBLIC_KEY);
    expect(stderr.match(/accelerated|runs on/g)).toEqual(['accelerated', 'runs on']);
  });

  test('works with an asynchronous loader', async () => {
    const project = createNaclProject();
    const loader =
      'data:text/javascript,export const load = (url, context, next) => next(url, context)';
    writeFileSync(join(project, 'loader.cjs'), `require('node:module').register('${loader}');`);
    const args = ['--import', './loader.cjs', ...HOOK, 'main.mjs'];
    expect((await runNode(project, args)).stdout).toBe(PUBLIC_KEY);
  });

  test('loads no back end before a wrapped call', async () => {
    const program = `
      let loadCount = 0;
      const { dlopen } = process;
      process.dlopen = (...args) => (loadCount++, dlopen(...args));
      WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: (type, args) => (loadCount++, new type(...args)) });
      const { ed25519 } = require('@noble/curves/ed25519.js');
      for (const name of ['@noble/curves/nist.js', '@noble/curves/ed448.js']) require(name);
      ed25519.utils.randomSecretKey();
      console.log(loadCount);
      ed25519.getPublicKey(${SEED});
      console.log(loadCount);`;
    expect((await runNode(ROOT, [...HOOK, '-e', program])).stdout).toBe('0\n1\n');
  });

  test("wraps each importer's own copy, and skips untested versions", async () => {
    const paths = [
      ...['1.0.2', '1.0.3'].map((version) => getLibraryPath('tweetnacl', version)),
      join(getLibraryPath('@noble/curves', '2.0.0-beta.3'), 'ed25519.js'),
    ];
    const program = `for (const nacl of ${JSON.stringify(paths)}.map(require)) if (nacl.sign) ${PRINT_KEY}`;
    const { stdout, stderr } = await runNode(ROOT, [...HOOK, '-e', program]);
    expect(stdout).toBe(PUBLIC_KEY.repeat(2));
    expect(stderr.replaceAll(/ \(.*\)| on .*/g, '').split('\n')).toEqual([
      'curve9767: skipped tweetnacl 1.0.2: this version is not tested',
      'curve9767: accelerated tweetnacl 1.0.3',
      'curve9767: skipped @noble/curves 2.0.0-beta.3: this version is not tested',
      'curve9767: tweetnacl 1.0.3 crypto_sign_keypair runs',
      '',
    ]);
  });

  test('skips a package of another name', async () => {
    const project = createNaclProject();
    editFile(join(project, 'node_modules/tweetnacl/package.json'), (text) =>
      text.replace('"name": "tweetnacl"', '"name": "constructor"'),
    );
    expect(await runNode(project, [...HOOK, 'main.cjs'])).toEqual({
      stdout: PUBLIC_KEY,
      stderr: '',
    });
  });

  test('skips a file that is not laid out as released', async () => {
    const project = createNaclProject((source) => source.replace('})(typeof', '}) (typeof'));
    const { stdout, stderr } = await runNode(project, [...HOOK, 'main.cjs']);
    expect(stdout).toBe(PUBLIC_KEY);
    expect(stderr).toMatch(/skipped tweetnacl .*: expected one end of .* closure, but found 0\n$/);
  });

  test('accepts CRLF line endings', async () => {
    const project = createProject({ '@noble/curves': '2.5.2' });
    const file = join(project, 'node_modules/@noble/curves/ed25519.js');
    editFile(file, (source) => source.replaceAll('\n', '\r\n'));
    const hashes = createRequire(join(getLibraryPath('@noble/curves', '2.5.2'), 'index.js'));
    const source = join(hashes.resolve('@noble/hashes/sha2.js'), '..');
    cpSync(source, join(project, 'node_modules/@noble/hashes'), { recursive: true });
    const program = `require('@noble/curves/ed25519.js').x25519.getPublicKey(${SEED})`;
    expect((await runNode(project, [...HOOK, '-e', program])).stderr).toContain(
      'x25519.scalarMultBase runs on',
    );
  });

  test('keeps the original when the known answer differs', async () => {
    const project = createNaclProject((source) =>
      source.replaceAll('d[0] &= 248;', 'd[0] &= 128;'),
    );
    const original = await runNode(project, ['main.cjs']);
    const { stdout, stderr } = await runNode(project, [...HOOK, 'main.cjs']);
    expect(original.stdout).not.toBe(PUBLIC_KEY);
    expect(stdout).toBe(original.stdout);
    expect(stderr).toContain('crypto_sign_keypair: the known answer differs from the original');
  });

  test.each([
    ['no addon and no WebAssembly', ['--no-addons', '--jitless'], '', 'has no WebAssembly'],
    ['an unknown back end', [], 'abacus', 'CURVE9767_BACKEND must be one of'],
  ])('keeps the original with %s', async (_, flags, CURVE9767_BACKEND, reason) => {
    const program = `
      import './main.mjs';
      import { getPublicKeyAsync } from '@noble/ed25519';
      console.log((await getPublicKeyAsync(${SEED})).toHex());`;
    const libraries = { tweetnacl: '1.0.3', '@noble/ed25519': '3.3.0' };
    const project = createProject(libraries, { ...FILES, 'both.mjs': program });
    const args = [...flags, ...HOOK, 'both.mjs'];
    const { stdout, stderr } = await runNode(project, args, { CURVE9767_BACKEND });
    expect(stdout).toBe(PUBLIC_KEY.repeat(2));
    expect(stderr.match(new RegExp(`skipped .*${reason}`, 'g'))).toHaveLength(2);
    expect(stderr).not.toMatch(IS_ACCELERATED);
  });

  test('keeps line numbers in stack traces', async () => {
    const program = `
      const { ed25519, x25519, ristretto255 } = require('@noble/curves/ed25519.js');
      try { ristretto255.Point.fromBytes(new Uint8Array(32).fill(1)); } catch ({ stack }) { console.log(stack.split('\\n')[1]); }`;
    const original = await runNode(ROOT, ['-e', program]);
    expect(original.stdout).toMatch(/ed25519.js:\d+/);
    expect((await runNode(ROOT, [...HOOK, '-e', program])).stdout).toBe(original.stdout);
  });
});
