import { createHmac, hkdfSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { expectCode, hex, list, seeded, text } from '../../support/apis.ts';
import { copies } from '../../support/protocols.ts';

const source = seeded('hmac', 100_000);
const slice = (start, length) => source.subarray(start, start + length);
/** Around a block, the inline limit and WebAssembly's window. */
const LENGTHS = [0, 1, 31, 32, 55, 56, 63, 64, 65, 119, 120, 128, 1024, 1025, 32768, 32769, 70_000];

describe.each(copies)('on %s', (_, { hmac, hkdf, equalBytes }) => {
  test('hmac equals OpenSSL for each pair of lengths', () => {
    for (const keyLength of LENGTHS) {
      for (const messageLength of LENGTHS) {
        const [key, message] = [slice(1, keyLength), slice(7, messageLength)];
        expect(hex(hmac(key, message)), `${keyLength}, ${messageLength}`).toBe(
          createHmac('sha256', key).update(message).digest('hex'),
        );
      }
    }
  });

  test('hkdf equals OpenSSL for each length of each input', () => {
    const defaults = { inputKey: slice(1, 32), salt: slice(2, 16), info: slice(3, 9), length: 70 };
    const changes = [
      ...LENGTHS.flatMap((length) => [{ inputKey: slice(4, length) }, { salt: slice(5, length) }]),
      ...LENGTHS.filter((length) => length <= 1024).map((length) => ({ info: slice(6, length) })),
      ...[...list(66, (i) => i + 1), 8159, 8160].map((length) => ({ length })),
    ];
    for (const change of changes) {
      const { inputKey, salt, info, length } = { ...defaults, ...change };
      expect(hex(hkdf(inputKey, { salt, info, length }))).toBe(
        hex(new Uint8Array(hkdfSync('sha256', inputKey, salt, info, length))),
      );
    }
  });

  test("hkdf follows the RFC's definition for an info longer than OpenSSL accepts", () => {
    const [inputKey, salt, info] = [slice(1, 32), slice(2, 16), slice(3, 40_000)];
    const key = createHmac('sha256', salt).update(inputKey).digest();
    const computeBlock = (previous, counter) =>
      createHmac('sha256', key).update(previous).update(info).update(Buffer.of(counter)).digest();
    const first = computeBlock('', 1);
    expect(hex(hkdf(inputKey, { salt, info, length: 64 }))).toBe(
      hex(first) + hex(computeBlock(first, 2)),
    );
  });

  test('hkdf defaults to 32 bytes with no salt or info, and encodes text as UTF-8', () => {
    const inputKey = slice(0, 32);
    expect(hex(hkdf(inputKey))).toBe(hex(new Uint8Array(hkdfSync('sha256', inputKey, '', '', 32))));
    expect(hkdf(inputKey, { salt: 'sél', info: '鍵' })).toEqual(
      hkdf(inputKey, { salt: text('sél'), info: text('鍵') }),
    );
  });

  test('invalid arguments are rejected by name', () => {
    const key = slice(0, 32);
    expectCode(() => hmac('key', key), 'ERR_INVALID_ARGUMENT', 'key must be a Uint8Array');
    expectCode(() => hmac(key), 'ERR_INVALID_ARGUMENT', 'message must be a Uint8Array');
    expectCode(() => hmac(key, key, key), 'ERR_INVALID_ARGUMENT', 'at most 2 arguments');
    expectCode(() => hkdf('password'), 'ERR_INVALID_ARGUMENT', 'inputKey must be');
    expectCode(() => hkdf(key, key), 'ERR_INVALID_ARGUMENT', 'options must be an object');
    expectCode(() => hkdf(key, { size: 16 }), 'ERR_INVALID_ARGUMENT', 'salt, info, length');
    expectCode(() => hkdf(key, { salt: 1 }), 'ERR_INVALID_ARGUMENT', 'options.salt');
    for (const length of [0, -1, 1.5, 8161, '32', null]) {
      expectCode(() => hkdf(key, { length }), 'ERR_INVALID_ARGUMENT', 'from 1 to 8160');
    }
    expectCode(() => equalBytes(hex(key), key), 'ERR_INVALID_ARGUMENT', 'a must be');
  });

  test('equalBytes detects any changed byte, and a different length', () => {
    const mac = slice(0, 32);
    expect(equalBytes(mac, Buffer.from(mac))).toBe(true);
    for (let i = 0; i < mac.length; i++) expect(equalBytes(mac, mac.with(i, ~mac[i]))).toBe(false);
    const zeros = new Uint8Array(32);
    for (const prefix of [zeros.subarray(1), zeros.subarray(32)]) {
      expect([equalBytes(zeros, prefix), equalBytes(prefix, zeros)]).toEqual([false, false]);
    }
  });
});
