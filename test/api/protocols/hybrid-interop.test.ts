import { createPrivateKey, createPublicKey, decapsulate, encapsulate } from 'node:crypto';
import { ml_kem768_x25519 } from '@noble/post-quantum/hybrid.js';
import sodium from 'sodium-native';
import { describe, expect, test } from 'vitest';
import { bytes, hex, list, seeded } from '../../support/apis.ts';
import { createHybridModel, findLongSamplingSeeds, hybridSuites } from '../../support/hybrid.ts';
import { describeWith } from '../../support/needs.ts';
import { copies, flipped, sharedVectors, withRandom } from '../../support/protocols.ts';

const draftVectors = sharedVectors('hpke-pq-mlkem768-x25519.json');
const longSamplingSeeds = findLongSamplingSeeds();

const encapsulateWith = (kem, publicKey, random) =>
  withRandom([random], () => kem.encapsulate(publicKey));

function createSodiumCase(seed, index) {
  const random = seeded(`random ${index}`, 64);
  const [publicKey, secretKey, ciphertext, sharedSecret, rejectionSecret] = [
    1216, 32, 1120, 32, 32,
  ].map((length) => Buffer.alloc(length));
  sodium.crypto_kem_xwing_seed_keypair(publicKey, secretKey, seed);
  sodium.crypto_kem_xwing_enc_deterministic(ciphertext, sharedSecret, publicKey, random);
  const changed = flipped(ciphertext, index % 1088);
  sodium.crypto_kem_xwing_dec(rejectionSecret, changed, secretKey);
  return { seed, random, publicKey, ciphertext, sharedSecret, changed, rejectionSecret };
}

/** The first 1,088 cases change each byte of ML-KEM's ciphertext in turn. */
const sodiumCases = [...list(1200, (i) => seeded(`seed ${i}`)), ...longSamplingSeeds].map(
  createSodiumCase,
);

describe.each(copies)('X-Wing on %s', (_, { mlkem768X25519: kem, hpke }) => {
  test("gives libsodium's keys, ciphertexts, secrets and implicit rejections", () => {
    for (const expected of sodiumCases) {
      const { secretKey, publicKey } = kem.keygen(expected.seed);
      const { ciphertext, sharedSecret } = encapsulateWith(kem, publicKey, expected.random);
      const secrets = kem.decapsulateMany(secretKey, [expected.ciphertext, expected.changed]);
      expect([publicKey, ciphertext, sharedSecret, ...secrets].map(hex).join()).toBe(
        ['publicKey', 'ciphertext', 'sharedSecret', 'sharedSecret', 'rejectionSecret']
          .map((name) => hex(expected[name]))
          .join(),
      );
    }
  });

  test('exchanges secrets with @noble/post-quantum in both directions', () => {
    for (const { seed, random } of sodiumCases.slice(-20)) {
      const { secretKey, publicKey } = kem.keygen(seed);
      const theirs = ml_kem768_x25519.encapsulate(publicKey, random);
      expect(hex(kem.decapsulate(secretKey, theirs.cipherText))).toBe(hex(theirs.sharedSecret));
      const ours = kem.encapsulate(kem.prepare(publicKey));
      expect(hex(ml_kem768_x25519.decapsulate(ours.ciphertext, seed))).toBe(hex(ours.sharedSecret));
    }
  });

  describeWith({ '../shared/vectors/hpke-pq-mlkem768-x25519.json': draftVectors }, 'HPKE', () => {
    test.each([draftVectors].flat())("gives draft-ietf-hpke-pq's vector", (vector) => {
      const box = hpke(kem);
      const { secretKey, publicKey } = box.deriveKeyPair(bytes(vector.ikmR));
      expect([hex(secretKey.toBytes()), hex(publicKey)]).toEqual([vector.skRm, vector.pkRm]);
      expect(hex(kem.decapsulate(secretKey, bytes(vector.enc)))).toBe(vector.shared_secret);
      const options = { info: bytes(vector.info) };
      for (const peer of [publicKey, kem.prepare(publicKey)]) {
        const sender = withRandom([bytes(vector.ikmE)], () => box.createSender(peer, options));
        const recipient = box.createRecipient(bytes(vector.enc), secretKey, options);
        expect(hex(sender.enc)).toBe(vector.enc);
        for (const { pt, aad, ct } of vector.encryptions) {
          expect(hex(sender.seal(bytes(pt), { aad: bytes(aad) }))).toBe(ct);
          expect(hex(recipient.open(bytes(ct), { aad: bytes(aad) }))).toBe(pt);
        }
        for (const { exporter_context: context, L, exported_value: value } of vector.exports) {
          expect(hex(sender.export(bytes(context), L))).toBe(value);
          expect(hex(recipient.export(bytes(context), L))).toBe(value);
        }
      }
    });
  });
});

describe.each(hybridSuites)('%s', (_, suite) => {
  const { kem } = suite;

  test("equals a model over noble's ML-KEM, on seeds that need a fourth SHAKE128 block", () => {
    for (const seed of longSamplingSeeds) {
      const model = createHybridModel(suite, seed);
      const { secretKey, publicKey } = kem.keygen(seed);
      expect(hex(publicKey)).toBe(hex(model.publicKey));
      const random = seeded(hex(seed), 64);
      const expected = model.encapsulate(random);
      for (const peer of [publicKey, kem.prepare(publicKey)]) {
        const { ciphertext, sharedSecret } = encapsulateWith(kem, peer, random);
        expect(hex(ciphertext)).toBe(hex(expected.ciphertext));
        expect(hex(sharedSecret)).toBe(hex(expected.sharedSecret));
      }
      // Constant ciphertexts have the largest and the smallest coefficients.
      for (const filler of [0x00, 0xff, seed[0]]) {
        const ciphertext = Buffer.from(expected.ciphertext).fill(filler, 0, 1088);
        expect(hex(kem.decapsulate(secretKey, ciphertext))).toBe(
          hex(model.decapsulate(ciphertext)),
        );
      }
    }
  });

  test("exchanges secrets with node:crypto's ML-KEM in both directions", () => {
    for (const seed of list(4, (i) => seeded(`node ${i}`))) {
      const model = createHybridModel(suite, seed);
      const { secretKey, publicKey } = kem.keygen(seed);
      const keyOptions = { asymmetricKeyType: 'ml-kem-768' };
      const nodeSecret = createPrivateKey({
        ...keyOptions,
        key: model.expanded.subarray(0, 64),
        format: 'raw-seed',
      });
      const nodePublic = createPublicKey({
        ...keyOptions,
        key: publicKey.subarray(0, 1184),
        format: 'raw-public',
      });
      for (const ours of kem.encapsulateMany(list(50, () => publicKey))) {
        const mlkemSecret = decapsulate(nodeSecret, ours.ciphertext.subarray(0, 1088));
        expect(hex(ours.sharedSecret)).toBe(
          hex(model.decapsulateWith(mlkemSecret, ours.ciphertext)),
        );
        const theirs = encapsulate(nodePublic);
        const ciphertext = Buffer.concat([theirs.ciphertext, ours.ciphertext.subarray(1088)]);
        expect(hex(kem.decapsulate(secretKey, ciphertext))).toBe(
          hex(model.decapsulateWith(theirs.sharedKey, ciphertext)),
        );
      }
    }
  });
});
