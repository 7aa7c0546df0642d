/** Any set of modules links into one addon, one WebAssembly file or one firmware archive. */
import { createHash, createPrivateKey, createPublicKey } from 'node:crypto';
import { expect, test } from 'vitest';
import { Caller } from '../../native/firmware/emulated/caller.ts';
import { buildLibrary, compiler, linkImage } from '../../native/firmware/toolchain.ts';
import { LONG_OUTPUT } from '../../native/gen/manifest.ts';
import { moduleNamed } from '../../native/gen/modules.ts';
import { runBatch } from '../../src/bindings/batch.ts';
import { BatchOperation } from '../../src/bindings/batch-operation.ts';
import { runCall } from '../../src/bindings/run.ts';
import { createWasmBackend } from '../../src/bindings/wasm.ts';
import { CALL_BUFFER_BYTES } from '../../src/generated/constants.ts';
import curve9767 from '../../src/generated/curve9767.ts';
import x25519 from '../../src/generated/x25519.ts';
import { linkWasm } from '../../wasm/link.ts';
import { apis, hex, seeded } from '../support/apis.ts';
import { compile, compilers, run } from '../support/native/build.ts';
import { addonNeeds, bindingObject } from '../support/native/objects.ts';
import { describeWith } from '../support/needs.ts';
import { linked, toyModule } from './toy.ts';

const toy = toyModule('toy-linked');
const core = linked(moduleNamed('x25519'), moduleNamed('curve9767'), toy);
const MASK_SHAPE = {
  id: 1,
  inputLengths: [32],
  outputLength: LONG_OUTPUT,
  copyPolicies: ['async', 'async'],
};
const seed = seeded('linked');
const sha = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** Returns a call of `operation` that runs on `backend`. */
const createCallOn = (backend, operation, args) => ({
  ...operation.createCall(args),
  nativeModule: { load: () => ({ backend }) },
});

function x25519PublicKey(secret) {
  const key = Buffer.concat([Buffer.from('302e020100300506032b656e04220420', 'hex'), secret]);
  const pair = createPrivateKey({ key, format: 'der', type: 'pkcs8' });
  return createPublicKey(pair).export({ format: 'der', type: 'spki' }).subarray(-32);
}

/** `backendOf` gives that of a module, by its name. */
async function expectAllToWork(backendOf) {
  const [first, second, third] = core.modules.map(({ name }) => backendOf(name));
  expect(hex(runCall(createCallOn(first, x25519.publicKey, { secret: seed })))).toBe(
    hex(x25519PublicKey(seed)),
  );
  const { publicKey } = apis[0][1].ecdh.keygen(seed);
  expect(runCall(createCallOn(second, curve9767.keygen, { secret: seed })).slice(64)).toEqual(
    publicKey,
  );

  const nativeModule = { load: () => ({ backend: third }) };
  const mask = new BatchOperation(nativeModule, (args) => [0, seed, ...args], MASK_SHAPE);
  for (const [one, length] of [
    [0, 0],
    [5, 1008],
    [1025, 1009],
    [5, 1153],
    [70_000, 3],
    [100_001, 2 * CALL_BUFFER_BYTES + 1],
  ]) {
    const [data, text] = [seeded(0, one), seeded(1, length + 16)];
    const sum = data.reduce((a, b) => a + b, 0);
    const expected = sha(text.subarray(16).map((byte, i) => byte ^ seed[i % 32] ^ sum));
    expect(sha(mask.call([data, text], length))).toBe(expected);
    const call = mask.createCall([data, text], length);
    expect(sha(await mask.callAsync([data, text], length))).toBe(expected);
    expect(runBatch([call, call]).map(sha)).toEqual([expected, expected]);
    expect(mask.tryCall([data, text], length + 1)).toBeNull();
  }
}

describeWith({ ...compilers.gcc.needs, ...addonNeeds }, 'one addon', () => {
  test('holds three modules, with long inputs and a long output', async () => {
    const path = `${toy.directory}/linked.node`;
    const objects = await compile(core.sources, { compiler: 'gcc' });
    await run(['g++', '-shared', bindingObject({ name: 'curves' }), ...objects, '-o', path]);
    const loaded = { exports: {} };
    process.dlopen(loaded, path);
    const addon = loaded.exports;
    await expectAllToWork((name) => {
      const buffer = new Uint8Array(CALL_BUFFER_BYTES);
      return {
        index: addon.backends.findIndex(({ module, missing }) => module === name && !missing),
        buffer,
        words: new Uint32Array(buffer.buffer),
        run: (external = []) => addon.run(buffer, ...external),
        runBuffer: (other, external = []) => addon.run(other, ...external),
        runAsync: (other, external = []) => addon.runAsync(other, ...external),
        threadCount: 1,
      };
    });
  });
});

describeWith(compilers.emscripten.needs, 'one WebAssembly file', () => {
  test('holds three modules, with long inputs and a long output', async () => {
    const module = new WebAssembly.Module(await linkWasm(core.modules, toy.wasm.plain));
    const names = core.modules.map(({ name }) => name);
    await expectAllToWork((name) => createWasmBackend(() => module, names.indexOf(name)));
  });
});

describeWith({ 'gcc-arm-none-eabi': compiler }, 'one firmware archive', () => {
  test('holds two modules', () => {
    const set = [moduleNamed('curve9767'), toy];
    const inputs = [buildLibrary(toy.directory, 'small', 'cortex-m0plus', 'armv6m', set)];
    const keep = ['toy_reverse', 'curve9767_sha3_256'];
    const chip = new Caller(linkImage(`${toy.directory}/linked.elf`, { inputs, keep }));
    const [reversed, digest] = [Buffer.alloc(32), Buffer.alloc(32)];
    chip.call('toy_reverse', reversed, seed);
    chip.call('curve9767_sha3_256', digest, seed, 32);
    expect(hex(reversed)).toBe(hex(seed.toReversed()));
    expect(hex(digest)).toBe(createHash('sha3-256').update(seed).digest('hex'));
  });
});
