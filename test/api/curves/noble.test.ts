import { x448 } from '@noble/curves/ed448.js';
import { ed25519, x25519 } from '@noble/curves/ed25519.js';
import { build } from 'esbuild';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadEntry } from '../../../scripts/load-api.ts';
import { apis, expectCode } from '../../support/apis.ts';
import { KINDS, MIXED } from './ed25519-cases.ts';

const check = (numRuns, ...property) =>
  fc.assert(fc.property(...property), { seed: 9767, numRuns });

/** Mostly of the right length, with runs of zeros and of ones, and sometimes no bytes at all. */
const arbitraryBytes = (length) =>
  fc.oneof(
    { weight: 8, arbitrary: fc.uint8Array({ minLength: length, maxLength: length }) },
    {
      weight: 3,
      arbitrary: fc
        .tuple(
          fc.constantFrom(0, 255),
          fc.constantFrom(0, 1, 236, 237, 238, 254),
          fc.constantFrom(0, 127, 128, 255),
        )
        .map(([fill, first, last]) =>
          new Uint8Array(length).fill(fill).with(0, first).with(-1, last),
        ),
    },
    fc.uint8Array({ minLength: length - 1, maxLength: length + 1 }),
    fc.constantFrom('09'.repeat(length), null, Array(length).fill(9)),
  );

/** Both give the same, or both throw. */
function expectAlike(ours, theirs, use) {
  const outcome = (library) => {
    try {
      return use(library);
    } catch (error) {
      if (library === ours) expect(error.name).toBe('Curve9767Error');
      return 'throws';
    }
  };
  expect(outcome(ours)).toEqual(outcome(theirs));
}

const warm = (api) => [api.ed25519, api.x25519, api.x448].map((curve) => curve.keygen());

describe.each(apis.map(([name]) => [name, loadEntry('noble', name, warm)]))('on %s', (_, drop) => {
  describe.each(Object.entries({ x25519, x448, ed25519 }))('%s', (name, theirs) => {
    const ours = drop[name];
    const secret = arbitraryBytes(theirs.lengths.secretKey);

    test('has the same keys', () => {
      expect(ours.lengths).toEqual(theirs.lengths);
      check(30, secret, (seed) => {
        expectAlike(ours, theirs, (curve) => curve.keygen(seed));
        expectAlike(ours, theirs, (curve) => curve.getPublicKey(seed));
        expectAlike(ours, theirs, (curve) => curve.utils.randomSecretKey(seed));
      });
      const { secretKey, publicKey } = ours.keygen();
      expect(theirs.getPublicKey(secretKey)).toEqual(publicKey);
      expect(ours.utils.randomSecretKey()).not.toEqual(secretKey);
    });

    test.each(theirs.scalarMult ? [name] : [])('has the same products', () => {
      expect(ours.GuBytes).toEqual(theirs.GuBytes);
      check(40, secret, secret, (k, u) => {
        expectAlike(ours, theirs, (curve) => curve.getSharedSecret(k, u));
        expectAlike(ours, theirs, (curve) => curve.scalarMult(u, k));
        expectAlike(ours, theirs, (curve) => curve.scalarMultBase(k));
      });
    });
  });

  const strictly = (curve, ...args) => curve.verify(...args, { zip215: false });

  test('ed25519 signs and verifies alike', () => {
    const messages = fc.uint8Array({ maxLength: 1500, size: 'max' });
    check(40, arbitraryBytes(32), messages, arbitraryBytes(64), (seed, message, noise) => {
      expectAlike(drop.ed25519, ed25519, (curve) => {
        const [signature, key] = [curve.sign(message, seed), curve.getPublicKey(seed)];
        return [
          signature,
          curve.verify(signature, message, key),
          curve.verify(signature, seed, key),
        ];
      });
      expectAlike(drop.ed25519, ed25519, (curve) => strictly(curve, noise, message, seed));
      expectAlike(drop.ed25519, ed25519, (curve) => curve.utils.isValidSecretKey(seed));
    });
    for (const { signature, message, publicKey } of [...KINDS, ...MIXED.slice(0, 40)]) {
      expectAlike(drop.ed25519, ed25519, (curve) => strictly(curve, signature, message, publicKey));
    }
  });

  test('ed25519 converts keys to X25519 alike', () => {
    check(40, arbitraryBytes(32), (seed) => {
      expectAlike(drop.ed25519, ed25519, ({ utils }) => utils.toMontgomerySecret(seed));
      expectAlike(drop.ed25519, ed25519, (curve) =>
        curve.utils.toMontgomery(curve.getPublicKey(seed)),
      );
    });
    const { toMontgomery, isValidPublicKey } = drop.ed25519.utils;
    const invalid = new Uint8Array(32).with(0, 2);
    for (const { publicKey } of [...KINDS, ...MIXED.slice(0, 80), { publicKey: invalid }]) {
      if (isValidPublicKey(publicKey))
        expect(toMontgomery(publicKey)).toEqual(ed25519.utils.toMontgomery(publicKey));
      else expectCode(() => toMontgomery(publicKey), 'ERR_INVALID_POINT', 'publicKey');
    }
    expectCode(() => toMontgomery(new Uint8Array(31)), 'ERR_INVALID_ARGUMENT', '32 bytes');
  });

  test('ed25519 rejects a rule or a context that it does not have', () => {
    const { signature, message, publicKey } = KINDS[0];
    const { sign, verify, utils } = drop.ed25519;
    expectCode(
      () => verify(signature, message, publicKey, { zip215: true }),
      'ERR_INVALID_ARGUMENT',
      'strict',
    );
    expectCode(() => utils.isValidPublicKey(publicKey, true), 'ERR_INVALID_ARGUMENT', 'strict');
    expectCode(
      () => sign(message, publicKey, { context: message }),
      'ERR_INVALID_ARGUMENT',
      'context',
    );
    expect(sign(message, publicKey, { context: new Uint8Array() })).toEqual(
      ed25519.sign(message, publicKey),
    );
    expect(
      [publicKey, new Uint8Array(32), 'text'].map((key) => utils.isValidPublicKey(key)),
    ).toEqual([true, false, false]);
  });
});

test('a bundle has only the curve that is imported', async () => {
  const { outputFiles } = await build({
    stdin: {
      contents: `import { ed25519 } from 'curve9767/noble';
        export default ed25519.getPublicKey(new Uint8Array(32));`,
      resolveDir: '.',
    },
    bundle: true,
    format: 'esm',
    write: false,
  });
  const { text } = outputFiles[0];
  expect(text).not.toMatch(/@noble|wasm-x448|wasm-simd-x25519/);
  const bundle = await import(`data:text/javascript,${encodeURIComponent(text)}`);
  expect(bundle.default).toEqual(ed25519.getPublicKey(new Uint8Array(32)));
});
