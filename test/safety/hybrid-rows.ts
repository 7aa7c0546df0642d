/** The functions of `curve9767/hybrid`, for protocols.ts, and their secrets, for wiping.test.ts. */
import { hash } from 'node:crypto';
import { ml_kem768 } from '@noble/post-quantum/ml-kem.js';
import { seeded } from '../support/apis.ts';
import { xof } from '../support/model.ts';

export function createHybridRows({ mlkem768Curve9767: kem, hpke }) {
  const createKey = () => kem.keygen(seeded('hybrid')).secretKey;
  const createPublicKey = () => kem.getPublicKey(createKey());
  const createCiphertext = () => kem.encapsulate(createPublicKey()).ciphertext;
  const box = hpke(kem);
  const argumentsByName = {
    keygen: () => [seeded('hybrid')],
    keygenMany: () => [[seeded(1), seeded(2)]],
    importKey: () => [createKey().export()],
    getPublicKey: () => [createKey()],
    isValidPublicKey: () => [createPublicKey()],
    importPublicKey: () => [createPublicKey()],
    exportPublicKey: () => [createPublicKey(), { format: 'text' }],
    prepare: () => [createPublicKey()],
    encapsulate: () => [createPublicKey()],
    encapsulateAsync: () => [createPublicKey()],
    encapsulateMany: () => [[createPublicKey(), kem.prepare(createPublicKey())]],
    decapsulate: () => [createKey(), createCiphertext()],
    decapsulateAsync: () => [createKey(), createCiphertext()],
    decapsulateMany: () => [
      [createKey(), createKey()],
      [createCiphertext(), createCiphertext()],
    ],
  };
  return {
    ...Object.fromEntries(
      Object.keys(kem).map((name) => [`hybrid.${name}`, () => [kem, ...argumentsByName[name]()]]),
    ),
    'hpke.sealAsync to a hybrid key': () => [box, seeded('text'), createPublicKey()],
    'hpke.openAsync with a hybrid key': () => [
      box,
      box.seal(seeded('text'), createPublicKey()),
      createKey(),
    ],
  };
}

/** The secrets of an encapsulation in which `input` is the key's seed, the message and the ephemeral seed. */
export function listHybridSecrets(ecdh, input) {
  const expanded = Buffer.from(xof(96, input));
  const mlkemKeys = ml_kem768.keygen(expanded.subarray(0, 64));
  const { sharedSecret } = ml_kem768.encapsulate(mlkemKeys.publicKey, input);
  const [recipient, ephemeral] = [expanded.subarray(64), input].map((seed) => ecdh.keygen(seed));
  const exchange = ecdh.getSharedSecret(recipient.secretKey, ephemeral.publicKey);
  const transcript = [sharedSecret, exchange, ephemeral.publicKey, recipient.publicKey];
  const computeHash = (name, ...parts) => hash(name, Buffer.concat(parts), 'buffer');
  const keyHash = computeHash('sha3-256', mlkemKeys.publicKey);
  return [
    ['seed of ML-KEM', expanded.subarray(0, 32)],
    ['rejection seed', expanded.subarray(32, 64)],
    ['seed of the curve', expanded.subarray(64)],
    ['noise seed', computeHash('sha3-512', expanded.subarray(0, 32), Buffer.of(3)).subarray(32)],
    ['secret vector', mlkemKeys.secretKey.subarray(0, 32)],
    ['randomness of ML-KEM', computeHash('sha3-512', input, keyHash).subarray(32)],
    ['secret of ML-KEM', sharedSecret],
    ['hybrid exchange', exchange],
    ['hybrid secret', computeHash('sha3-256', ...transcript, Buffer.from('MLKEM768-Curve9767'))],
  ];
}
