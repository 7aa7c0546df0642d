/** Modules made wrong on purpose, each by a change to the code that ships. */
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createWasmBackend } from '../../src/bindings/wasm.ts';
import { attempt } from '../support/native/build.ts';
import { wasmNames } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';
import { expectRight, runInNode, scratch } from './programs.ts';
import { assemble, needsBinaryen, shippedText } from './text.ts';
import { NO_AVX, needsNodes, oldest, TIERS } from './v8.ts';

const REASON = 'this engine gets a known answer wrong';
const open = (text) => createWasmBackend(() => new WebAssembly.Module(assemble(text)));

/**
 * A kernel function is told by its commonest instruction. Each row is that instruction, a wrong one
 * to put in its place, and how many functions to spoil, one at a time, from the one that has most.
 */
const KECCAK = ['i64.rotl', 'i64.rotr', 1];
const SHA256 = ['i32.rotl', 'i32.rotr', 1];
const POLY1305 = ['i64x2.add', 'i64x2.sub', 1];
const PLAIN_CIPHER = [
  ['i32.rotl', 'i32.rotr', 2],
  ['i64.mul', 'i64.add', 1],
];
const FAULTS = {
  'wasm-simd-x25519': [['f64x2.mul', 'f64x2.add', 3], ['i64.mul', 'i64.add', 1], KECCAK],
  'wasm-simd-ed25519': [
    ['f64x2.mul', 'f64x2.add', 2],
    ['i64.mul', 'i64.add', 1],
    ['i64.rotl', 'i64.rotr', 2],
  ],
  'wasm-scalar-ed25519': [
    ['i64.mul', 'i64.add', 1],
    ['i64.rotl', 'i64.rotr', 2],
  ],
  'wasm-sha256': [SHA256],
  'wasm-simd-hpke': [SHA256, POLY1305, ['i32x4.shl', 'i32x4.shr_u', 2]], // ChaCha20, SHA-256 in lanes
  'wasm-simd-noise': [SHA256, POLY1305, ['i32x4.shl', 'i32x4.shr_u', 1]],
  'wasm-simd-aead': [KECCAK, POLY1305, ['i32x4.shl', 'i32x4.shr_u', 1]],
  'wasm-scalar-aead': [KECCAK, ['i32.rotl', 'i32.rotr', 1], ['i64.mul', 'i64.add', 1]],
  'wasm-simd-mlkem': [
    ['i32x4.dot_i16x8_s', 'i32x4.mul', 2], // the product, and packing
    ['i64x2.shl', 'i64x2.shr_u', 1], // Keccak in lanes
  ],
  'wasm-scalar-mlkem': [KECCAK, ['i32.shr_s', 'i32.shr_u', 1]],
  'wasm-scalar-hpke': PLAIN_CIPHER,
  'wasm-scalar-noise': PLAIN_CIPHER,
  'wasm-simd': [
    ['i32x4.dot_i16x8_s', 'i32x4.mul', 4], // the product and the square, single and in lanes
    ['i64x2.shl', 'i64x2.shr_u', 1], // Keccak in lanes
    KECCAK,
  ],
  'wasm-scalar': [
    ['i64.mul', 'i64.add', 2], // the product and the square
    KECCAK,
  ],
};
const PRIME_FAULTS = [['i64.mul', 'i64.add', 1], KECCAK];

function spoiled(text, [right, wrong, count]) {
  const functions = text.split(/(?=^ \(func )/m);
  const uses = functions.map((code) => code.split(`(${right}\n`).length - 1);
  const ranked = [...uses.keys()].filter((i) => uses[i]).sort((a, b) => uses[b] - uses[a]);
  expect(ranked.length).toBeGreaterThanOrEqual(count);
  return ranked
    .slice(0, count)
    .map((i) => functions.with(i, functions[i].replaceAll(`(${right}\n`, `(${wrong}\n`)).join(''));
}

/** A copy of the package, with no addon, whose SIMD module is this one. */
function packageWith(text) {
  const dist = `${mkdtempSync(`${scratch}/package-`)}/dist`;
  cpSync('dist', dist, { recursive: true, filter: (path) => !path.endsWith('types') });
  writeFileSync(`${dist}/wasm-simd.wasm`, assemble(text));
  return dist;
}

function expectPassedOver(report) {
  expectRight(report, 'wasm-scalar', 'wasm-simd');
  expect(report.backends.curve9767.reason).toContain(`wasm-simd: ${REASON}`);
}

describeWith(needsBinaryen, 'the known answer', () => {
  test.each(wasmNames)('finds a wrong kernel in %s', async (name) => {
    const text = await shippedText(name);
    expect(open(text).buffer.length).toBeGreaterThan(0);
    for (const fault of FAULTS[name] ?? PRIME_FAULTS)
      for (const wrong of spoiled(text, fault)) expect(() => open(wrong), fault[0]).toThrow(REASON);
  });

  test('sends the package on to the next back end, unless this one was forced', async () => {
    const dist = packageWith(spoiled(await shippedText('wasm-simd'), KECCAK)[0]);
    expectPassedOver(await runInNode([process.execPath], '', dist));
    const forced = await attempt(
      [process.execPath, '-e', `require('${dist}/index.cjs').backend()`],
      {
        CURVE9767_BACKEND: 'wasm-simd',
      },
    );
    expect(forced.output).toContain(`cannot run. wasm-simd: ${REASON}`);
  });
});

describeWith({ ...needsBinaryen, ...needsNodes }, 'a module that only an engine gets wrong', () => {
  test('is passed over on Liftoff without AVX, and used on TurboFan', async () => {
    // The same arithmetic, with the operands swapped: the first is then one that a local may hold.
    const text = (await shippedText('wasm-simd')).replace(
      /^( +)\(i16x8\.q15mulr_sat_s\n(\1 \(v128\.const.*\n|\1 \(v128\.or\n(?:\1 {2}.*\n)+\1 \)\n)(\1 \(local\.get.*\n)/gm,
      '$1(i16x8.q15mulr_sat_s\n$3$2',
    );
    const dist = packageWith(text);
    expectPassedOver(await runInNode([oldest, ...TIERS.Liftoff, NO_AVX], '', dist));
    expectRight(await runInNode([oldest, ...TIERS.TurboFan, NO_AVX], '', dist), 'wasm-simd');
  });
});
