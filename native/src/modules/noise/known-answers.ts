/** The self-test of Noise, computed with node:crypto. */
import { hkdfSync } from 'node:crypto';
import type { KnownAnswer } from '../../../gen/manifest.ts';
import {
  CIPHER_KEY,
  computeSha256,
  encryptText,
  LONG_TEXT,
  SHORT_TEXT,
} from '../../symmetric/known-answers.ts';

const COUNT = Buffer.alloc(8);

/** The state of a responder after its prologue and PSK, up to the end of its handshake hash. */
function getStartAnswer(): KnownAnswer {
  const [name, psk] = [Buffer.from('Noise_NNpsk0_9767_ChaChaPoly_SHA256'), CIPHER_KEY];
  const nameHash = computeSha256(name);
  const derived = Buffer.from(hkdfSync('sha256', psk, nameHash, '', 96));
  const hash = computeSha256(computeSha256(nameHash, SHORT_TEXT), derived.subarray(32, 64));
  const output = Buffer.concat([derived.subarray(0, 32), COUNT, derived.subarray(64), COUNT, hash]);
  const absent = Buffer.alloc(32);
  return {
    operation: 'start',
    items: [{ inputs: [absent, absent, psk], data: [name, SHORT_TEXT], output }],
  };
}

export function getKnownAnswers(): KnownAnswer[] {
  const inputs = [Buffer.concat([CIPHER_KEY, COUNT])];
  const encrypt = (text: Buffer): Buffer => encryptText(Buffer.alloc(12), Buffer.alloc(0), text);
  return [
    getStartAnswer(),
    { operation: 'encrypt', items: [{ inputs, data: [LONG_TEXT], output: encrypt(LONG_TEXT) }] },
    { operation: 'decrypt', items: [{ inputs, data: [encrypt(SHORT_TEXT)], output: SHORT_TEXT }] },
  ];
}
