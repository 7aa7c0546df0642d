/** Ed25519 keys as raw bytes. */
import * as native from '../generated/ed25519.ts';
import { type Bytes, copyBytes } from '../runtime/bytes.ts';
import { withScope } from '../secret/scope.ts';

/** Returns the public key of a 32-byte seed, and wipes the expanded key. */
export const derivePublicKey = (secret: Uint8Array): Bytes =>
  withScope((scope) => {
    const key = native.keygen.call({ secret }, scope.allocate(native.keygen.shape.outputLength));
    return copyBytes(native.getKeyPublicKey(key));
  });

/** Returns u = (1 + y) / (1 - y), as in RFC 7748, for a valid public key. Its time depends on y. */
export function convertPublicKey(publicKey: Uint8Array): Bytes {
  const prime = 2n ** 255n - 19n;
  const encoded = publicKey.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  const y = BigInt.asUintN(255, encoded);
  // Euclid's algorithm, with the invariant factor * (1 - y) = remainder * (1 + y) for both pairs.
  let [remainder, nextRemainder] = [prime, prime + 1n - y];
  let [factor, nextFactor] = [0n, 1n + y];
  while (nextRemainder) {
    const quotient = remainder / nextRemainder;
    [remainder, nextRemainder] = [nextRemainder, remainder - quotient * nextRemainder];
    [factor, nextFactor] = [nextFactor, factor - quotient * nextFactor];
  }
  const u = ((factor % prime) + prime) % prime;
  return Uint8Array.from({ length: 32 }, (_, index) => Number((u >> BigInt(8 * index)) & 0xffn));
}
