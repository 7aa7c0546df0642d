/** Two copies of the package in one process, as Next.js and monorepos make. */
import { inspect } from 'node:util';
import { serialize } from 'node:v8';
import { describe, expect, test } from 'vitest';
import { loadEntry } from '../../../scripts/load-api.ts';
import { apis, expectCode, hex, seeded } from '../../support/apis.ts';

const [[, one], [, other]] = [apis[0], apis.at(-1)];
const copyOf = (entry) => loadEntry(entry, '', () => {});
const [seed, message] = [seeded('seed'), seeded('message')];

describe.each([
  ['the first', one, other],
  ['the second', other, one],
])('%s copy takes the other’s', (_, here, there) => {
  test('secret keys, in single, batch and async calls', async () => {
    const { secretKey, publicKey } = there.ecdh.keygen(seed);
    const expected = there.ecdh.deriveKey(secretKey, publicKey);
    expect(here.ecdh.deriveKey(secretKey, publicKey)).toEqual(expected);
    expect(here.ecdh.deriveKeys([secretKey], [publicKey])).toEqual([expected]);
    expect(await here.ecdh.deriveKeyAsync(secretKey, publicKey)).toEqual(expected);
    expect(here.ecdh.getPublicKey(secretKey)).toEqual(publicKey);
    secretKey.destroy();
    expectCode(() => here.ecdh.deriveKey(secretKey, publicKey), 'ERR_KEY_DESTROYED');
  });

  test('prepared keys', () => {
    const { secretKey, publicKey } = there.schnorr.keygen(seed);
    const [signature, prepared] = [
      here.schnorr.sign(message, secretKey),
      there.schnorr.prepare(publicKey),
    ];
    expect([message, seed].map((m) => here.schnorr.verify(signature, m, prepared))).toEqual([
      true,
      false,
    ]);
  });

  test('points and scalars', () => {
    const [k, P] = [there.Scalar.reduce(seed), there.hashToCurveRaw(seed).precompute()];
    const expected = P.multiply(k).toHex();
    expect(here.Point.fromBytes(P.toBytes()).multiply(k).toHex()).toBe(expected);
    expect(here.Point.msm([P], [k]).toHex()).toBe(expected);
    expect(here.Point.multiplyMany([P], [k])[0].toHex()).toBe(expected);
    expect(here.Point.ZERO.add(P).equals(P)).toBe(true);
    expect(here.Scalar.ONE.multiply(k).equals(k)).toBe(true);
  });

  test('errors', () => {
    expect(here.Curve9767Error).not.toBe(there.Curve9767Error);
    expect(() => there.ecdh.keygen('text')).toThrow(here.Curve9767Error);
  });
});

test.each([
  ['montgomery', 'x25519'],
  ['nist', 'p256'],
  ['curve13318', 'ecdh'],
  ['hamburg', 'ecdh'],
])('copies of curve9767/%s share keys', (entry, name) => {
  const [here, there] = [copyOf(entry)[name], copyOf(entry)[name]];
  const { secretKey, publicKey } = there.keygen();
  expect(here).not.toBe(there);
  expect(here.getSharedSecret(secretKey, publicKey)).toEqual(
    there.getSharedSecret(secretKey, publicKey),
  );
});

test('a key of another curve is refused, and both curves are named', () => {
  const curves = {
    Curve9767: one.ecdh,
    x25519: copyOf('montgomery').x25519,
    p256: copyOf('nist').p256,
    hamburg: copyOf('hamburg').ecdh,
    curve13318: copyOf('curve13318').ecdh,
  };
  for (const [name, curve] of Object.entries(curves)) {
    for (const [stranger, { keygen }] of Object.entries(curves).filter(([n]) => n !== name)) {
      const { secretKey } = keygen();
      for (const part of [name, stranger]) {
        const peer = curve.keygen().publicKey;
        expectCode(() => curve.getSharedSecret(secretKey, peer), 'ERR_INVALID_KEY', part);
        expectCode(() => curve.importKey(secretKey.export()), 'ERR_INVALID_KEY', part);
      }
    }
  }
});

/** Every value that own keys, symbols, getters and prototypes lead to. It calls no method. */
function reachable(root) {
  const seen = new Set([root]);
  for (const value of seen) {
    if (Object(value) !== value || ArrayBuffer.isView(value)) continue;
    for (
      let owner = value;
      owner && owner !== Object.prototype;
      owner = Object.getPrototypeOf(owner)
    ) {
      for (const key of Reflect.ownKeys(owner)) {
        try {
          seen.add(value[key]);
        } catch {
          // A getter may refuse this receiver.
        }
      }
    }
  }
  return [...seen];
}

test('printing, serialising or walking an object reaches no secret', () => {
  const k = one.Scalar.reduce(seed);
  const holdsBytes = (value) => ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
  expect(reachable({ [Symbol()]: [seed] }).some(holdsBytes)).toBe(true);
  for (const [object, secret] of [
    [one.ecdh.keygen(seed).secretKey, seed],
    [copyOf('montgomery').x25519.keygen(seed).secretKey, seed],
    [k, k.toBytes()],
  ]) {
    expect(reachable(object).filter(holdsBytes)).toEqual([]);
    const printed = inspect(object, {
      showHidden: true,
      customInspect: false,
      getters: true,
      depth: 9,
    });
    expect(printed).not.toMatch(new RegExp(`Uint8Array|ArrayBuffer|${hex(secret)}`));
    expect(() => JSON.stringify(object)).toThrow('cannot be serialised');
    expect(() => serialize(object)).toThrow('could not be cloned');
  }
});
