/** The self-test of ML-KEM: outputs of @noble/post-quantum, with hashes from node:crypto. */
import { createHash, hash } from 'node:crypto';
import type { KnownAnswer } from '../../../gen/manifest.ts';
import { computeShake256, fromHex, readVectors } from '../../../gen/self-test.ts';

type Vector = Record<'seed' | 'message' | 'secretKey' | 'ciphertext' | 'sharedSecret', string>;

const MODULUS = 3329;
const LABEL_LENGTH = 6;

/** Returns the 12-bit fields of `bytes`. */
const decodeFields = (bytes: Buffer): number[] =>
  Array.from(
    { length: (bytes.length * 2) / 3 },
    (_, i) => (bytes.readUInt16LE((3 * i) >> 1) >> (4 * (i % 2))) & 0xfff,
  );

/** The table of an encapsulation key, as docs/formats.md defines it. */
export function computeKeyTable(publicKey: Buffer): Buffer {
  const [vector, matrixSeed] = [publicKey.subarray(0, -32), publicKey.subarray(-32)];
  const matrix = Array.from({ length: 9 }, (_, i) => {
    const stream = createHash('shake128', { outputLength: 5 * 168 }).update(matrixSeed);
    const candidates = decodeFields(stream.update(Buffer.of(i / 3, i % 3)).digest());
    return candidates.filter((candidate) => candidate < MODULUS).slice(0, 256);
  });
  const coefficients = Uint16Array.from([...matrix.flat(), ...decodeFields(vector)]);
  return Buffer.concat([Buffer.from(coefficients.buffer), hash('sha3-256', publicKey, 'buffer')]);
}

export function getKnownAnswers(): KnownAnswer[] {
  const vector = readVectors<Vector>('mlkem');
  const [seed, expandedKey] = [fromHex(vector.seed), fromHex(vector.secretKey)];
  const [message, ciphertext] = [fromHex(vector.message), fromHex(vector.ciphertext)];
  const expandedSeed = computeShake256(96, seed);
  const pkeSeeds = hash('sha3-512', Buffer.of(...expandedSeed.subarray(0, 32), 3), 'buffer');
  const seeds = Buffer.concat([
    ...[expandedSeed.subarray(64), expandedSeed.subarray(32, 64)],
    ...[pkeSeeds.subarray(32), pkeSeeds.subarray(0, 32)],
  ]);
  const publicKey = expandedKey.subarray(1152, -64);
  const secretKey = Buffer.concat([expandedKey.subarray(0, 1152), expandedKey.subarray(-32)]);
  const transcript = computeShake256(128, 'transcript');
  const combined = [fromHex(vector.sharedSecret), transcript.subarray(0, 96 + LABEL_LENGTH)];
  const shared = hash('sha3-256', Buffer.concat(combined), 'buffer');
  const key = Buffer.concat([publicKey, Buffer.alloc(32), secretKey]);
  return [
    { operation: 'expandSeed', items: [{ inputs: [seed], output: seeds }] },
    { operation: 'keygen', items: [{ inputs: [seeds], output: key }] },
    {
      operation: 'encapsulate',
      option: LABEL_LENGTH,
      items: [
        { inputs: [transcript, message, publicKey], output: Buffer.concat([ciphertext, shared]) },
      ],
    },
    {
      operation: 'decapsulate',
      option: LABEL_LENGTH,
      items: [
        {
          inputs: [transcript, secretKey, ciphertext],
          data: [computeKeyTable(publicKey)],
          output: shared,
        },
      ],
    },
  ];
}
