/**
 * The readers of keys, on seeded changes to good ones. FUZZ_ROUNDS lengthens the run. Whatever DER
 * they accept, OpenSSL must read as the same key, and whatever they refuse gets a coded error.
 */
import { createPrivateKey, createPublicKey } from 'node:crypto';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seeded } from '../support/curves.ts';
import { der, element, pem, STANDARD } from '../support/standard-curves.ts';

const settings = { seed: 9767, numRuns: Number(process.env.FUZZ_ROUNDS ?? 4000) };
const TELLING = [0, 1, 2, 3, 4, 6, 0x30, 0x7f, 0x80, 0x81, 0x82, 0xa0, 0xa1, 0xff];
const byte = fc.oneof(fc.constantFrom(...TELLING), fc.nat(255));
const splice = fc.tuple(fc.nat(), fc.nat(2), fc.array(byte, { maxLength: 2 }));

const spliced = (bytes, [at, removed, added]) =>
  Buffer.from([...bytes].toSpliced(at % (bytes.length + 1), removed, ...added));

/** Changes the content of the element that `path` leads to, and mends the lengths around it. */
function changedWithin(bytes, path, change) {
  const parts = [];
  for (let at = 0; at < bytes.length;) {
    const start = at + (bytes[at + 1] === 0x81 ? 3 : 2);
    const end = start + bytes[start - 1];
    if (!(end <= bytes.length)) return spliced(bytes, change);
    parts.push([bytes[at], bytes.subarray(start, end)]);
    at = end;
  }
  if (!path.length || !parts.length) return spliced(bytes, change);
  const chosen = parts[path[0] % parts.length];
  chosen[1] = changedWithin(chosen[1], path.slice(1), change);
  return Buffer.concat(parts.map((part) => element(...part)));
}

function attempt(read, value) {
  try {
    return read(value);
  } catch (error) {
    expect(error.code, error.stack).toMatch(/^ERR_INVALID_(KEY|POINT|ARGUMENT)$/);
  }
}

describe.each(STANDARD)('$name', ({ curve, name }) => {
  const { secretKey, publicKey } = curve.keygen(seeded(name, curve.lengths.secretKey).with(0, 1));
  const inNode = createPrivateKey(secretKey.export({ format: 'pem' }));
  const types = ['spki', 'pkcs8', ...(name[0] === 'P' ? ['sec1'] : [])];
  const keyOf = (type) => (type === 'spki' ? createPublicKey(inNode) : inNode);
  const read = (type) => (value) =>
    type === 'spki' ? curve.importPublicKey(value) : curve.importKey(value).publicKey;

  test.each(types)('DER of %s', (type) => {
    const good = der(keyOf(type), type);
    let accepted = 0;
    const property = fc.property(fc.array(fc.nat(), { maxLength: 5 }), splice, (path, change) => {
      const key = changedWithin(good, path, change);
      const ours = attempt(read(type), key);
      if (!ours || key.length === ours.length) return;
      accepted++;
      const theirs = (type === 'spki' ? createPublicKey : createPrivateKey)({
        key,
        format: 'der',
        type,
      });
      const spki = der(type === 'spki' ? theirs : createPublicKey(theirs), 'spki');
      expect(spki.slice(-ours.length)).toEqual(ours);
    });
    fc.assert(property, settings);
    expect(accepted).toBeGreaterThan(0);
  });

  test('texts', () => {
    const texts = [
      ...types.map((type) => [type, pem(keyOf(type), type)]),
      ['pkcs8', JSON.stringify(secretKey.export({ format: 'jwk' }))],
      ['spki', JSON.stringify(curve.exportPublicKey(publicKey, { format: 'jwk' }))],
      ['pkcs8', secretKey.export()],
      ['spki', curve.exportPublicKey(publicKey)],
    ];
    const property = fc.property(fc.constantFrom(...texts), splice, ([type, text], change) => {
      const changed = spliced(Buffer.from(text), change);
      const [ours, again] = [changed, changed.toString('latin1')].map((value) =>
        attempt(read(type), value),
      );
      expect(again).toEqual(ours);
      if (ours && text.startsWith('curve9767')) expect(ours).toEqual(publicKey);
    });
    fc.assert(property, settings);
  });
});
