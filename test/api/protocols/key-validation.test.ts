/** Blank secrets, and non-canonical and low-order X25519 keys, in the protocols. */
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { expectCode, list, seeded, text } from '../../support/apis.ts';
import { copies, optionsFor, PATTERNS, through } from '../../support/protocols.ts';

const P = 2n ** 255n - 19n;
const TOP_BIT = 1n << 255n;
const encodeU = (u) => Uint8Array.fromHex(u.toString(16).padStart(64, '0')).reverse();
const setTopBit = (key) => key.with(31, key[31] | 0x80);

const LOW_ORDER_KEYS = [
  ...[0n, 1n, P - 1n, P, P + 1n],
  325606250916557431795983626356110631294008115727848805560023387167927233504n,
  39382357235489614581723060781553021112529911719440698176882885853963445705823n,
].flatMap((u) => [encodeU(u), encodeU(u | TOP_BIT)]);

/** Replaces the public key that a secret key holds, so that its handshakes send `publicKey`. */
function overwritePublicKey(secretKey, publicKey) {
  const box = Symbol.for('pornin-curve.box');
  secretKey[box](box).state.publicKey.set(publicKey);
}

function stubRandomBytes(byte) {
  const spy = vi.spyOn(crypto, 'getRandomValues').mockImplementation((bytes) => bytes.fill(byte));
  onTestFinished(() => spy.mockRestore());
}

describe.each(copies)('on %s', (_, { ecdh, x25519, hpke, noise, oprf, frost }) => {
  const plaintext = text('message');
  const psk = seeded('psk');
  const pairs = ['initiator', 'responder'].map((label) => x25519.keygen(seeded(label)));
  const [{ secretKey, publicKey }] = pairs;

  test('a PSK, ikm or seed of all 0xff is rejected', () => {
    const erased = new Uint8Array(32).fill(0xff);
    for (const curve of [ecdh, x25519]) {
      const pair = curve.keygen();
      const options = { psk: erased, pskId: 'id' };
      for (const run of [
        () => hpke(curve).deriveKeyPair(erased),
        () => hpke(curve).seal(plaintext, pair.publicKey, options),
        () => hpke(curve).openStream(pair.secretKey, options),
        () => noise(curve).initiator('NNpsk0', { psk: erased }),
        () => oprf.deriveKeyPair(erased, ''),
        () => oprf.keygen(erased),
      ]) {
        expectCode(run, 'ERR_INVALID_KEY', 'all 0xff');
      }
      expect(hpke(curve).deriveKeyPair(erased.with(31, 0xfe)).publicKey).toHaveLength(32);
    }
  });

  test('a generator that returns only 0xff is rejected', async () => {
    const { shares } = frost.deal({ threshold: 2, count: 2 });
    stubRandomBytes(0xff);
    for (const run of [
      () => x25519.keygen(),
      () => hpke(x25519).seal(plaintext, publicKey),
      () => hpke(x25519).sealMany([plaintext, plaintext], publicKey),
      () => noise(ecdh).initiator('NN').write(),
      () => oprf.blind(plaintext),
      () => frost.commit(shares[0]),
    ]) {
      expectCode(run, 'ERR_BACKEND', 'only 0xff');
    }
    await expect(hpke(x25519).sealAsync(plaintext, publicKey)).rejects.toThrow('only 0xff');
  });

  describe.each([
    ['raw', (key) => key],
    ['prepared', (key) => x25519.prepare(key)],
  ])('a %s non-canonical X25519 key', (_, toPeerKey) => {
    const box = hpke(x25519);

    test('seals data that its owner opens', async () => {
      const bytes = setTopBit(publicKey);
      const peerKey = toPeerKey(bytes);
      const plaintexts = list(9, () => plaintext);
      const messages = [
        box.seal(plaintext, peerKey),
        await box.sealAsync(plaintext, peerKey),
        ...box.sealMany(plaintexts, peerKey),
        ...box.sealMany([plaintext, plaintext], [publicKey, peerKey]),
      ];
      for (const message of messages) expect(box.open(message, secretKey)).toEqual(plaintext);
      const sender = box.createSender(peerKey);
      expect(box.createRecipient(sender.enc, secretKey).open(sender.seal(plaintext))).toEqual(
        plaintext,
      );
      const stream = await through(box.sealStream(peerKey), [plaintext]);
      expect(String(await through(box.openStream(secretKey), [stream]))).toBe('message');
      expect(bytes).toEqual(setTopBit(publicKey));
    });

    test('is reduced modulo p', () => {
      stubRandomBytes(7);
      const sealTo = (u) => box.seal(plaintext, toPeerKey(encodeU(u)));
      for (let u = 2n; u < 19n; u++) {
        expect([sealTo(P + u), sealTo((P + u) | TOP_BIT)]).toEqual([sealTo(u), sealTo(u)]);
      }
      expect(sealTo((P - 2n) | TOP_BIT)).toEqual(sealTo(P - 2n));
    });

    test('completes a handshake as peerPublicKey', () => {
      const [initiator, responder] = optionsFor('KK', pairs).map((options, side) =>
        noise(x25519)[side ? 'responder' : 'initiator']('KK', {
          ...options,
          peerPublicKey: toPeerKey(setTopBit(options.peerPublicKey)),
        }),
      );
      responder.read(initiator.write());
      initiator.read(responder.write());
      expect(initiator.peerPublicKey).toEqual(pairs[1].publicKey);
      expect(responder.transport().decrypt(initiator.transport().encrypt(plaintext))).toEqual(
        plaintext,
      );
    });
  });

  describe('Noise rejects a low-order X25519 key', () => {
    function startHandshakes(pattern, keyPairs, trusts) {
      return optionsFor(pattern, keyPairs, psk).map((options, side) =>
        noise(x25519)[side ? 'responder' : 'initiator'](pattern, {
          ...options,
          ...(options.trusts && { trusts }),
        }),
      );
    }

    function completeHandshake(sides, beforeRead = () => {}) {
      for (let index = 0; !sides[0].done; index++) {
        const [message, reader] = [sides[index % 2].write(), sides[1 - (index % 2)]];
        beforeRead(reader, message, index);
        reader.read(message);
      }
    }

    test('as an ephemeral key, and then accepts the valid message', () => {
      for (const [i, pattern] of PATTERNS.entries()) {
        const trusts = vi.fn(() => true);
        const sides = startHandshakes(pattern, pairs, trusts);
        const keys = pattern.includes('psk') ? [LOW_ORDER_KEYS[i % 14]] : LOW_ORDER_KEYS;
        completeHandshake(sides, (reader, message, index) => {
          trusts.mockClear();
          for (const key of index < 2 ? keys : []) {
            const modified = Buffer.concat([key, message.subarray(32)]);
            expectCode(() => reader.read(modified), 'ERR_DECRYPTION_FAILED');
          }
          expect(trusts).not.toHaveBeenCalled();
        });
        expect(sides[1].done).toBe(true);
      }
    });

    test('as a static key, before trusts is called', () => {
      for (const [i, pattern] of PATTERNS.entries()) {
        for (const side of [0, 1].filter((index) => /[XI]/.test(pattern[index]))) {
          for (const key of pattern.includes('psk') ? [LOW_ORDER_KEYS[i % 14]] : LOW_ORDER_KEYS) {
            const pair = x25519.keygen();
            overwritePublicKey(pair.secretKey, key);
            const trusts = vi.fn(() => true);
            const sides = startHandshakes(pattern, pairs.with(side, pair), trusts);
            expectCode(() => completeHandshake(sides), 'ERR_DECRYPTION_FAILED');
            expect(trusts).not.toHaveBeenCalledWith(key);
          }
        }
      }
    });

    test('in readAsync, and as peerPublicKey', async () => {
      for (const key of LOW_ORDER_KEYS) {
        await expect(noise(x25519).responder('NN').readAsync(key)).rejects.toMatchObject({
          code: 'ERR_DECRYPTION_FAILED',
        });
        expectCode(
          () => noise(x25519).initiator('NK', { peerPublicKey: key }),
          'ERR_INVALID_POINT',
        );
      }
    });
  });
});
