/** age's identities and recipients as key formats. */
import { identityToRecipient } from 'age-encryption';
import { ecdh } from 'curve9767';
import { x448, x25519 } from 'curve9767/montgomery';
import { expect, test } from 'vitest';
import { encodeBech32, IDENTITY, RECIPIENT, SECRET } from '../../support/age.ts';
import { expectCode, list, seeded } from '../../support/apis.ts';

test('exports equal those of other implementations', async () => {
  for (const secret of list(20, seeded)) {
    const { secretKey, publicKey } = x25519.keygen(secret);
    const identity = secretKey.export({ format: 'age' });
    expect(identity).toBe(encodeBech32('age-secret-key-', secret).toUpperCase());
    const recipient = await identityToRecipient(identity);
    expect(x25519.exportPublicKey(publicKey, { format: 'age' })).toBe(recipient);
    expect(x25519.importPublicKey(recipient)).toEqual(publicKey);
  }
});

test.each([
  ['no other text', (key) => key],
  ['lower case', (key) => key.toLowerCase()],
  ['upper case', (key) => key.toUpperCase()],
  ["age-keygen's comments", (key) => `# created: 2026-01-01\n# public key: ${RECIPIENT}\n${key}\n`],
  [
    'a byte-order mark, CRLF and blank lines',
    (key) => `\ufeff\r\n# née\r\n\r\n  ${key} # mine\r\n#\r\n`,
  ],
])('a key file may have %s', (_, formatFile) => {
  for (const convert of [String, Buffer.from, (text) => new TextEncoder().encode(text).buffer]) {
    expect(x25519.importKey(convert(formatFile(IDENTITY))).secretKey.toBytes()).toEqual(SECRET);
    expect(x25519.importPublicKey(convert(formatFile(RECIPIENT)))).toEqual(
      x25519.keygen(SECRET).publicKey,
    );
  }
});

test.each([
  ['importKey', `${IDENTITY}\n${IDENTITY}`, 'several keys'],
  ['importPublicKey', `${RECIPIENT} alice`, 'other text after its key'],
  ['importKey', IDENTITY.slice(0, -1), 'checksum'],
  ['importKey', IDENTITY.replace('AGE', 'age'), 'checksum'],
  ['importKey', encodeBech32('age-secret-key-', seeded(1, 33)), 'checksum'],
  ['importKey', encodeBech32('age-secret-key-pq-', SECRET), 'another type'],
  ['importKey', encodeBech32('age-plugin-yubikey-', SECRET), 'another type'],
  ['importKey', RECIPIENT, 'another type'],
  ['importKey', Buffer.from(IDENTITY, 'utf16le'), 'UTF-16'],
  ['importPublicKey', IDENTITY, 'another type'],
  ['importPublicKey', encodeBech32('age1tag', seeded(1, 33)), 'another type'],
  ['importPublicKey', encodeBech32('age', seeded(1, 31)), 'checksum'],
])('%s rejects case %#', (name, value, message) => {
  expectCode(() => x25519[name](value), 'ERR_INVALID_KEY', message);
});

test('a raw key that starts like a recipient or a comment is still a raw key', () => {
  const base64 = `age1${Buffer.from(seeded(1, 29)).toBase64()}`;
  expect(x25519.importPublicKey(base64)).toEqual(Uint8Array.fromBase64(base64));
  for (const start of ['age1', '#\nage1']) {
    const bytes = new Uint8Array(Buffer.concat([Buffer.from(start), seeded(1)], 32));
    expect(x25519.importPublicKey(bytes)).toEqual(bytes);
  }
});

test('other schemes have no age format, and an identity is not a seed', () => {
  for (const scheme of [ecdh, x448]) {
    const { secretKey, publicKey } = scheme.keygen();
    expectCode(() => secretKey.export({ format: 'age' }), 'ERR_INVALID_ARGUMENT');
    expectCode(() => scheme.exportPublicKey(publicKey, { format: 'age' }), 'ERR_INVALID_ARGUMENT');
    expectCode(() => scheme.importKey(IDENTITY), 'ERR_INVALID_KEY');
  }
  expectCode(() => ecdh.keygen(Buffer.from(IDENTITY)), 'ERR_INVALID_KEY', 'exported key');
});
