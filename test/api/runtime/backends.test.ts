import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadApi } from '../../../scripts/load-api.ts';
import { HEADER_BYTES } from '../../../src/generated/constants.ts';
import op from '../../../src/generated/curve9767.ts';
import { apis, expectCode, seeded } from '../../support/apis.ts';
import { rawAddon } from '../../support/internal.ts';
import { describeWith } from '../../support/needs.ts';

const names = apis.map(([name]) => name);

test('both WebAssembly back ends run everywhere', () => {
  expect(names.filter((name) => name.startsWith('wasm'))).toEqual(['wasm-simd', 'wasm-scalar']);
});

test('the fastest back end is the default, and the variable forces another', () => {
  expect(loadApi('').backend().name).toBe(names[0]);
  expect(loadApi(' WASM-Scalar\n').backend()).toEqual({
    name: 'wasm-scalar',
    reason: 'CURVE9767_BACKEND names it',
  });
});

test('a back end that is unknown or cannot run is an error', () => {
  expectCode(() => loadApi('avx3'), 'ERR_BACKEND', 'must be one of avx512, avx2');
  expectCode(() => loadApi(process.arch === 'x64' ? 'neon' : 'avx2'), 'ERR_BACKEND', 'cannot run');
});

test('with no WebAssembly and no addon, importing works and the first use throws', () => {
  const script = `
    delete globalThis.WebAssembly;
    const { ecdh } = await import('./dist/index.browser.js');
    try { ecdh.keygen(); } catch (error) { console.log(error.code, error.message); }`;
  const run = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    encoding: 'utf8',
  });
  expect(run.stdout).toMatch(/^ERR_BACKEND .*has no WebAssembly/);
  expect(run.stdout).not.toContain('Content-Security-Policy');
});

describeWith(
  { 'the addon, which takes a C compiler': names.includes('portable') },
  'the addon',
  () => {
    test.runIf(existsSync('/proc/cpuinfo') && process.arch === 'x64')(
      'offers what the CPU has',
      () => {
        const flags = /^flags.*/m.exec(readFileSync('/proc/cpuinfo', 'utf8'))[0].split(' ');
        const has = (...needed) => needed.every((flag) => flags.includes(flag));
        expect(names.includes('avx2')).toBe(has('avx2', 'bmi1', 'bmi2'));
        expect(names.includes('avx512')).toBe(
          has('avx512_vnni', 'avx512dq', 'avx512bw', 'avx512vl'),
        );
      },
    );

    const refused = expect.objectContaining({ code: 'ERR_INVALID_ARGUMENT' });

    test('refuses wrong arguments when it is called directly', () => {
      const addon = rawAddon();
      const detached = new Uint8Array(64);
      structuredClone(detached.buffer, { transfer: [detached.buffer] });
      for (const wrong of [
        undefined,
        null,
        5,
        'text',
        {},
        [],
        new ArrayBuffer(64),
        new Float64Array(64),
        detached,
        new Uint8Array(23),
      ]) {
        expect(() => addon.run(wrong)).toThrow(refused);
        expect(() => addon.runAsync(wrong)).toThrow(refused);
      }
      expect(() => addon.run(new Uint8Array(64), 'data')).toThrow(refused);
    });

    test('runs or refuses any header, and writes only inside its buffer', () => {
      const addon = rawAddon();
      const operations = Object.values(op).flatMap((value) => value.shape ?? []);
      const word = (most) =>
        fc.oneof({ weight: 9, arbitrary: fc.nat(most) }, fc.constantFrom(2 ** 31, 2 ** 32 - 1));
      const firstIndex = addon.backends.findIndex(({ module }) => module === 'curve9767');
      let ran = 0;
      const property = fc.property(
        fc.constantFrom(...operations, { id: operations.length, outputLength: 0 }),
        word(20),
        word(300),
        word(100),
        word(100),
        word(3),
        fc.nat(6000),
        fc.constantFrom(0, 0, 5, op.TABLE_BYTES),
        ({ id, outputLength: output }, count, option, length, own, backend, size, shared) => {
          const memory = seeded(size, size + 128);
          const exchange = memory.subarray(32, 32 + HEADER_BYTES + size);
          const outside = () => [...memory.slice(0, 32), ...memory.slice(32 + exchange.length)];
          const before = outside();
          new Uint32Array(memory.buffer, 32, 7).set([
            id,
            count,
            option,
            output < 0 ? length : output,
            firstIndex + backend,
            shared ? 0 : own,
            0,
          ]);
          try {
            addon.run(exchange, seeded('shared', shared));
            ran++;
          } catch (error) {
            expect(error).toEqual(refused);
          }
          expect(outside()).toEqual(before);
        },
      );
      fc.assert(property, { seed: 9767, numRuns: 3000 });
      expect(ran).toBeGreaterThan(500);
    });

    test('rejects a call whose buffer is taken away in mid-flight', async () => {
      const addon = rawAddon();
      const header = Uint32Array.of(
        op.sha3.shape.id,
        1,
        0,
        32,
        addon.backends.findLastIndex(({ module }) => module === 'curve9767'),
        ...new Array(13).fill(0),
      );
      const pending = addon.runAsync(new Uint8Array(header.buffer));
      structuredClone(header.buffer, { transfer: [header.buffer] });
      await expect(pending).rejects.toEqual(refused);
    });
  },
);
