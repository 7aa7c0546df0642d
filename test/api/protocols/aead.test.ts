import { createDecipheriv, createHash } from 'node:crypto';
import { inspect } from 'node:util';
import { xchacha20poly1305 } from '@noble/ciphers/chacha.js';
import { managedNonce } from '@noble/ciphers/utils.js';
import sodium from 'libsodium-wrappers-sumo';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { expectCode, hex, list, seeded, text } from '../../support/apis.ts';
import { copies, withRandom } from '../../support/protocols.ts';
import { decryptWithSodium, encryptWithSodium } from '../../support/xchacha.ts';

const [ARGUMENT, KEY, FAILED] = ['INVALID_ARGUMENT', 'INVALID_KEY', 'DECRYPTION_FAILED'].map(
  (name) => `ERR_${name}`,
);
const DATA = seeded('aead', 140_000);
const KEY_BYTES = seeded('key');
const NONCE = seeded('nonce', 24);
const PLAINTEXT = DATA.subarray(0, 70);
/** Around each kernel's batch, the inline limits and WebAssembly's window. */
const LENGTHS = [
  ...list(330, (i) => i),
  ...[448, 512, 960, 1024, 1112, 1152, 2048, 32768, 65536].flatMap((n) => [n - 1, n, n + 1]),
  139_999,
];

describe.each(copies)('aead on %s', (_, { aead, ecdh, hkdf }) => {
  const key = aead.importKey(KEY_BYTES);

  test("encrypts to libsodium's bytes, and decrypts libsodium's, at every length", () => {
    for (const [i, length] of LENGTHS.entries()) {
      const plaintext = DATA.subarray(1, 1 + length);
      const aad = DATA.subarray(0, LENGTHS[(7 * i) % LENGTHS.length]);
      const ciphertext = aead.encrypt(plaintext, key, { aad });
      const nonce = ciphertext.subarray(0, 24);
      expect(hex(ciphertext), length).toBe(
        hex(encryptWithSodium(plaintext, KEY_BYTES, nonce, aad)),
      );
      const foreign = encryptWithSodium(plaintext, KEY_BYTES, seeded(`nonce ${i}`, 24), aad);
      expect(hex(aead.decrypt(foreign, key, { aad })), length).toBe(hex(plaintext));
    }
  });

  test("interoperates with noble's managedNonce, and with OpenSSL under the subkey", async () => {
    const noble = managedNonce(xchacha20poly1305)(KEY_BYTES);
    const ciphertext = aead.encrypt(PLAINTEXT, key);
    expect(noble.decrypt(ciphertext)).toEqual(PLAINTEXT);
    expect(aead.decrypt(noble.encrypt(PLAINTEXT), key)).toEqual(PLAINTEXT);

    await sodium.ready;
    const subkey = sodium.crypto_core_hchacha20(ciphertext.subarray(0, 16), KEY_BYTES, null);
    const nonce = Buffer.concat([Buffer.alloc(4), ciphertext.subarray(16, 24)]);
    const decipher = createDecipheriv('chacha20-poly1305', subkey, nonce, { authTagLength: 16 });
    decipher.setAuthTag(ciphertext.subarray(-16));
    expect(hex(decipher.update(ciphertext.subarray(24, -16))) + hex(decipher.final())).toBe(
      hex(PLAINTEXT),
    );
  });

  test("accepts a nonce whose first word overflows ChaCha20's counter", () => {
    for (const low of [0xf0, 0xfd, 0xff]) {
      const nonce = Uint8Array.of(low, 255, 255, 255, ...NONCE.subarray(4));
      expect(aead.decrypt(encryptWithSodium(PLAINTEXT, KEY_BYTES, nonce), key)).toEqual(PLAINTEXT);
    }
  });

  test('rejects any changed byte, truncation, extension, key or aad', () => {
    const ciphertext = aead.encrypt(PLAINTEXT, key, { aad: 'né' });
    const decrypt = (bytes, aad = 'né', usedKey = key) => aead.decrypt(bytes, usedKey, { aad });
    expect(decrypt(ciphertext, text('né'))).toEqual(PLAINTEXT);
    for (let i = 0; i < ciphertext.length; i++) {
      expectCode(() => decrypt(ciphertext.with(i, ciphertext[i] ^ (1 << (i % 8)))), FAILED);
      expectCode(
        () => decrypt(ciphertext.subarray(0, i)),
        FAILED,
        i < 40 ? 'minimum is 40' : 'truncated',
      );
    }
    expectCode(() => decrypt(Uint8Array.of(...ciphertext, 0)), FAILED);
    expectCode(() => decrypt(ciphertext, ''), FAILED, 'options.aad differs');
    expectCode(() => decrypt(ciphertext, 'né', aead.generateKey()), FAILED);
  });

  describe('nonces', () => {
    const takeNonces = (count) =>
      list(count, () => hex(aead.encrypt(PLAINTEXT, key).subarray(0, 24)));

    test("are the generator's bytes, and never repeat in a long synchronous run", () => {
      expect(withRandom([NONCE], () => takeNonces(1))).toEqual([hex(NONCE)]);
      const parts = takeNonces(1000).flatMap((nonce) => nonce.match(/.{16}/g));
      expect(new Set(parts).size).toBe(3000);
    });

    test('that were drawn ahead are discarded by the next microtask', async () => {
      const generator = vi.spyOn(crypto, 'getRandomValues');
      onTestFinished(() => generator.mockRestore());
      takeNonces(20);
      expect(generator.mock.calls.length).toBeLessThan(20);
      await undefined;
      generator.mockClear();
      takeNonces(1);
      expect(generator).toHaveBeenCalledOnce();
    });

    test('are not reused after the generator fails', () => {
      const used = takeNonces(8);
      const generator = vi
        .spyOn(crypto, 'getRandomValues')
        .mockImplementation((bytes) => bytes.fill(0));
      onTestFinished(() => generator.mockRestore());
      for (let i = 0; i < 3; i++) expectCode(() => takeNonces(1), 'ERR_BACKEND', 'only zeros');
      generator.mockRestore();
      expect(new Set([...used, ...takeNonces(200)]).size).toBe(208);
    });
  });

  describe('keys', () => {
    test('are the results of deriveKey and hkdf, which the caller may then wipe', () => {
      const deriveBoth = (curve) => {
        const [alice, bob] = [curve.keygen(), curve.keygen()];
        return [
          curve.deriveKey(alice.secretKey, bob.publicKey),
          curve.deriveKey(bob.secretKey, alice.publicKey),
        ];
      };
      for (const [ours, theirs] of [deriveBoth(ecdh), [hkdf(KEY_BYTES), hkdf(KEY_BYTES)]]) {
        const derived = aead.importKey(ours);
        ours.fill(0);
        const ciphertext = aead.encrypt(PLAINTEXT, derived);
        expect(aead.decrypt(ciphertext, aead.importKey(theirs))).toEqual(PLAINTEXT);
        expect(hex(decryptWithSodium(ciphertext, theirs))).toBe(hex(PLAINTEXT));
      }
    });

    test('export as text with a SHAKE256 checksum, and import as they are saved', () => {
      const prefix = 'curve9767-aead-secret1-';
      const checksum = createHash('shake256', { outputLength: 4 }).update(prefix).update(KEY_BYTES);
      const exported = key.export();
      expect(exported).toBe(prefix + hex(KEY_BYTES) + checksum.digest('hex'));
      const file = `\ufeff ${exported.toUpperCase()}\r\n`;
      for (const value of [
        exported,
        file,
        text(file),
        text(file).buffer,
        KEY_BYTES.slice().buffer,
      ]) {
        expect(aead.importKey(value).toBytes()).toEqual(KEY_BYTES);
      }
      expect(aead.generateKey().export()).not.toBe(aead.generateKey().export());
    });

    test('in the wrong form are rejected with the cause', () => {
      const exported = key.export();
      for (const [value, code, cause] of [
        [KEY_BYTES.subarray(1), ARGUMENT, '32 bytes or an exported key, but is 31 bytes'],
        [DATA.subarray(0, 64), ARGUMENT, 'but is 64 bytes'],
        [undefined, ARGUMENT, 'a string, a Uint8Array or an ArrayBuffer'],
        [new Uint8Array(32), KEY, 'all zeros'],
        [new Uint8Array(32).fill(255), KEY, 'all 0xff'],
        ['a passphrase of 32 characters...', KEY, 'must begin curve9767-aead-secret1-'],
        [hex(KEY_BYTES), KEY, 'must begin curve9767-aead-secret1-'],
        [text(exported).subarray(0, 32), KEY, 'is truncated'],
        [exported.replace(/.$/, (digit) => (digit === '0' ? '1' : '0')), KEY, 'checksum'],
        [Buffer.from(`\ufeff${exported}`, 'utf16le'), KEY, 'UTF-16'],
        [ecdh.keygen().secretKey.export(), KEY, 'not aead: use ecdh.importKey'],
      ]) {
        expectCode(() => aead.importKey(value), code, cause);
      }
      expectCode(() => ecdh.importKey(exported), KEY, 'use aead.importKey');
      expectCode(() => ecdh.getPublicKey(key), KEY, 'but is for aead');
      expectCode(() => key.export({ format: 'pem' }), ARGUMENT, "'text'");
      for (const run of [aead.encrypt, aead.decrypt]) {
        expectCode(() => run(PLAINTEXT, KEY_BYTES), ARGUMENT, 'aead.generateKey or aead.importKey');
        expectCode(() => run(PLAINTEXT, ecdh.keygen().secretKey), KEY, 'for aead, but is for ecdh');
        expectCode(() => run('text', key), ARGUMENT, 'TextEncoder');
        expectCode(() => run(PLAINTEXT, key, { nonce: NONCE }), ARGUMENT, 'one of aad, output');
        expectCode(() => run(PLAINTEXT, key, { aad: 7 }), ARGUMENT, 'options.aad');
      }
    });

    test('are opaque, and unusable once destroyed', () => {
      const generated = aead.generateKey();
      const ciphertext = aead.encrypt(PLAINTEXT, generated);
      expect(inspect(generated)).toBe('SecretKey(aead)');
      expectCode(() => JSON.stringify(generated), ARGUMENT, 'export()');
      generated.destroy();
      expectCode(() => aead.encrypt(PLAINTEXT, generated), 'ERR_KEY_DESTROYED');
      expectCode(() => aead.decrypt(ciphertext, generated), 'ERR_KEY_DESTROYED');
      expectCode(() => generated.export(), 'ERR_KEY_DESTROYED');
    });
  });
});
