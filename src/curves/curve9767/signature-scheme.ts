/** Schnorr signatures on Curve9767 as a `SignatureScheme`. Verification takes variable time. */
import { MIN_LANE_ITEMS } from '../../bindings/batch.ts';
import type { Call } from '../../bindings/call.ts';
import * as native from '../../generated/curve9767.ts';
import type { KeyScheme } from '../../keys/key-scheme.ts';
import { MAX_CALL_BYTES, readBytes } from '../../runtime/byte-arguments.ts';
import { getByteLength } from '../../runtime/bytes.ts';
import {
  type BatchSignatureDriver,
  createBatchSignatureDriver,
} from '../../schemes/signature-batches.ts';
import type { Claim } from '../../schemes/signature-scheme.ts';
import { computeDigest, computeDigestAsync, computeDigests } from './hash.ts';
import { SHA3_256 } from './hash-names.ts';
import { createKeyScheme } from './keys.ts';

const getFlags = (hashId: number, entropy?: Uint8Array): number =>
  hashId | (entropy ? native.HEDGED : 0);

/** `hashId` identifies the function that computed `digest`. */
export const createSignDigestCall = (
  secretKey: Uint8Array,
  digest: Uint8Array,
  entropy: Uint8Array | undefined,
  hashId = SHA3_256,
): Call => native.sign.createCall({ secretKey, digest, entropy, flags: getFlags(hashId, entropy) });

export const createVerifyCall = (
  { signature, publicKey, table }: Claim,
  digest: Uint8Array,
  flags = SHA3_256,
): Call =>
  table
    ? native.verifyPrepared.createCall({ signature, publicKey, digest, table, flags })
    : native.verify.createCall({ signature, publicKey, digest, flags });

export const schnorrKeys: KeyScheme<'schnorr'> = /* @__PURE__ */ createKeyScheme('schnorr');

export const schnorrDriver: BatchSignatureDriver = createBatchSignatureDriver({
  keys: schnorrKeys,
  readMessage: readBytes,
  createSignCall(secretKey, message, entropy) {
    if (getByteLength(message) > MAX_CALL_BYTES) {
      return createSignDigestCall(secretKey, computeDigest(message), entropy);
    }
    const flags = getFlags(SHA3_256, entropy);
    return native.signMessage.createCall({ secretKey, message, entropy, flags });
  },
  prehash: {
    digestMany: computeDigests,
    digestAsync: computeDigestAsync,
    createSignCall: createSignDigestCall,
  },
  digestClaim: ({ message }) => computeDigest(message),
  digestClaims: (claims) => computeDigests(claims.map(({ message }) => message)),
  digestClaimAsync: ({ message }) => computeDigestAsync(message),
  createVerifyCall,
  createCombinedCall: ({ signature, publicKey }, digest) =>
    native.verifyMany.createCall({ signature, publicKey, digest, flags: SHA3_256 }),
  getMinCombinedCount: (isPrepared) =>
    isPrepared ? (native.nativeModule.load().name === 'avx512' ? 8 : 40) : MIN_LANE_ITEMS,
});
