/** The hook next to other loaders, replaced platform functions and concurrent writes. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { ROOT } from '../support/project.ts';
import { pinnedTools } from '../support/tools.ts';
import { createProject, getLibraryPath, HOOK, runNode } from './support.ts';

/** Runs Node with and without the hook, compares standard output, and returns the hooked result. */
async function expectSameOutput(directory, args) {
  const original = await runNode(directory, args);
  const hooked = await runNode(directory, [...HOOK, ...args]);
  expect(original.stdout).not.toBe('');
  expect(hooked.stdout).toBe(original.stdout);
  return hooked;
}

const requireLibrary = (name, version) =>
  `require(${JSON.stringify(getLibraryPath(name, version))})`;

describeWith(pinnedTools('wrapped-libraries'), 'curve9767/register', () => {
  test('works under a hook that converts ES modules to CommonJS', async () => {
    const program = `
      const { transformSync } = require(${JSON.stringify(join(ROOT, 'node_modules/esbuild'))});
      require('node:module').registerHooks({
        load: (url, context, loadNext) => {
          const loaded = loadNext(url, context);
          if (!url.includes('@noble')) return loaded;
          return { format: 'commonjs', source: transformSync(String(loaded.source), { format: 'cjs' }).code };
        },
      });
      require('@noble/ed25519').getPublicKeyAsync(new Uint8Array(32)).then((key) => console.log(key.toHex()));`;
    const project = createProject({ '@noble/ed25519': '3.3.0' });
    expect((await expectSameOutput(project, ['-e', program])).stderr).toContain('runs on');
  });

  test('reports a file whose source an asynchronous loader does not supply', async () => {
    const loader =
      'data:text/javascript,export const load = (url, context, next) => next(url, context)';
    const project = createProject(
      { tweetnacl: '1.0.3' },
      {
        'loader.cjs': `require('node:module').register('${loader}');`,
        'main.mjs': "import nacl from 'tweetnacl'; console.log(nacl.sign.seedLength);",
      },
    );
    const { stderr } = await expectSameOutput(project, ['--import', './loader.cjs', 'main.mjs']);
    expect(stderr).toMatch(/skipped tweetnacl .*: another loader hook returned no source/);
  });

  test('does not patch a file that is imported as text', async () => {
    const program = `import text from 'tweetnacl/nacl-fast.js' with { type: 'text' }; console.log(text.length);`;
    const project = createProject({ tweetnacl: '1.0.3' }, { 'main.mjs': program });
    await expectSameOutput(project, ['--experimental-import-text', 'main.mjs']);
  });

  test.each([
    'Crypto.prototype.getRandomValues = generate',
    "require('node:test').mock.method(Crypto.prototype, 'getRandomValues', generate)",
  ])('keeps the keys of a generator that is seeded before loading: %s', (replacement) => {
    const program = `
      let callCount = 0;
      const generate = (bytes) => bytes.fill(++callCount);
      ${replacement};
      const { ed25519 } = require('@noble/curves/ed25519.js');
      for (let i = 0; i < 3; i++) console.log(ed25519.keygen().publicKey.toHex());`;
    return expectSameOutput(ROOT, ['-e', program]);
  });

  test.each(['1.7.5', '2.3.0', '3.0.0', '3.1.0', '3.2.0'])(
    'signs the same message as @noble/ed25519 %s if it is overwritten during the call',
    async (version) => {
      const program = `
        const library = ${requireLibrary('@noble/ed25519', version)};
        const [message, seed] = [new Uint8Array(9).fill(1), new Uint8Array(32).fill(2)];
        const pending = (library.signAsync ?? library.sign)(message, seed);
        message.fill(0);
        seed.fill(0);
        pending.then((signature) => console.log(signature.toHex()));`;
      await expectSameOutput(ROOT, ['-e', program]);
    },
  );

  test('does not call the hash hook for a signature that goes to the original', () => {
    const program = `
      const { hashes, verify, getPublicKey, sign } = ${requireLibrary('@noble/ed25519', '3.3.0')};
      let callCount = 0;
      hashes.sha512 = (bytes) => (callCount++, require('node:crypto').hash('sha512', bytes, 'buffer'));
      const seed = new Uint8Array(32);
      const [signature, publicKey] = [sign(seed, seed), getPublicKey(seed)];
      verify(signature, seed, publicKey);
      callCount = 0;
      console.log(verify(signature.with(63, 255), seed, publicKey), callCount);`;
    return expectSameOutput(ROOT, ['-e', program]);
  });

  test('does not copy a long message when the public key is not a point', () => {
    const program = `
      const { sign } = ${requireLibrary('tweetnacl', '1.0.3')};
      const { verifyAsync } = ${requireLibrary('@noble/ed25519', '3.3.0')};
      const signed = new Uint8Array(2 ** 20);
      signed.set(sign.detached(new Uint8Array(1), new Uint8Array(64)));
      const publicKey = new Uint8Array(32).with(0, 2);
      const { set } = Uint8Array.prototype;
      Uint8Array.prototype.set = function (source, offset) {
        if (source.length === signed.length) console.log('copied');
        set.call(this, source, offset);
      };
      console.log(sign.open(signed, publicKey));
      verifyAsync(signed.slice(0, 64), signed, publicKey).then(console.log);`;
    return expectSameOutput(ROOT, ['-e', program]);
  });

  test('signs one snapshot of a message that another thread writes to', () => {
    const program = `
      const { sign } = ${requireLibrary('tweetnacl', '1.0.3')};
      const { secretKey, publicKey } = sign.keyPair();
      const message = new Uint8Array(new SharedArrayBuffer(2 ** 14));
      const writer = 'const bytes = require("node:worker_threads").workerData; for (;;) Atomics.add(bytes, 0, 1);';
      new (require('node:worker_threads').Worker)(writer, { eval: true, workerData: message }).unref();
      while (!Atomics.load(message, 0));
      let [invalidCount, changeCount] = [0, 0];
      while (changeCount < 10) {
        const signed = sign(message, secretKey);
        if (signed[64] !== Atomics.load(message, 0)) changeCount++;
        if (!sign.open(signed, publicKey)) invalidCount++;
      }
      console.log(invalidCount);`;
    return expectSameOutput(ROOT, ['-e', program]);
  });
});
