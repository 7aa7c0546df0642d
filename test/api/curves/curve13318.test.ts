import { describe, expect, test } from 'vitest';
import { squareRoot } from '../../../native/gen/prime/numbers.ts';
import { bytes, expectCode, hex } from '../../support/apis.ts';
import { copiesOf, fromLittle, seeded, toLittle } from '../../support/curves.ts';
import vectors from '../../vectors/prime-curves.json';
import { modelOf } from './weierstrass-model.ts';

const { p, b, order, base, multiply } = modelOf('curve13318');
const encode = (point) => Uint8Array.from((point ?? [0n, 0n]).flatMap((n) => [...toLittle(n, 32)]));

/** Small multiples, those around the order, and each digit in every window at once. */
const scalars = [
  ...Array.from({ length: 35 }, (_, i) => [BigInt(i), order - 17n + BigInt(i)]).flat(),
  ...Array.from({ length: 32 }, (_, digit) => (BigInt(digit) * (2n ** 260n - 1n)) / 31n),
].map((k) => toLittle(k, 32));
const products = scalars.map((k) => hex(encode(multiply(fromLittle(k), base))));

describe.each(copiesOf('curve13318'))('Curve13318 on %s', (backend, { ecdh, scalarMult }) => {
  const alice = ecdh.keygen(toLittle(fromLittle(seeded('alice', 31)), 32));

  test("PARI/GP's outputs, with those that lose the paper's carry", () => {
    expect(ecdh.backend().name).toBe(backend);
    for (const { scalar, point, out, note } of vectors.curve13318.cases) {
      expect(hex(scalarMult(bytes(scalar), bytes(point))), note).toBe(out);
    }
  });

  test('the model agrees where incomplete formulas would meet an exception', () => {
    expect(scalars.map((k) => hex(scalarMult(k, encode(base))))).toEqual(products);
  });

  test('an exchange gives the bare x', () => {
    const bob = ecdh.keygen();
    const [a, c] = [alice, bob].map(({ secretKey }) => fromLittle(secretKey.toBytes()));
    const expected = toLittle(multiply(a * c, base)[0], 32);
    expect(alice.publicKey).toEqual(encode(multiply(a, base)));
    expect(ecdh.getSharedSecret(alice.secretKey, bob.publicKey)).toEqual(expected);
    expect(ecdh.getSharedSecret(bob.secretKey, alice.publicKey)).toEqual(expected);
    expect(ecdh.lengths).toEqual({ secretKey: 32, publicKey: 64, sharedSecret: 32 });
  });

  test('a secret runs from 1 to the order less 1', () => {
    expect(ecdh.keygen(toLittle(1n, 32)).publicKey).toEqual(encode(base));
    expect(ecdh.keygen(toLittle(order - 1n, 32)).publicKey).toEqual(encode([base[0], p - base[1]]));
    for (const k of [0n, order, order + 1n, -1n]) {
      expectCode(() => ecdh.keygen(toLittle(k, 32)), 'ERR_INVALID_KEY', 'order');
    }
  });

  test('points off the curve, past p or at infinity are refused', () => {
    const [x, y] = base;
    const onAxis = [0n, squareRoot(b, p)];
    expect(scalarMult(toLittle(5n, 32), encode(onAxis))).toEqual(encode(multiply(5n, onAxis)));
    expect(ecdh.isValidPublicKey(encode(base))).toBe(true);
    for (const point of [null, [x, y + 1n], [x, y + p], [x + p, y], [x + 2n ** 255n, y], [y, x]]) {
      const wrong = encode(point);
      expect(ecdh.isValidPublicKey(wrong)).toBe(false);
      expectCode(() => ecdh.getSharedSecret(alice.secretKey, wrong), 'ERR_INVALID_POINT', 'peer');
      for (const k of [0n, 1n]) {
        expectCode(() => scalarMult(toLittle(k, 32), wrong), 'ERR_INVALID_POINT', 'point');
      }
    }
  });

  test('wrong lengths and types are coded errors', () => {
    for (const length of [0, 31, 33, 63, 65]) {
      const wrong = new Uint8Array(length);
      expect(ecdh.isValidPublicKey(wrong)).toBe(false);
      expectCode(() => ecdh.keygen(wrong), 'ERR_INVALID_ARGUMENT', '32 bytes');
      expectCode(() => scalarMult(wrong, alice.publicKey), 'ERR_INVALID_ARGUMENT', 'scalar');
      expectCode(() => scalarMult(scalars[2], wrong), 'ERR_INVALID_ARGUMENT', '64 bytes');
    }
    expectCode(() => ecdh.isValidPublicKey('00'), 'ERR_INVALID_ARGUMENT', 'importPublicKey');
  });
});
