/** A model of age's file format over node:crypto, which writes malformed files with valid MACs. */
import { createHmac, hkdfSync, scryptSync } from 'node:crypto';
import { x25519 } from '@noble/curves/ed25519.js';
import { bech32 } from '@scure/base';
import { expect } from 'vitest';
import { seeded } from './apis.ts';
import { aead } from './protocols.ts';

export const CHUNK_BYTES = 65_536;
export const FILE_KEY = seeded('file key', 16);
export const NONCE = seeded('nonce', 16);
export const SECRET = seeded('identity');
export const PASSPHRASE = 'correct horse née 🔑';

export const encodeBech32 = (prefix, bytes) => bech32.encode(prefix, bech32.toWords(bytes), false);
export const IDENTITY = encodeBech32('age-secret-key-', SECRET).toUpperCase();
export const RECIPIENT = encodeBech32('age', x25519.getPublicKey(SECRET));

export const encodeField = (bytes) => Buffer.from(bytes).toBase64({ omitPadding: true });
const deriveKey = (key, salt, info) => Buffer.from(hkdfSync('sha256', key, salt, info, 32));
const encryptOnce = (key, plaintext) => aead(key, Buffer.alloc(12), Buffer.alloc(0), plaintext);

/** Returns the lines of a stanza. */
export const formatStanza = (argumentLine, body) =>
  `-> ${argumentLine}\n${`${encodeField(body)}`.replace(/.{64}/g, '$&\n')}\n`;

export function createX25519Stanza({ fileKey = FILE_KEY, secret = SECRET, share, shared } = {}) {
  const recipient = x25519.getPublicKey(secret);
  share ??= x25519.getPublicKey(seeded('ephemeral'));
  shared ??= x25519.getSharedSecret(secret, share);
  const key = deriveKey(shared, Buffer.concat([share, recipient]), 'age-encryption.org/v1/X25519');
  return formatStanza(`X25519 ${encodeField(share)}`, encryptOnce(key, fileKey));
}

export function createScryptStanza({ fileKey = FILE_KEY, salt = NONCE, workFactor = 4 } = {}) {
  const labeledSalt = Buffer.concat([Buffer.from('age-encryption.org/v1/scrypt'), salt]);
  const key = scryptSync(PASSPHRASE, labeledSalt, 32, { N: 2 ** workFactor });
  return formatStanza(`scrypt ${encodeField(salt)} ${workFactor}`, encryptOnce(key, fileKey));
}

export function createHeader(stanzas, { fileKey = FILE_KEY, version = 'v1' } = {}) {
  const text = `age-encryption.org/${version}\n${stanzas}---`;
  const mac = createHmac('sha256', deriveKey(fileKey, '', 'header')).update(text, 'latin1');
  return `${text} ${encodeField(mac.digest())}\n`;
}

export function encryptChunk(plaintext, index, isLast, fileKey = FILE_KEY) {
  const nonce = Buffer.alloc(12);
  nonce.writeUIntBE(index, 5, 6);
  nonce[11] = +isLast;
  return aead(deriveKey(fileKey, NONCE, 'payload'), nonce, Buffer.alloc(0), plaintext);
}

export const PLAINTEXT = Buffer.from('hello');

export const createFile = (header, chunks = [encryptChunk(PLAINTEXT, 0, true)]) =>
  Buffer.concat([Buffer.from(header, 'latin1'), NONCE, ...chunks]);

export const formatArmor = (file) =>
  `-----BEGIN AGE ENCRYPTED FILE-----\n${file.toBase64().replace(/.{1,64}/g, '$&\n')}-----END AGE ENCRYPTED FILE-----\n`;

/** Faster than `toEqual` on long arrays. */
export const expectSameBytes = (actual, expected) =>
  expect([actual.length, Buffer.compare(actual, expected)]).toEqual([expected.length, 0]);

export const expectErrorCode = (promise, code, message = '') =>
  expect(promise).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
