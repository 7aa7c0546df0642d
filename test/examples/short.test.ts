import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bytesToHex, ecdh, Scalar, schnorr } from 'curve9767';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { decrypt, encrypt } from '../../examples/encrypt.ts';
import { createKeyFile, readKeyFile } from '../../examples/keys/file.ts';
import { commit, opens } from '../../examples/pedersen.ts';
import { findChromium, launchChromium } from '../../scripts/chromium.ts';
import { describeWith } from '../support/needs.ts';
import { createTestDirectory, output, ROOT } from '../support/project.ts';
import { POLICY, serveFiles } from '../support/site.ts';

const example = (args, input) => output(ROOT, [process.execPath, ...args], { input });

test.each([0, 20])(
  'a box of %i bytes opens only unchanged, and for its recipient',
  async (length) => {
    const { secretKey, publicKey } = ecdh.keygen();
    const message = new Uint8Array(length).fill(7);
    const box = await encrypt(message, publicKey);
    expect(await decrypt(box, secretKey)).toEqual(message);
    expect((await encrypt(message, publicKey)).subarray(32)).not.toEqual(box.subarray(32));
    await expect(decrypt(box, ecdh.keygen().secretKey)).rejects.toMatchObject({
      code: 'ERR_DECRYPTION_FAILED',
    });
    for (const [i, byte] of box.entries()) {
      await expect(decrypt(box.with(i, byte ^ 0x40), secretKey)).rejects.toMatchObject({
        code: 'ERR_DECRYPTION_FAILED',
      });
      await expect(decrypt(box.slice(0, i), secretKey)).rejects.toMatchObject({
        code: 'ERR_DECRYPTION_FAILED',
      });
    }
  },
);

test("the changelog's recipe opens a box of the 0.1.0 example", async () => {
  const [, source] = /```js\n([^`]*openOldBox[^`]*)```/.exec(readFileSync('CHANGELOG.md', 'utf8'));
  const file = join(ROOT, '.cache/open-old-box.mjs');
  writeFileSync(file, source);
  const { openOldBox } = await import(file);
  const { text, key, box } = JSON.parse(readFileSync('test/vectors/example-box-0.1.json', 'utf8'));
  const opened = await openOldBox(Buffer.from(box, 'hex'), ecdh.importKey(key).secretKey);
  expect(new TextDecoder().decode(opened)).toBe(text);
});

test('commitments hide, bind and add up', () => {
  const [two, three, five] = [2n, 3n, 5n].map((value) => Scalar.fromBigInt(value));
  const [a, b] = [commit(two), commit(three)];
  expect(commit(two).commitment.equals(a.commitment)).toBe(false);
  expect(opens(a.commitment, two, a.blinding)).toBe(true);
  expect(opens(a.commitment, three, a.blinding)).toBe(false);
  expect(opens(a.commitment, three, a.blinding.subtract(Scalar.ONE))).toBe(false);
  expect(opens(a.commitment.add(b.commitment), five, a.blinding.add(b.blinding))).toBe(true);
});

test('a key file is private, is never replaced, and survives an editor', async () => {
  const path = join(createTestDirectory(), 'key');
  const printed = await example(['examples/keys/main.ts', 'new', path]);
  const text = readFileSync(path, 'utf8');
  expect(statSync(path).mode & 0o777).toBe(0o600);
  await expect(example(['examples/keys/main.ts', 'new', path])).rejects.toThrow('already exists');
  expect(await example(['examples/keys/main.ts', 'public', path])).toBe(printed);
  writeFileSync(path, `\ufeff${text.trim().toUpperCase()} \r\n\r\n`);
  expect(`${bytesToHex(readKeyFile(path).publicKey)}\n`).toBe(printed);
  writeFileSync(path, text.slice(0, -5));
  expect(() => readKeyFile(path)).toThrow(`No key in ${path}: value is truncated`);
  writeFileSync(path, text, 'utf16le');
  expect(() => readKeyFile(path)).toThrow('UTF-16');
});

test('a stream is signed and verified', async () => {
  const path = join(createTestDirectory(), 'key');
  const { secretKey, publicKey } = createKeyFile(path);
  const content = Buffer.alloc(1_000_001, 'abc');
  const signature = await example(['examples/sign-stream.ts', 'sign', path], content);
  expect(signature).toBe(`${bytesToHex(schnorr.sign(content, secretKey))}\n`);
  const verify = [
    'examples/sign-stream.ts',
    'verify',
    bytesToHex(publicKey).toUpperCase(),
    signature,
  ];
  expect(await example(verify, content)).toBe('Signed by that key\n');
  await expect(example(verify, content.subarray(1))).rejects.toThrow('Not signed by that key');

  const file = `${path}.content`;
  writeFileSync(file, content);
  expect(await example(['examples/sign-stream.ts', 'sign', path, file], '')).toBe(signature);
  expect(await example([...verify, file], '')).toBe('Signed by that key\n');
  await expect(example([...verify, file, file], content)).rejects.toThrow('Usage');
  await expect(example([...verify, `${file}.missing`], content)).rejects.toThrow('ENOENT');
});

describeWith({ Chromium: findChromium() }, 'in a browser', () => {
  test('a key signs in a Worker', async () => {
    const files = { '/': '<!doctype html>' };
    for (const name of ['to-worker', 'worker']) {
      const source = readFileSync(join(ROOT, `examples/keys/${name}.ts`), 'utf8');
      const contents = `${source}\nexport { schnorr as scheme } from 'curve9767';`;
      const { outputFiles } = await build({
        stdin: { contents, loader: 'ts', resolveDir: join(ROOT, 'examples/keys') },
        bundle: true,
        format: 'esm',
        write: false,
      });
      files[`/${name}.js`] = outputFiles[0].text;
    }
    const site = await serveFiles(files, POLICY);
    onTestFinished(site.close);
    const browser = await launchChromium(findChromium());
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(site.url);
    const results =
      await page.evaluate(`import('/to-worker.js').then(async ({ scheme, signInWorker }) => {
      const { secretKey, publicKey } = scheme.keygen();
      return [[...await signInWorker('/worker.js', Uint8Array.of(1), secretKey)], [...publicKey]];
    })`);
    const [signature, publicKey] = results.map((bytes) => Uint8Array.from(bytes));
    expect(schnorr.verify(signature, Uint8Array.of(1), publicKey)).toBe(true);
  });
});
