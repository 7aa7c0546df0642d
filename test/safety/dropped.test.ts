import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { apis } from '../support/apis.ts';
import { onX86Linux, run } from '../support/native/build.ts';
import { describeWith } from '../support/needs.ts';
import { plantedEntry } from './planted.ts';
import { findCopies } from './process-memory.ts';
import { secretOf } from './secret-uses.ts';

/** At each of the program's pauses, whether it holds the main thread's secret, and the worker's. */
async function found(entry, backend) {
  const stdio = ['pipe', 'pipe', 'inherit'];
  const child = spawn(process.execPath, ['--expose-gc', 'test/safety/dropped.ts', entry, backend], {
    stdio,
  });
  const ended = once(child, 'close');
  const results = {};
  for await (const line of createInterface(child.stdout)) {
    const copies = findCopies(child.pid, [secretOf(0, 0), secretOf(1, 0)]);
    results[line] = copies.map((places) => places.length > 0);
    child.stdin.write('.');
  }
  expect(await ended).toEqual([0, null]);
  return results;
}

describeWith({ 'x86-64 Linux': onX86Linux }, 'keys and streams that are never destroyed', () => {
  test.each([apis[0][0], 'wasm-simd'])('leave nothing in the process, on %s', async (backend) => {
    expect(await found('index', backend)).toEqual({ held: [true, false], dropped: [false, false] });
  });

  test.each([
    ['secret/scope.ts', '    wipeSecrets(secrets);', '', [true, false]],
    ['secret/allocator.ts', 'length, { maxByteLength: length }', 'length', [false, true]],
  ])('would, with a fault in %s', async (file, right, wrong, dropped) => {
    const entry = await plantedEntry([file, right, wrong]);
    expect((await found(entry, apis[0][0])).dropped).toEqual(dropped);
  });
});

test('a loop that never yields can drop any number of keys and streams', async () => {
  const loop = `
    const { schnorr } = require('curve9767');
    for (let i = 0; i < 2_000_000; i++) schnorr.createSign();
    console.log('done');`;
  expect(await run([process.execPath, '--max-old-space-size=96', '-e', loop])).toBe('done\n');
});

test.each([
  ['hashers', "require('curve9767/sha256').sha256.create().update(bytes).digest()"],
  ['signers', 'schnorr.createVerify().verify(bytes, bytes)'],
  ['keys', 'ecdh.keygen(bytes).secretKey.destroy()'],
])('700,000 finished %s fit in a heap of 32 MB', async (_name, round) => {
  const loop = `
    const { ecdh, schnorr } = require('curve9767');
    const bytes = new Uint8Array(32).fill(1);
    for (let i = 0; i < 700_000; i++) ${round};
    console.log('done');`;
  expect(await run([process.execPath, '--max-old-space-size=32', '-e', loop])).toBe('done\n');
});

/** Runs `body`, collects garbage, and returns how many of the objects that it watched are alive. */
async function countSurvivors(body) {
  const program = `
    const { ecdh } = require('curve9767');
    const references = [];
    const watch = (value) => (references.push(new WeakRef(value)), value);
    globalThis.retained = (() => { ${body} })();
    (async () => {
      for (let i = 0; i < 5; i++) await new Promise(setImmediate).then(() => gc());
      console.log(references.length, references.filter((reference) => reference.deref()).length);
    })();`;
  return (await run([process.execPath, '--expose-gc', '-e', program])).split(' ').map(Number);
}

test('keys that are dropped without a finalizer are collected with their slabs', async () => {
  const [slabCount, survivorCount] = await countSurvivors(`
    const longSeed = new Uint8Array(2 ** 24).fill(3);
    for (let i = 0; i < 5; i++) ecdh.keygen(longSeed);
    const box = Symbol.for('pornin-curve.box');
    const keys = ecdh.keygenMany(2000).map(({ secretKey }) => secretKey);
    new Set(keys.map((key) => key[box](box).state.seed.buffer)).forEach(watch);
    for (let i = 0; i < keys.length; i += 50) keys[i].destroy();`);
  expect(slabCount).toBeGreaterThan(10);
  expect(survivorCount).toBeLessThanOrEqual(2);
});

test('a destroyed handshake does not retain its callback or its static key', async () => {
  const counts = await countSurvivors(`
    const { secretKey } = ecdh.keygen();
    const box = Symbol.for('pornin-curve.box');
    watch(secretKey[box](box).state);
    const options = { secretKey, trusts: watch(() => true) };
    const handshake = require('curve9767/noise').noise(ecdh).initiator('XX', options);
    handshake.destroy();
    return handshake;`);
  expect(counts).toEqual([2, 0]);
});
