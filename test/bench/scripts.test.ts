/** Runs each benchmark script once with small inputs. No assertion depends on a measured time. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { findChromium } from '../../scripts/chromium.ts';
import { compilers } from '../support/native/build.ts';
import { digest } from '../support/native/cache.ts';
import { addonNeeds } from '../support/native/objects.ts';
import { describeWith } from '../support/needs.ts';
import { checkoutFiles, output, ROOT } from '../support/project.ts';
import { debianProgram, pinnedTools } from '../support/tools.ts';

const chromiumNeeds = { 'Chromium (`apt-get install chromium`)': findChromium() };
const firmwareNeeds = debianProgram('arm-none-eabi-gcc', 'gcc-arm-none-eabi');

/** Matches a table row: its title, and then at least `columnCount` numbers. */
const matchRow = (title, columnCount) =>
  new RegExp(`^[|│ ]*${title}([|│ ]+\\d[\\d,.]*){${columnCount}}`, 'm');

/** Matches a job of `npm run bench` on `engine`, with a ratio against `baseline`. */
const matchJob = (engine, job, baseline) =>
  new RegExp(`^== ${engine}[^=]*^${job}\\n(  .*\\n)*?  wasm-simd .* [\\d.]+× ${baseline}$`, 'm');

const SCRIPTS = {
  bench: {
    needs: chromiumNeeds,
    // Every job but the large batches and messages, which run the same code as smaller ones.
    args: ['--rounds=1', '--skip-warm-up', '^(?!.*(1000|(16|256) MiB|100 recipients|67 of 100))'],
    expectedRows: [
      ...['Node', 'Chromium'].flatMap((engine) => [
        matchJob(engine, 'getSharedSecret', '(libsodium.js|dalek)'),
        matchJob(engine, 'verifyMany of 64', '(libsodium.js|dalek.*)'),
        matchJob(engine, 'sign 1 MiB', 'hash-wasm'),
        matchJob(engine, 'aead encrypt 1 KiB', 'libsodium.js'),
        matchJob(engine, 'mlkem768X25519: encapsulate', 'libsodium.js.*'),
        matchJob(engine, 'p256 keygen', 'noble'),
        matchJob(engine, 'age, decrypt 1 KiB', 'age-encryption'),
      ]),
      /^start to first exchange, require, wasm-simd: [\d.]+ ms$/m,
      /^sha256 alone: \d+ bytes gzipped/m,
    ],
  },
  'bench:accelerate': {
    needs: { ...chromiumNeeds, ...pinnedTools('wrapped-libraries', 'dependents') },
    args: ['--rounds=1', 'tweetnacl|did-jwt|startup'],
    expectedRows: [
      /^\| tweetnacl.* \| [\d.]+, [\d.]+× \|$/m,
      /^\| did-jwt.* \| [\d.]+, [\d.]+× \|$/m,
      /^\| Package .* Chromium /m,
      matchRow('commonjs', 2),
    ],
  },
  'bench:command': {
    needs: { ...debianProgram('age'), ...debianProgram('openssl') },
    args: ['--mebibytes=1', '--rounds=1'],
    expectedRows: [
      'encrypt, against age',
      'decrypt, against age',
      'encrypt an age file into a pipe',
      'decrypt an age file into a pipe',
      'sign, against openssl dgst',
    ].map((title) => matchRow(title, 3)),
  },
  'bench:c': {
    needs: compilers.gcc.needs,
    args: ['--rounds=1', '--reuse-objects'],
    expectedRows: [matchRow('Field: product', 2), matchRow('Verify, 64 at once', 1)],
  },
  'bench:costs': {
    args: ['--rounds=1'],
    expectedRows: [matchRow('curve9767', 1), matchRow('p521, Edwards route / p521', 1)],
  },
  'bench:nath': {
    needs: { ...compilers.gcc.needs, ...addonNeeds },
    args: ['--rounds=1'],
    expectedRows: [matchRow('x25519, shared secret', 3), matchRow('m1504058, key', 2)],
  },
  'bench:wronski': {
    expectedRows: [matchRow('Weierstrass addition', 2), matchRow('p521', 7)],
  },
  'bench:m0': {
    needs: firmwareNeeds,
    // test/c-api/build.test.ts builds the medium table, in another directory.
    args: ['--table=small', '--signatures=1'],
    expectedRows: [matchRow('Verify', 3), matchRow('Stack for NK', 1)],
  },
  'bench:m4': {
    needs: { ...firmwareNeeds, ...debianProgram('qemu-system-arm') },
    args: ['--rounds=1'],
    expectedRows: ['ecdh', 'keygen', 'sign', 'verify'].map((title) => matchRow(title, 3)),
  },
  timing: {
    needs: chromiumNeeds,
    args: ['--seconds=0.001', '--report-only', '^wasm-simd'],
    expectedRows: ['Node', 'Chromium'].map(
      (engine) =>
        new RegExp(`^${engine} .*\\n\\n(\\|.*\\n)+\\| wasm-simd \\| Scalar.invert \\| \\d+ `, 'm'),
    ),
  },
  load: {
    args: ['--handshakes=2', '--concurrency=1', '--workers=1'],
    expectedRows: [matchRow('Curve9767, one process', 3), matchRow('X25519, cluster of 1', 3)],
  },
};

const hashCheckout = () =>
  Object.fromEntries(checkoutFiles().map((file) => [file, digest(readFileSync(file))]));

test('every benchmark script of package.json is listed', () => {
  const names = Object.keys(manifest.scripts).filter((name) => /^(bench|timing|load)/.test(name));
  expect(Object.keys(SCRIPTS).sort()).toEqual(names.sort());
});

for (const [name, { needs = {}, args = [], expectedRows }] of Object.entries(SCRIPTS)) {
  describeWith(needs, `npm run ${name}`, () => {
    test('exits with 0, prints its rows and changes no source file', async () => {
      const hashesBefore = hashCheckout();
      const stdout = await output(ROOT, ['npm', 'run', '--silent', name, '--', ...args]);
      for (const row of expectedRows) expect(stdout).toMatch(row);
      expect(stdout).not.toMatch(/NaN|undefined/);
      expect(hashCheckout()).toEqual(hashesBefore);
    });
  });
}
