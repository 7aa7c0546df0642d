import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createScoped, SecretScope, withScope, withScopeAsync } from '../../../src/secret/scope.ts';
import { apis, expectCode } from '../../support/apis.ts';

const isZero = (bytes) => bytes.every((byte) => byte === 0);

test('live cells never overlap, and every new cell holds zeros', () => {
  const step = fc.record({ slot: fc.nat(40), length: fc.oneof(fc.nat(70), fc.nat(2200)) });
  const property = fc.property(fc.array(step, { minLength: 200, maxLength: 400 }), (steps) => {
    const live = new Map();
    for (const { slot, length } of steps) {
      live.get(slot)?.scope.wipe();
      const scope = new SecretScope();
      const cell = scope.allocate(length);
      expect([cell.length, isZero(cell)]).toEqual([length, true]);
      live.set(slot, { scope, cell: cell.fill(slot + 1) });
    }
    for (const [slot, { scope, cell }] of live) {
      expect(cell.every((byte) => byte === slot + 1)).toBe(true);
      scope.wipe();
    }
  });
  fc.assert(property, { seed: 9767, numRuns: 20 });
});

test('survivors are packed into few slabs', () => {
  const survivors = [];
  for (let i = 0; i < 40_000; i++) {
    const scope = new SecretScope();
    const cell = scope.allocate(512);
    if (i % 40) scope.wipe();
    else survivors.push({ scope, cell });
  }
  const slabs = new Set(survivors.map(({ cell }) => cell.buffer));
  expect(slabs.size).toBeLessThanOrEqual(Math.ceil((survivors.length * 512) / 16_384) + 1);
});

test('a second wipe does not touch the next owner of the memory', () => {
  const [first, second] = [new SecretScope(), new SecretScope()];
  first.allocate(32);
  first.wipe();
  const cell = second.allocate(32).fill(7);
  first.wipe();
  expect(cell).toEqual(new Uint8Array(32).fill(7));
});

test('each helper wipes cells and adopted arrays when it should', async () => {
  const arrays = [];
  const fill = (scope) => arrays.push(scope.adopt(Uint8Array.of(1)), scope.copy(Uint8Array.of(1)));
  const fillAndThrow = (scope) => {
    fill(scope);
    throw new Error('expected');
  };
  withScope(fill);
  expect(() => withScope(fillAndThrow)).toThrow('expected');
  expect(() => createScoped(fillAndThrow)).toThrow('expected');
  await expect(withScopeAsync(async (scope) => fillAndThrow(scope))).rejects.toThrow('expected');
  expect(arrays.splice(0).map(isZero)).toEqual(new Array(8).fill(true));
  createScoped(fill);
  expect(arrays.map(isZero)).toEqual([false, false]);
});

test('an allocation that fails is a coded error, and the next call succeeds', () => {
  const { shake256, ecdh } = apis[0][1];
  const seed = new Uint8Array(5000).map((_, i) => i);
  const expected = ecdh.keygen(seed).publicKey;
  onTestFinished(() => vi.unstubAllGlobals());
  // The engine's own error, for a length that no machine can allocate.
  const OriginalBuffer = ArrayBuffer;
  vi.stubGlobal(
    'ArrayBuffer',
    new Proxy(ArrayBuffer, { construct: () => new OriginalBuffer(2 ** 52) }),
  );
  expectCode(() => shake256(seed, 5000), 'ERR_BACKEND', 'out of memory');
  vi.unstubAllGlobals();
  expectCode(() => new SecretScope().allocate(2 ** 52), 'ERR_BACKEND', 'out of memory');
  expect(ecdh.keygen(seed).publicKey).toEqual(expected);
});
