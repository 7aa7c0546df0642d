import { createHash } from 'node:crypto';
import { expect } from 'vitest';
import { runnableApis } from '../../scripts/load-api.ts';

/** [name, api] for describe.each. */
export const apis = runnableApis();

export const bytes = (hex) => Uint8Array.from(Buffer.from(hex, 'hex'));
export const hex = (data) => Buffer.from(data).toString('hex');
export const text = (string) => new TextEncoder().encode(string);

/** Expects a Curve9767Error with this code, whose message has `part` in it. */
export function expectCode(run, code, part = '') {
  expect(run).toThrow(
    expect.objectContaining({
      name: 'Curve9767Error',
      code,
      message: expect.stringContaining(part),
    }),
  );
}

/** Bytes that look random, and are the same at every run. */
export const seeded = (label, length = 32) =>
  Uint8Array.from(createHash('shake128', { outputLength: length }).update(String(label)).digest());

/** The key pair of any seed, by way of its text: `keygen` refuses one of zeros. */
export function keysOf(family, kind, seed) {
  const prefix = `curve9767-${kind}-secret1-`;
  const check = createHash('shake256', { outputLength: 4 }).update(prefix).update(seed);
  return family.importKey(prefix + hex(seed) + check.digest('hex'));
}

export const list = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** The right length, but no point: its top bit is set. */
export const NOT_A_POINT = new Uint8Array(32).fill(0x81);

/** One back end of each binding, for a slow test of code that is the same on the others. */
export const bindingApis = apis.filter(([name], index) => !index || name === 'wasm-simd');
