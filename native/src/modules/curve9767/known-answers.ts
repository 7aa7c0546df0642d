/** The self-test of Curve9767, from the outputs of Pornin's reference implementation. */
import type { KnownAnswer } from '../../../gen/manifest.ts';
import { computeShake256, fromHex, readVectors } from '../../../gen/self-test.ts';

const ORDER = 0x0e204b002e7bdf539f8b2e0ed634742d33527e75417be49bfb31f1a665275e71n;

type Vectors = Record<
  'sign' | 'ecdh',
  Record<'seed' | 'publicKey' | 'digest' | 'signature' | 'peer' | 'secret', string>[]
>;

/** The scalar, the nonce secret and the public key. An exchange does not read the last. */
function expandKey(seed: string, publicKey = '00'.repeat(32)): Buffer {
  const stream = computeShake256(
    96,
    Buffer.concat([Buffer.from('curve9767-keygen:'), fromHex(seed)]),
  );
  const scalar = BigInt(`0x${stream.subarray(0, 64).reverse().toString('hex')}`) % ORDER;
  return Buffer.concat([
    fromHex(scalar.toString(16).padStart(64, '0')).reverse(),
    stream.subarray(64),
    fromHex(publicKey),
  ]);
}

/** `sha3Option` names SHA3-256, the hash of the first signature vectors. */
export function getKnownAnswers(sha3Option: number): KnownAnswer[] {
  const vectors = readVectors<Vectors>('curve9767');
  const [signatures, exchanges] = [vectors.sign.slice(0, 3), vectors.ecdh.slice(0, 3)];
  const padDigest = (digest: string): Buffer => fromHex(digest.padEnd(128, '0'));
  return [
    {
      operation: 'keygen',
      items: signatures.map(({ seed, publicKey }) => ({
        data: [fromHex(seed)],
        output: expandKey(seed, publicKey),
      })),
    },
    {
      operation: 'ecdh',
      items: exchanges.map(({ seed, peer, secret }) => ({
        inputs: [expandKey(seed), fromHex(peer)],
        output: fromHex(secret),
      })),
    },
    {
      operation: 'sign',
      option: sha3Option,
      items: signatures.map(({ seed, publicKey, digest, signature }) => ({
        inputs: [expandKey(seed, publicKey), padDigest(digest)],
        output: fromHex(signature),
      })),
    },
    {
      operation: 'verify',
      option: sha3Option,
      items: signatures.slice(0, 1).map(({ publicKey, digest, signature }) => ({
        inputs: [fromHex(signature), fromHex(publicKey), padDigest(digest)],
        output: Buffer.alloc(0),
      })),
    },
  ];
}
