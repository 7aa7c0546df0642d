import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectCode, hex, list, seeded, text } from '../../support/apis.ts';
import { copies, inPieces } from '../../support/protocols.ts';

const expected = (data) => createHash('sha256').update(data).digest('hex');
const source = seeded('sha256', 200_000);

describe.each(copies)('sha256 on %s', (_, { sha256 }) => {
  test("gives FIPS 180's example", () => {
    expect(hex(sha256(text('abc')))).toBe(
      'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad',
    );
  });

  test("gives OpenSSL's digest at every length", () => {
    for (const length of [...list(300, (i) => i), 1024, 1025, 32768, 32769, 65537, 199_999]) {
      const data = source.subarray(1, 1 + length);
      expect(hex(sha256(data))).toBe(expected(data));
    }
  });

  test('gives the same in any pieces', () => {
    const sizes = fc.array(fc.oneof(fc.nat(130), fc.nat(70_000)), { maxLength: 6 });
    const check = (some, length) => {
      const [data, hasher] = [source.subarray(0, length), sha256.create()];
      for (const piece of inPieces(data, ...some, 61)) hasher.update(piece);
      expect(hex(hasher.digest())).toBe(expected(data));
    };
    fc.assert(fc.property(sizes, fc.nat(source.length), check), { seed: 256, numRuns: 40 });
  });

  test('refuses text, and a hasher that has ended', () => {
    const hasher = sha256.create();
    expectCode(() => sha256('abc'), 'ERR_INVALID_ARGUMENT', 'TextEncoder');
    expectCode(() => hasher.update('abc'), 'ERR_INVALID_ARGUMENT');
    expect(hex(hasher.digest())).toBe(expected(''));
    expectCode(() => hasher.digest(), 'ERR_INVALID_STATE');
    expectCode(() => hasher.update(source), 'ERR_INVALID_STATE');
  });
});
