/** The native peers of the Montgomery and NIST curves, with imported keys and reused buffers. */
import { createECDH, diffieHellman, generateKeyPairSync } from 'node:crypto';
import sodium from 'sodium-native';
import { over, random } from '../inputs.ts';
import type { Contender, Jobs } from '../measure.ts';

const NIST_NAMES = {
  p192: 'prime192v1',
  p224: 'secp224r1',
  p256: 'prime256v1',
  p384: 'secp384r1',
  p521: 'secp521r1',
};

function nodeCrypto(): Contender {
  const generators = {
    x25519: () => generateKeyPairSync('x25519'),
    x448: () => generateKeyPairSync('x448'),
  };
  const jobs: Record<string, Jobs[string]> = {};
  for (const [name, generate] of Object.entries(generators)) {
    jobs[`${name} getSharedSecret`] = over(generate, (keys) => diffieHellman(keys));
    jobs[`${name} keygen`] = () => ({ run: generate });
  }
  for (const [name, namedCurve] of Object.entries(NIST_NAMES)) {
    // Faster than `ECDH.computeSecret`, which checks its own key pair at every call.
    jobs[`${name} getSharedSecret`] = () => {
      const keys = generateKeyPairSync('ec', { namedCurve });
      return { run: () => diffieHellman(keys) };
    };
    jobs[`${name} keygen`] = () => {
      const [keys, secret] = [createECDH(namedCurve), createECDH(namedCurve)];
      secret.generateKeys();
      const bytes = secret.getPrivateKey();
      // Faster than `generateKeys`.
      return {
        run() {
          keys.setPrivateKey(bytes);
          return keys.getPublicKey();
        },
      };
    };
  }
  return { name: 'node:crypto', jobs };
}

function sodiumNative(): Contender {
  const [own, out] = [random(32), new Uint8Array(32)];
  return {
    name: 'sodium-native',
    jobs: {
      'x25519 getSharedSecret': over(
        () => random(32),
        (peer) => sodium.crypto_scalarmult(out, own, peer),
      ),
      'x25519 keygen': () => ({ run: () => sodium.crypto_scalarmult_base(out, own) }),
    },
  };
}

export const nativeCurvePeers = (): Contender[] => [nodeCrypto(), sodiumNative()];
