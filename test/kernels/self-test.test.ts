/** The self-tests of the native back ends, on copies of the binaries with one constant changed. */
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { hostSources, library } from '../../native/gen/modules.ts';
import type { Addon } from '../../src/bindings/addon.ts';
import { attempt, build, compilers, cpuHas, run } from '../support/native/build.ts';
import { addonNeeds } from '../support/native/objects.ts';
import { describeWith } from '../support/needs.ts';

mkdirSync('.cache', { recursive: true });
const directory = mkdtempSync(resolve('.cache/self-test-'));
afterAll(() => rmSync(directory, { recursive: true }));

const encodeWords = (...words) => Buffer.from(Uint32Array.from(words).buffer);
const PATTERNS = {
  sha256: encodeWords(0x428a2f98, 0x71374491),
  chacha20: Buffer.from('expand 3'),
  keccak: encodeWords(0x808a, 0x80000000),
  sha512: encodeWords(0xd728ae22, 0x428a2f98),
  /** The reduction constant of native/asm/x86_64, which the lanes of Curve9767 use. */
  lanes: encodeWords(...new Array(8).fill(252639 * 9767)),
};

/** Returns `binary` with a bit changed in every copy of `pattern`. */
function damage(binary, pattern) {
  const copy = Buffer.from(binary);
  while (copy.includes(pattern)) copy[copy.indexOf(pattern) + 3] ^= 1;
  expect(copy.equals(binary)).toBe(false);
  return copy;
}

const PROGRAM = `
  const [, root] = process.argv;
  const [{ backend, ecdh }, { hpke }, { ed25519 }] = ['index', 'hpke', 'ed25519'].map((name) =>
    require(root + '/dist/' + name + '.cjs'),
  );
  const seeds = Array.from({ length: 16 }, (_, index) => new Uint8Array(32).fill(index + 1));
  const toHex = (bytes) => Buffer.from(bytes).toString('hex');
  const pairs = ecdh.keygenMany(seeds);
  const sealed = hpke(ecdh).seal(seeds[0], pairs[0].publicKey);
  const signature = ed25519.sign(seeds[0], ed25519.keygen(seeds[1]).secretKey);
  const outputs = [...pairs.map(({ publicKey }) => publicKey), signature].map(toHex);
  const backends = { curve9767: backend(), curves: ed25519.backend() };
  console.log(JSON.stringify({ backends, outputs, sealed: toHex(sealed) }));`;

const runPackage = (root, backend = '') =>
  attempt([process.execPath, '-e', PROGRAM, root], { CURVE9767_BACKEND: backend });

function copyWithDamage(addon, constant) {
  const root = `${directory}/${addon}-${constant}`;
  for (const entry of ['dist', 'prebuilds', 'package.json']) {
    cpSync(entry, `${root}/${entry}`, { recursive: true });
  }
  const path = `${root}/prebuilds/linux-x64/${addon}.node`;
  const damaged = damage(readFileSync(path), PATTERNS[constant]);
  writeFileSync(path, damaged);
  writeFileSync(`${path}.sha256`, createHash('sha256').update(damaged).digest('hex'));
  return root;
}

const needs = { ...compilers.gcc.needs, AVX2: cpuHas('avx2') };

describeWith({ ...needs, ...addonNeeds }, 'the addon', () => {
  test.each(['curve9767', 'curves'])('%s passes on every back end that this CPU runs', (name) => {
    const loaded = { exports: {} as Addon };
    process.dlopen(loaded, resolve(`prebuilds/linux-x64/${name}.node`));
    const { backends, selfTest } = loaded.exports;
    const runnable = [...backends.keys()].filter((index) => !backends[index].missing);
    expect(runnable.length).toBeGreaterThan(7);
    expect(runnable.map((index) => selfTest(index)).filter(Boolean)).toEqual([]);
    for (const wrong of [backends.length, undefined, 'text']) {
      expect(() => selfTest(wrong)).toThrow(
        expect.objectContaining({ code: 'ERR_INVALID_ARGUMENT' }),
      );
    }
  });

  test.each([
    ['curve9767', 'sha256', 'hpke schedule'],
    ['curve9767', 'chacha20', 'aead encrypt'],
    ['curve9767', 'keccak', 'aead shake'],
    ['curve9767', 'lanes', 'curve9767 keygen'],
    ['curves', 'sha512', 'ed25519 signWithSeed'],
  ])('%s with a wrong constant of %s falls back, and says why', async (addon, constant, failed) => {
    const { ecdh } = await import('curve9767');
    const { hpke } = await import('curve9767/hpke');
    const root = copyWithDamage(addon, constant);
    const { backends, outputs, sealed } = JSON.parse((await runPackage(root)).stdout);
    expect(backends[addon].name).toBe('wasm-simd');
    expect(backends[addon].reason).toMatch(new RegExp(`avx2[^:]*: ${failed} failed its self-test`));
    expect(outputs).toEqual(JSON.parse((await runPackage(resolve('.'))).stdout).outputs);
    const seed = new Uint8Array(32).fill(1);
    expect(hpke(ecdh).open(Buffer.from(sealed, 'hex'), ecdh.keygen(seed).secretKey)).toEqual(seed);
    expect((await runPackage(root, 'avx2')).output).toMatch(/cannot run.*failed its self-test/);
  });
});

describeWith(needs, 'the C library', () => {
  async function runWithDamage(constant) {
    const [program] = await build('test/kernels/self_test_user.c', {
      compiler: 'gcc',
      sources: hostSources(library),
    });
    if (!constant) return attempt([program]);
    const path = `${directory}/user-${constant}`;
    writeFileSync(path, damage(readFileSync(program), PATTERNS[constant]), { mode: 0o755 });
    return attempt([path]);
  }
  const splitLines = ({ stdout }) => stdout.trimEnd().split('\n');

  test('runs batches on a slower back end if the lanes are wrong', async () => {
    const [intact, damaged] = [await runWithDamage(), await runWithDamage('lanes')].map(splitLines);
    expect(intact.pop()).toBe('failure: none');
    expect(damaged.pop()).toBe('failure: curve9767 keygen failed its self-test');
    expect(damaged).toEqual(intact);
    expect(intact.filter((line) => line.includes(' status 0 '))).toHaveLength(5);
  });

  test.each([
    ['sha256', ['seal', 'noise']],
    ['keccak', ['keygen', 'keygen_many', 'seal', 'sign']],
  ])('returns a status and zeros if %s is wrong everywhere', async (constant, failing) => {
    const outcome = await runWithDamage(constant);
    const rejected = splitLines(outcome).filter((line) => line.endsWith(' status 10 00000000'));
    expect(rejected.map((line) => line.split(' ')[0])).toEqual(failing);
    // Either hash then traps, in place of returning a wrong digest.
    expect(outcome.status).toBe('SIGILL');
  });

  test('chooses once, from any number of threads', async () => {
    const sources = hostSources(library);
    const flags = ['-pthread', '-DTHREAD_COUNT=8'];
    const threaded = await build('test/kernels/self_test_user.c', {
      compiler: 'gcc',
      sources,
      mainFlags: flags,
    });
    expect(await run(threaded)).toBe((await runWithDamage()).stdout);
  });
});
