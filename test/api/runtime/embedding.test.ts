import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { unpackModule } from '../../../src/bindings/embedding.ts';
import { modulesToText } from '../../../wasm/packing/pack.ts';

const noise = (length) => createHash('shake256', { outputLength: length }).update('').digest();

test.each([
  ['the shortest input', noise(256)],
  ['zeros, which copy the byte before them', Buffer.alloc(1000)],
  ['a run of the last byte value', Buffer.alloc(1000, 255)],
  ['noise, whose digits carry', noise(40_000)],
  ['a copy from as far back as can be', Buffer.concat([noise(65_535), noise(3000)])],
  ['a repeat from further back', Buffer.concat([noise(65_536), noise(3000)])],
])('an embedded text gives back %s', (_, bytes) => {
  const text = modulesToText(bytes);
  expect(text).toMatch(/^[:-[\]-z]+$/);
  expect(Buffer.from(unpackModule(text)).equals(bytes)).toBe(true);
});

test.each([255, 2 ** 18])('%i bytes are refused', (length) => {
  expect(() => modulesToText(noise(length))).toThrow('cannot be packed');
});

test('a module that follows another copies from it, and leaves its text as it was', () => {
  const first = noise(5000);
  const second = Buffer.concat([first.subarray(2000), noise(6000).subarray(5900), first]);
  const text = modulesToText(first, second);
  const [start, rest] = text.split(' ');
  expect(start).toBe(modulesToText(first));
  expect(rest.length).toBeLessThan(400);
  expect(Buffer.from(unpackModule(text)).equals(second)).toBe(true);
});
