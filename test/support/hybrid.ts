import { createHash, hash } from 'node:crypto';
import { ml_kem768 } from '@noble/post-quantum/ml-kem.js';
import { seeded } from './apis.ts';
import { copies } from './protocols.ts';

const createSuite = (backend, api, kem, curve, kind, kemId, label) => [
  `${kind} on ${backend}`,
  { api, kem, curve, kind, kemId, label: Buffer.from(label) },
];

/** [title, suite] for describe.each. */
export const hybridSuites = copies.flatMap(([backend, api]) => [
  createSuite(backend, api, api.mlkem768X25519, api.x25519, 'mlkem768x25519', 0x647a, '\\.//^\\'),
  createSuite(
    backend,
    api,
    api.mlkem768Curve9767,
    api.ecdh,
    'mlkem768curve9767',
    0x9768,
    'MLKEM768-Curve9767',
  ),
]);

export const computeShake256 = (outputLength, ...parts) =>
  createHash('shake256', { outputLength }).update(Buffer.concat(parts)).digest();

/** The hybrid KEM over noble's ML-KEM and a curve's own API. */
export function createHybridModel({ curve, label }, seed) {
  const expanded = computeShake256(96, seed);
  const mlkemKeys = ml_kem768.keygen(expanded.subarray(0, 64));
  const curveKeys = curve.keygen(expanded.subarray(64));
  const combine = (mlkemSecret, exchange, ephemeralKey) =>
    hash(
      'sha3-256',
      Buffer.concat([mlkemSecret, exchange, ephemeralKey, curveKeys.publicKey, label]),
      'buffer',
    );
  const decapsulateWith = (mlkemSecret, ciphertext) => {
    const ephemeralKey = ciphertext.subarray(1088);
    const exchange = curve.getSharedSecret(curveKeys.secretKey, ephemeralKey);
    return combine(mlkemSecret, exchange, ephemeralKey);
  };
  return {
    expanded,
    mlkemKeys,
    publicKey: Buffer.concat([mlkemKeys.publicKey, curveKeys.publicKey]),
    decapsulateWith,
    encapsulate(random) {
      const result = ml_kem768.encapsulate(mlkemKeys.publicKey, random.subarray(0, 32));
      const ephemeralKey = curve.keygen(random.subarray(32)).publicKey;
      const ciphertext = Buffer.concat([result.cipherText, ephemeralKey]);
      return { ciphertext, sharedSecret: decapsulateWith(result.sharedSecret, ciphertext) };
    },
    decapsulate: (ciphertext) =>
      decapsulateWith(
        ml_kem768.decapsulate(ciphertext.subarray(0, 1088), mlkemKeys.secretKey),
        ciphertext,
      ),
  };
}

/** For each matrix entry of a seed, the index of the candidate that completes it. */
function findLastCandidates(seed) {
  const pkeSeed = Buffer.of(...computeShake256(32, seed), 3);
  const matrixSeed = hash('sha3-512', pkeSeed, 'buffer').subarray(0, 32);
  return Array.from({ length: 9 }, (_, entry) => {
    const stream = createHash('shake128', { outputLength: 5 * 168 })
      .update(Buffer.of(...matrixSeed, entry / 3, entry % 3))
      .digest();
    let index = -1;
    for (let acceptedCount = 0; acceptedCount < 256;) {
      index++;
      if (((stream.readUInt16LE((3 * index) >> 1) >> (4 * (index % 2))) & 0xfff) < 3329) {
        acceptedCount++;
      }
    }
    return index;
  });
}

/**
 * Searches for seeds at the edge of three SHAKE128 blocks, which hold 336 candidates: a fourth block
 * in each of the nine entries and in two at once, and a last candidate on each side of the edge.
 */
export function findLongSamplingSeeds() {
  const conditions = [
    ...Array.from({ length: 9 }, (_, entry) => (indices) => indices[entry] >= 336),
    ...[334, 335, 336, 337].map((index) => (indices) => indices.includes(index)),
    (indices) => indices.filter((index) => index >= 336).length > 1,
  ];
  const seeds = [];
  for (let i = 0; conditions.length; i++) {
    const seed = seeded(`sampling ${i}`);
    const indices = findLastCandidates(seed);
    const satisfied = conditions.findIndex((condition) => condition(indices));
    if (satisfied < 0) continue;
    conditions.splice(satisfied, 1);
    seeds.push(seed);
  }
  return seeds;
}
