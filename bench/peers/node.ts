/** The native peers, with imported keys and reused buffers. */
import * as crypto from 'node:crypto';
import sodium from 'sodium-native';
import { forSizes, longMessageJobs, over, random } from '../inputs.ts';
import type { Contender } from '../measure.ts';

const seed = (): Buffer => Buffer.from(random(32));

export function nodeCrypto(): Contender {
  const { privateKey } = crypto.generateKeyPairSync('x25519');
  const { privateKey: signer, publicKey } = crypto.generateKeyPairSync('ed25519');
  const signed = (keys = crypto.generateKeyPairSync('ed25519'), message = seed()) => ({
    message,
    signature: crypto.sign(null, message, keys.privateKey),
    publicKey: keys.publicKey,
  });
  const sha3 = (message: Uint8Array): Buffer =>
    crypto.createHash('sha3-256').update(message).digest();
  const keygen = () => ({ run: () => crypto.generateKeyPairSync('ed25519') });
  return {
    name: 'node:crypto',
    jobs: {
      getSharedSecret: over(
        () => ({ privateKey, publicKey: crypto.generateKeyPairSync('x25519').publicKey }),
        (keys) => crypto.diffieHellman(keys),
      ),
      keygen,
      'keygen, random seed': keygen,
      sign: over(seed, (message) => crypto.sign(null, message, signer)),
      verify: over(signed, (s) => crypto.verify(null, s.message, s.publicKey, s.signature)),
      ...forSizes('sign', (message) => crypto.sign(null, message, signer), ['1 KiB']),
      // Signing a long message is hashing it, so the measure is the same hash.
      ...forSizes('sign', sha3, ['1 MiB', '256 MiB']),
      ...longMessageJobs(
        (message) => crypto.sign(null, message, signer),
        (signature, message) => crypto.verify(null, message, publicKey, signature),
      ),
      sha3_256: over(seed, sha3),
      shake256: over(seed, (bytes) =>
        crypto.createHash('shake256', { outputLength: 64 }).update(bytes).digest(),
      ),
    },
  };
}

export function sodiumNative(): Contender {
  const [own, shared, signature] = [seed(), Buffer.alloc(32), Buffer.alloc(64)];
  const [publicOut, secretOut] = [Buffer.alloc(32), Buffer.alloc(64)];
  const signed = () => {
    const s = {
      message: seed(),
      signature: Buffer.alloc(64),
      publicKey: Buffer.alloc(32),
      secretKey: Buffer.alloc(64),
    };
    sodium.crypto_sign_keypair(s.publicKey, s.secretKey);
    sodium.crypto_sign_detached(s.signature, s.message, s.secretKey);
    return s;
  };
  const { secretKey, publicKey } = signed();
  const sign = (message: Uint8Array): Uint8Array => {
    sodium.crypto_sign_detached(signature, message, secretKey);
    return signature;
  };
  return {
    name: 'sodium-native',
    jobs: {
      getSharedSecret: over(seed, (peer) => sodium.crypto_scalarmult(shared, own, peer)),
      keygen: over(seed, (bytes) => sodium.crypto_sign_seed_keypair(publicOut, secretOut, bytes)),
      'keygen, random seed': () => ({
        run: () => sodium.crypto_sign_keypair(publicOut, secretOut),
      }),
      sign: over(seed, sign),
      verify: over(signed, (s) =>
        sodium.crypto_sign_verify_detached(s.signature, s.message, s.publicKey),
      ),
      ...forSizes('sign', sign, ['1 KiB']),
      ...longMessageJobs(sign, (made, message) =>
        sodium.crypto_sign_verify_detached(made, message, publicKey),
      ),
    },
  };
}
