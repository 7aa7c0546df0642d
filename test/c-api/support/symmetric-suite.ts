/** HMAC, HKDF and XChaCha20-Poly1305 in curve9767.h, against OpenSSL and libsodium. */
import { createHmac, hkdfSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { encryptWithSodium } from '../../support/xchacha.ts';
import * as c from './c-api.ts';
import { shake, sized } from './c-api.ts';

export function symmetricSuite(call) {
  const { attempt, get, status, expectRejection } = c.shortForms(call);
  const [key, message] = [shake('key'), shake('message', 200)];

  test('hmac equals OpenSSL for keys around the block size', async () => {
    for (const keyLength of [1, 63, 64, 65, 200]) {
      const macKey = shake('key', keyLength);
      const expected = createHmac('sha256', macKey).update(message).digest();
      expect(await get(32, 'hmac', ...sized(macKey), ...sized(message))).toEqual(expected);
    }
    expect(await get(32, 'hmac', null, 0, null, 0)).toEqual(createHmac('sha256', '').digest());
  });

  test('hkdf equals OpenSSL, and rejects a length outside 1 to 8,160', async () => {
    const [salt, info] = [shake('salt', 70), shake('info', 9)];
    for (const length of [1, 32, 33, 8160]) {
      expect(await get(length, 'hkdf', length, key, 32, ...sized(salt), ...sized(info))).toEqual(
        Buffer.from(hkdfSync('sha256', key, salt, info, length)),
      );
    }
    expect(await get(42, 'hkdf', 42, key, 32, null, 0, null, 0)).toEqual(
      Buffer.from(hkdfSync('sha256', key, '', '', 42)),
    );
    for (const length of [0, 8161]) {
      expect(await attempt(8, 'hkdf', length, key, 32, null, 0, null, 0)).toEqual({
        status: c.INVALID_ARGUMENT,
        output: Buffer.alloc(8, 0xa5),
      });
    }
  });

  const nonce = shake('nonce', 24);

  test("aead_encrypt returns libsodium's bytes, and aead_decrypt reverses it", async () => {
    for (const [length, aadLength] of [
      [1, 0],
      [63, 1],
      [64, 16],
      [193, 65],
      [1100, 17],
    ]) {
      const [plaintext, aad] = [shake('plaintext', length), shake('aad', aadLength)];
      const expected = encryptWithSodium(plaintext, key, nonce, aad);
      expect(
        await get(length + 40, 'aead_encrypt', ...sized(plaintext), key, ...sized(aad), nonce),
      ).toEqual(expected);
      expect(await get(length, 'aead_decrypt', ...sized(expected), key, ...sized(aad))).toEqual(
        plaintext,
      );
    }
    const empty = await get(40, 'aead_encrypt', null, 0, key, null, 0, nonce);
    expect(empty).toEqual(encryptWithSodium(Buffer.alloc(0), key, nonce));
    expect(await status('aead_decrypt', null, empty, 40, key, null, 0)).toBe(c.OK);
    expect(await status('aead_decrypt', null, empty, 39, key, null, 0)).toBe(c.DECRYPTION_FAILED);
  });

  test('aead rejects a forgery and blank keys and nonces, and clears its output', async () => {
    const ciphertext = encryptWithSodium(message, key, nonce);
    const expectDecryptionStatus = (expected, bytes, usedKey, aad = [null, 0]) =>
      expectRejection(expected, 200, 'aead_decrypt', ...sized(bytes), usedKey, ...aad);
    for (const index of [0, 23, 24, 239]) {
      await expectDecryptionStatus(
        c.DECRYPTION_FAILED,
        ciphertext.with(index, ~ciphertext[index]),
        key,
      );
    }
    await expectDecryptionStatus(c.DECRYPTION_FAILED, ciphertext, key, [key, 1]);
    for (const blank of c.BLANKS) {
      await expectDecryptionStatus(c.INVALID_KEY, ciphertext, blank);
      for (const [usedKey, random] of [
        [blank, nonce],
        [key, blank.subarray(0, 24)],
      ]) {
        await expectRejection(
          c.INVALID_KEY,
          240,
          'aead_encrypt',
          message,
          200,
          usedKey,
          null,
          0,
          random,
        );
      }
    }
  });
}
