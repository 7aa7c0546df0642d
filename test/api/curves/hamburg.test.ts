import * as main from 'curve9767';
import { describe, expect, test } from 'vitest';
import { bytes, expectCode, hex, list, text } from '../../support/apis.ts';
import { copiesOf, fromLittle, seeded, toLittle } from '../../support/curves.ts';
import * as model from '../../support/hamburg-model.ts';
import vectors from '../../vectors/prime-curves.json' with { type: 'json' };

const { p, q, BASE } = model;
const little = (value) => toLittle(value, 32);

/** Encodings of every kind, with the model's point for those of order q. */
const encodings = [
  ...list(16, BigInt),
  ...[p - 4n, p - 1n, p, p + 4n, 2n ** 252n + 4n, 2n ** 255n + 4n, 2n ** 256n - 1n],
  ...list(120, (i) => fromLittle(seeded(`tau ${i}`, 32)) % p),
].map((tau) => ({ encoded: little(tau), point: model.publicPoint(little(tau)) }));

const products = [
  ...[0n, 1n, 2n, 3n, q - 3n, q - 2n, q - 1n, q, q + 1n, 2n * q - 2n, q / 2n, 2n ** 256n - 1n],
  ...list(8, (i) => fromLittle(seeded(`scalar ${i}`, 32))),
].map((k, i) => {
  const { encoded, point } = encodings.filter(({ point }) => point)[i];
  return { scalar: little(k), encoded, product: model.compress(model.multiply(k, point)) };
});

/** Lengths round the sponge's block, a record's room and WebAssembly's window. */
const signed = [0, 1, 59, 109, 110, 111, 1024, 1025, 70000].map((length) => {
  const [seed, message] = [seeded(`signer ${length}`, 32), seeded('message', length)];
  const key = model.keyOf('schnorr', seed);
  return { seed, message, key, signature: model.sign(key, message) };
});

/** Signatures by someone who knows a and r, and bends one rule. Only the first is valid. */
const crafted = list(6, (i) => {
  const [a, r] = ['a', 'r'].map((name) => fromLittle(seeded(name + i, 32)) % q);
  const [Q, R] = [a, r].map((k) => model.multiply(k, BASE));
  const [key, commitment] = [Q, R].map(model.compress);
  const even = (point) => model.compress(model.add(point, model.ORDER_TWO));
  const plus = (encoded, more) => little(fromLittle(encoded) + more);
  const honest = (c) => (r + c * a) % q;
  const message = text(`crafted ${i}`);
  return Object.entries({
    honest: [key, commitment, honest],
    'R negated': [key, commitment, (c) => (q - r + c * a) % q],
    'key negated': [key, commitment, (c) => (r + c * (q - a)) % q],
    'both negated': [key, commitment, (c) => q - honest(c)],
    't + q': [key, commitment, (c) => honest(c) + q],
    't = 0': [key, commitment, () => 0n],
    'R + p': [key, plus(commitment, p), honest],
    'R with its top bit set': [key, plus(commitment, 2n ** 255n), honest],
    'key + p': [plus(key, p), commitment, honest],
    'R of order 2q': [key, even(R), honest],
    'key of order 2q': [even(Q), commitment, honest],
    'both of order 2q': [even(Q), even(R), honest],
    'R the identity': [key, little(0n), (c) => (c * a) % q],
    'key the identity': [little(0n), commitment, () => r],
    'key of order 4 on the twist': [little(1n), commitment, () => r],
    'key on the twist': [little(2n), commitment, honest],
  }).map(([name, [publicKey, encoded, respond]]) => {
    const c = model.challenge(publicKey, encoded, message);
    return { name, c, publicKey, message, signature: model.signatureOf(encoded, respond(c)) };
  });
}).flat();

describe('the model', () => {
  test("gives PARI/GP's outputs", () => {
    for (const { scalar, in: point, out } of vectors.hamburg.cases) {
      const product = model.multiply(BigInt(scalar), model.decompress(bytes(point)) ?? null);
      expect(hex(model.compress(product))).toBe(out);
    }
  });

  test('finds points of order q, of order 2q and on the twist', () => {
    const kindOf = ({ encoded, point }) => (point ? 'q' : model.decompress(encoded) ? '2q' : '-');
    expect(encodings.slice(1, 10).map(kindOf).join(' ')).toBe('- - - q - - q - 2q');
  });

  test('accepts only the honest signature', () => {
    for (const { name, signature, message, publicKey } of crafted.slice(0, 16))
      expect(model.verify(signature, message, publicKey), name).toBe(name === 'honest');
  });

  test('has points of order 2q whose equation holds, so only their order can refuse them', () => {
    const parities = (kind) => crafted.filter(({ name }) => name === kind).map(({ c }) => c % 2n);
    expect(parities('key of order 2q')).toContain(0n);
    expect(parities('both of order 2q')).toContain(1n);
  });
});

describe.each(copiesOf('hamburg'))('on %s', (_, { ecdh, schnorr, scalarMult }) => {
  /** The answers of the three ways to verify. */
  const verdicts = (signature, message, publicKey) => [
    schnorr.verify(signature, message, publicKey),
    schnorr.verify(signature, message, publicKey, { route: 'ladder' }),
    schnorr.isValidPublicKey(publicKey) &&
      schnorr.verify(signature, message, schnorr.prepare(publicKey)),
  ];
  const [YES, NO] = [true, false].map((verdict) => Array(3).fill(verdict));

  test("scalarMult gives PARI/GP's outputs and the model's", () => {
    for (const { scalar, in: point, out, note } of vectors.hamburg.cases)
      expect(hex(scalarMult(little(BigInt(scalar)), bytes(point))), note).toBe(out);
    for (const { scalar, encoded, product } of products)
      expect(scalarMult(scalar, encoded)).toEqual(product);
  });

  test('every call takes just the points of order q', () => {
    const { secretKey } = ecdh.keygen(seeded('own', 32));
    for (const { encoded, point } of encodings) {
      expect(ecdh.isValidPublicKey(encoded)).toBe(Boolean(point));
      const calls = [
        () => ecdh.getSharedSecret(secretKey, encoded),
        () => schnorr.prepare(encoded),
        ...(fromLittle(encoded) ? [0n, 1n, 2n, 4n, q - 2n] : []).map(
          (k) => () => scalarMult(little(k), encoded),
        ),
      ];
      for (const call of calls) {
        if (point) expect(call).not.toThrow();
        else expectCode(call, 'ERR_INVALID_POINT');
      }
    }
  });

  test("both sides of an exchange reach the model's secret", () => {
    for (const length of [undefined, 1, 137, 65536]) {
      const seeds = ['alice', 'bob'].map((name) => seeded(name + length, 32));
      const [alice, bob] = seeds.map((seed) => ecdh.keygen(seed));
      const key = model.keyOf('ecdh', seeds[0]);
      expect(alice.publicKey).toEqual(key.publicKey);
      const secret = hex(model.sharedSecret(key, bob.publicKey, length));
      expect(hex(ecdh.getSharedSecret(alice.secretKey, bob.publicKey, { length }))).toBe(secret);
      expect(hex(ecdh.getSharedSecret(bob.secretKey, alice.publicKey, { length }))).toBe(secret);
    }
  });

  test("keys and signatures are the model's", () => {
    for (const { seed, message, key, signature } of signed) {
      const { secretKey, publicKey } = schnorr.keygen(seed);
      expect(publicKey).toEqual(key.publicKey);
      expect(schnorr.sign(message, secretKey)).toEqual(signature);
      expect(verdicts(signature, message, publicKey)).toEqual(YES);
      expect(verdicts(signature, Uint8Array.from([...message, 0]), publicKey)).toEqual(NO);
    }
  });

  test('extra entropy changes the nonce as the model says', () => {
    const { seed, message, key, signature } = signed[2];
    const { secretKey, publicKey } = schnorr.keygen(seed);
    const sign = (extraEntropy) => schnorr.sign(message, secretKey, { extraEntropy });
    for (const entropy of [seeded('entropy', 32), seeded('entropy', 2000)])
      expect(sign(entropy)).toEqual(model.sign(key, message, entropy));
    expect(new Set([signature, sign(true), sign(true)].map(hex)).size).toBe(3);
    expect(verdicts(sign(true), message, publicKey)).toEqual(YES);
  });

  test('all three ways accept many signatures, and none with a bit changed', () => {
    for (let bit = 0; bit < 768; bit++) {
      const message = text(`message ${bit}`);
      const { secretKey, publicKey } = schnorr.keygen(seeded(`key ${bit}`, 32));
      const signature = schnorr.sign(message, secretKey);
      expect(verdicts(signature, message, publicKey)).toEqual(YES);
      (bit < 512 ? signature : publicKey)[(bit % 512) >> 3] ^= 1 << (bit % 8);
      expect(verdicts(signature, message, publicKey)).toEqual(NO);
    }
  }, 30_000);

  test('all three ways refuse wrong signs, other encodings and even orders', () => {
    for (const { name, signature, message, publicKey } of crafted)
      expect(verdicts(signature, message, publicKey), name).toEqual(name === 'honest' ? YES : NO);
  });

  test('wrong lengths are false to verify, and errors elsewhere', () => {
    const { message, key, signature } = signed[1];
    for (const length of [0, 31, 33, 63, 65]) {
      const wrong = new Uint8Array(length);
      expect(verdicts(wrong, message, key.publicKey)).toEqual(NO);
      expect(verdicts(signature, message, wrong)).toEqual(NO);
      for (const call of [
        () => ecdh.keygen(wrong),
        () => ecdh.getSharedSecret(ecdh.keygen().secretKey, wrong),
        () => schnorr.prepare(wrong),
        () => scalarMult(wrong, key.publicKey),
        () => scalarMult(little(1n), wrong),
      ])
        expectCode(call, 'ERR_INVALID_ARGUMENT', '32 bytes');
    }
  });

  test('wrong types, options and kinds of key are named', () => {
    const { seed, message, signature } = signed[1];
    const [signer, party] = [schnorr.keygen(seed), ecdh.keygen(seed)];
    const verify = (key, options) => schnorr.verify(signature, message, key, options);
    const exchange = (options) => ecdh.getSharedSecret(party.secretKey, party.publicKey, options);
    const foreign = main.schnorr.prepare(main.schnorr.keygen().publicKey);
    for (const [call, part] of [
      [() => schnorr.sign('text', signer.secretKey), 'TextEncoder'],
      [() => schnorr.sign(message, signer.secretKey, { entropy: true }), 'extraEntropy'],
      [() => schnorr.verify(signature.subarray(1), 'text', signer.publicKey), 'message'],
      [() => verify(signer.publicKey, { route: 'Ladder' }), 'options.route'],
      [() => exchange({ length: 0 }), 'options.length'],
      [() => exchange({ implicitRejection: true }), 'implicitRejection'],
    ])
      expectCode(call, 'ERR_INVALID_ARGUMENT', part);
    expectCode(
      () => verify(foreign),
      'ERR_INVALID_KEY',
      'hamburg.schnorr, but is for schnorr on Curve9767',
    );
    expect(signer.publicKey).not.toEqual(party.publicKey);
    expectCode(() => schnorr.sign(message, party.secretKey), 'ERR_INVALID_KEY', 'hamburg.ecdh');
    expectCode(() => ecdh.getSharedSecret(signer.secretKey, party.publicKey), 'ERR_INVALID_KEY');
  });

  test('a prepared key keeps its own copy, and serves the ladder too', () => {
    const { message, key, signature } = signed[1];
    const publicKey = key.publicKey.slice();
    const prepared = schnorr.prepare(publicKey);
    publicKey.fill(0);
    expect(prepared.toBytes()).toEqual(key.publicKey);
    expect(schnorr.verify(signature, message, prepared, { route: 'ladder' })).toBe(true);
  });
});
