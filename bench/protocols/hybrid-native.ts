/** The native X-Wing baselines, with reused buffers where they take one. */
import { decapsulate, encapsulate, generateKeyPairSync, hash } from 'node:crypto';
import sodium from 'sodium-native';
import { over } from '../inputs.ts';
import type { Contender } from '../measure.ts';
import { composeXWing, DECAPSULATE, ENCAPSULATE, type XWingParts } from './hybrid.ts';

const allocate = (length: number): Buffer => Buffer.alloc(length);

function createSodiumXWing(): Contender {
  const [publicKey, secretKey, secret] = [allocate(1216), allocate(32), allocate(32)];
  const reusedCiphertext = allocate(1120);
  sodium.crypto_kem_xwing_keypair(publicKey, secretKey);
  function encapsulateTo(ciphertext: Buffer): Buffer {
    sodium.crypto_kem_xwing_enc(ciphertext, secret, publicKey);
    return ciphertext;
  }
  return {
    name: 'sodium-native',
    jobs: {
      [ENCAPSULATE]: () => ({ run: () => encapsulateTo(reusedCiphertext) }),
      [DECAPSULATE]: over(
        () => encapsulateTo(allocate(1120)),
        (ciphertext) => sodium.crypto_kem_xwing_dec(secret, ciphertext, secretKey),
      ),
    },
  };
}

function createCurveParts(): Omit<XWingParts, 'encapsulateMlkem' | 'decapsulateMlkem'> {
  const [random, publicKey, shared] = [allocate(32), allocate(32), allocate(32)];
  return {
    generateRandom() {
      sodium.randombytes_buf(random);
      return random;
    },
    getCurveKey(secret) {
      sodium.crypto_scalarmult_base(publicKey, secret);
      return publicKey;
    },
    exchange(secret, peer) {
      sodium.crypto_scalarmult(shared, secret, peer);
      return shared;
    },
    hash: (message) => hash('sha3-256', message, 'buffer'),
  };
}

function composeWithNodeMlkem(): Contender {
  const { publicKey, privateKey } = generateKeyPairSync('ml-kem-768');
  return composeXWing('node:crypto, sodium-native', {
    ...createCurveParts(),
    encapsulateMlkem() {
      const { ciphertext, sharedKey } = encapsulate(publicKey);
      return [ciphertext, sharedKey];
    },
    decapsulateMlkem: (ciphertext) => decapsulate(privateKey, ciphertext),
  });
}

function composeWithSodiumMlkem(): Contender {
  const [publicKey, secretKey] = [allocate(1184), allocate(2400)];
  const [ciphertext, secret] = [allocate(1088), allocate(32)];
  sodium.crypto_kem_mlkem768_keypair(publicKey, secretKey);
  return composeXWing('sodium-native parts', {
    ...createCurveParts(),
    encapsulateMlkem() {
      sodium.crypto_kem_mlkem768_enc(ciphertext, secret, publicKey);
      return [ciphertext, secret];
    },
    decapsulateMlkem(received) {
      sodium.crypto_kem_mlkem768_dec(secret, received, secretKey);
      return secret;
    },
  });
}

export const createNativeHybridBaselines = (): Contender[] => [
  createSodiumXWing(),
  composeWithNodeMlkem(),
  composeWithSodiumMlkem(),
];
