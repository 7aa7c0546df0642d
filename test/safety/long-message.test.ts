import { createHash } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { bindingApis, seeded } from '../support/apis.ts';
import { plantedApi } from './planted.ts';

// Pages that are never written take no memory. The marks tell each part of a piece from the others.
const vast = new Uint8Array(2 ** 31 + 5);
for (let at = 0, mark = 1; at < vast.length; at += 2 ** 27 - 1) vast[at] = mark++;
const pieces = [seeded('head', 7), vast, vast.subarray(3), seeded('tail', 1000)];

let digest = new Uint8Array();
beforeAll(() => {
  const hash = createHash('sha3-256');
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += 2 ** 28)
      hash.update(piece.subarray(at, at + 2 ** 28));
  }
  digest = hash.digest();
});

function signsRightly({ schnorr }) {
  const { secretKey, publicKey } = schnorr.keygen(seeded('key'));
  const signer = schnorr.createSign();
  for (const piece of pieces) signer.update(piece);
  return schnorr.verifyDigest(signer.sign(secretKey), digest, publicKey, { hash: 'sha3-256' });
}

test.each(bindingApis)('%s signs a message of over 4 GiB as OpenSSL hashes it', (_, api) => {
  expect(pieces.reduce((sum, piece) => sum + piece.length, 0)).toBeGreaterThan(2 ** 32);
  expect(signsRightly(api)).toBe(true);
});

test('a planted length of 32 bits is caught', async () => {
  const api = await plantedApi([
    'schemes/hash-state.ts',
    "readBytes(bytes, 'bytes'));",
    "readBytes(bytes, 'bytes')) | 0;",
  ]);
  expect(signsRightly(api)).toBe(false);
});
