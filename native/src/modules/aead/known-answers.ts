/** The self-test of XChaCha20-Poly1305, computed with node:crypto. */
import { createCipheriv } from 'node:crypto';
import type { KnownAnswer } from '../../../gen/manifest.ts';
import {
  CIPHER_KEY,
  encryptText,
  getShakeAnswer,
  LONG_TEXT,
  SHORT_TEXT,
} from '../../symmetric/known-answers.ts';

const NONCE = LONG_TEXT.subarray(-24);
const AAD = SHORT_TEXT.subarray(0, 5);

/** HChaCha20 is the first and last 16 bytes of a ChaCha20 block, without the final addition. */
function deriveSubkey(): Buffer {
  const prefix = NONCE.subarray(0, 16);
  const block = createCipheriv('chacha20', CIPHER_KEY, prefix).update(Buffer.alloc(64));
  const subkey = Buffer.concat([block.subarray(0, 16), block.subarray(48)]);
  const addends = Buffer.concat([Buffer.from('expand 32-byte k'), prefix]);
  for (let offset = 0; offset < subkey.length; offset += 4) {
    subkey.writeInt32LE((subkey.readInt32LE(offset) - addends.readInt32LE(offset)) | 0, offset);
  }
  return subkey;
}

function encryptMessage(plaintext: Buffer): Buffer {
  const shortNonce = Buffer.concat([Buffer.alloc(4), NONCE.subarray(16)]);
  return Buffer.concat([NONCE, encryptText(shortNonce, AAD, plaintext, deriveSubkey())]);
}

export const getKnownAnswers = (): KnownAnswer[] => [
  {
    operation: 'encrypt',
    items: [
      { inputs: [CIPHER_KEY, NONCE], data: [AAD, LONG_TEXT], output: encryptMessage(LONG_TEXT) },
    ],
  },
  {
    operation: 'decrypt',
    items: [{ inputs: [CIPHER_KEY], data: [AAD, encryptMessage(SHORT_TEXT)], output: SHORT_TEXT }],
  },
  getShakeAnswer(),
];
