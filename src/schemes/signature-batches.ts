/** The drivers for batch and asynchronous signatures. */
import { CHUNK_SIZE, MIN_LANE_ITEMS, mapChunks, runBatch } from '../bindings/batch.ts';
import type { Call } from '../bindings/call.ts';
import { runWithPendingLimit } from '../bindings/pending-limit.ts';
import { type AsyncOptions, getPendingCount, runAsync } from '../bindings/queue.ts';
import { assertValid } from '../bindings/run.ts';
import { type Peer, readPeer } from '../keys/prepared-key.ts';
import type { VerifyingKey } from '../keys/public-key-types.ts';
import { readLiveKey, readSecretKeys } from '../keys/secret-key.ts';
import { readList } from '../runtime/arguments.ts';
import { type Bytes, copyBytes, getByteLength, splitBytes } from '../runtime/bytes.ts';
import {
  describeType,
  formatName,
  isObject,
  isRevoked,
  rejectArgument,
} from '../runtime/errors.ts';
import { withRandomBytes } from '../runtime/random.ts';
import { withScopeAsync } from '../secret/scope.ts';
import { ENTROPY_BYTES, readEntropyOption, withEntropy } from './entropy.ts';
import {
  type Claim,
  checkClaim,
  createSignatureDriver,
  type SignatureDriver,
  type SignatureScheme,
  verifyClaim,
} from './signature-scheme.ts';

export interface SignedMessage<Kind extends string = string> {
  readonly signature: Uint8Array;
  readonly message: Uint8Array;
  readonly publicKey: VerifyingKey<Kind>;
}

export interface BatchSignatureScheme extends SignatureScheme {
  /** If signing takes a digest: it is computed separately, in lanes or in pieces. */
  readonly prehash?: {
    digestMany(messages: readonly Uint8Array[]): Uint8Array[];
    digestAsync(message: Uint8Array): Promise<Uint8Array>;
    createSignCall: SignatureScheme['createSignCall'];
  };
  digestClaims(claims: readonly Claim[]): Uint8Array[];
  /** Copies the message before it returns. */
  digestClaimAsync(claim: Claim): Promise<Uint8Array>;
  /** A call of the operation that checks many signatures with one equation. */
  createCombinedCall(claim: Claim, digest: Uint8Array): Call;
  /** Returns the smallest count for which that operation is faster than single calls. */
  getMinCombinedCount(isPrepared: boolean): number;
}

type PendingOutput = Promise<Bytes | null>;

/** The most signatures that one equation takes. */
const MAX_COMBINED_COUNT = 1024;
const COMBINED_ASYNC: AsyncOptions = { maxCount: CHUNK_SIZE };
/** Hashing this much takes about as long as a round trip to another thread. */
const MAX_INLINE_HASH_BYTES = 16384;

export interface BatchSignatureDriver extends SignatureDriver {
  signMany(messages: unknown, secretKeyOrKeys: unknown, options?: unknown): Bytes[];
  signAsync(message: unknown, secretKey: unknown, options?: unknown): Promise<Bytes>;
  verifyMany(items: unknown): boolean[];
  verifyAsync(signature: Uint8Array, message: Uint8Array, publicKey: unknown): Promise<boolean>;
}

export function createBatchSignatureDriver(scheme: BatchSignatureScheme): BatchSignatureDriver {
  const { keys, prehash, readMessage, createCombinedCall, getMinCombinedCount } = scheme;
  const driver = createSignatureDriver(scheme);

  function signMany(list: unknown, secretKeyOrKeys: unknown, options?: unknown): Bytes[] {
    const extraEntropy = readEntropyOption(options);
    const items = readList(list, 'messages');
    const getKey = readSecretKeys(keys.kind, secretKeyOrKeys, items.length);
    const messages = items.map((message, i) => readMessage(message, 'messages', i));
    const hash = messages.length < MIN_LANE_ITEMS ? undefined : prehash;
    const signChunk = (chunk: Uint8Array[], first: number, entropies: Uint8Array[]): Bytes[] =>
      runBatch(
        (hash?.digestMany(chunk) ?? chunk).map((input, i) =>
          (hash ?? scheme).createSignCall(getKey(first + i).secret, input, entropies[i]),
        ),
      ).map(assertValid);
    if (extraEntropy === true) {
      return mapChunks(messages, (chunk, first) =>
        withRandomBytes(chunk.length * ENTROPY_BYTES, (random) =>
          signChunk(chunk, first, splitBytes(random, ENTROPY_BYTES)),
        ),
      );
    }
    return withEntropy(extraEntropy, (entropy) =>
      mapChunks(messages, (chunk, first) =>
        signChunk(chunk, first, entropy ? chunk.map(() => entropy) : []),
      ),
    );
  }

  function startSigning(value: unknown, secretKey: unknown, options: unknown): PendingOutput {
    const extraEntropy = readEntropyOption(options);
    const key = readLiveKey(keys.kind, secretKey);
    const message = readMessage(value, 'message');
    return withEntropy(extraEntropy, (entropy) => {
      if (!prehash || getByteLength(message) <= MAX_INLINE_HASH_BYTES) {
        const input = prehash?.digestMany([message])[0] ?? message;
        return runAsync((prehash ?? scheme).createSignCall(key, input, entropy));
      }
      return withScopeAsync(async (scope) => {
        // The key may be destroyed while the message is hashed.
        const [keyCopy, entropyCopy] = [scope.copy(key), entropy && scope.copy(entropy)];
        const digest = await prehash.digestAsync(message);
        return runAsync(prehash.createSignCall(keyCopy, digest, entropyCopy));
      });
    });
  }

  function readItem(item: unknown, index: number): [Uint8Array, Uint8Array, Peer] {
    if (!isObject(item) || isRevoked(item)) {
      const expected = 'an object with signature, message and publicKey';
      rejectArgument(formatName('items', index), expected, describeType(item));
    }
    const { signature, message, publicKey } = item as SignedMessage;
    return [signature, message, readPeer(keys.kind, publicKey, 'items.publicKey', index)];
  }

  function verifyCombined(claims: Claim[]): (Bytes | null)[] {
    const digests = scheme.digestClaims(claims);
    return runBatch(claims.map((claim, i) => createCombinedCall(claim, digests[i] as Bytes)));
  }

  function verifyMany(list: unknown): boolean[] {
    const items = readList(list, 'items').map(readItem);
    const claims = items.map((item, i) => checkClaim(scheme, ...item, i));
    const isCombined = (claim: Claim | undefined): claim is Claim =>
      !!claim && claims.length >= getMinCombinedCount(!!claim.table);
    const combined = claims.filter(isCombined);
    const chunkSize = Math.ceil(combined.length / Math.ceil(combined.length / MAX_COMBINED_COUNT));
    const results = mapChunks(combined, verifyCombined, chunkSize).reverse();
    return claims.map((item) => (isCombined(item) ? !!results.pop() : verifyClaim(scheme, item)));
  }

  function submitClaim(claim: Claim, digest: Uint8Array): PendingOutput {
    return claim.table && getPendingCount(keys.keygen.nativeModule) < getMinCombinedCount(true)
      ? runAsync(scheme.createVerifyCall(claim, digest))
      : runAsync(createCombinedCall(claim, digest), COMBINED_ASYNC);
  }

  function startVerifying(claim: Claim | undefined): PendingOutput | null {
    if (!claim) return null;
    const { signature, message, publicKey } = claim;
    const isShort = getByteLength(message) <= MAX_INLINE_HASH_BYTES;
    if (isShort) return submitClaim(claim, scheme.digestClaim(claim));
    const copy = { ...claim, signature: copyBytes(signature), publicKey: copyBytes(publicKey) };
    return scheme.digestClaimAsync(copy).then((digest) => submitClaim(copy, digest));
  }

  return {
    ...driver,
    signMany,
    verifyMany,
    signAsync: (message, key, options) =>
      runWithPendingLimit(() => startSigning(message, key, options), assertValid),
    verifyAsync: (signature, message, key) =>
      runWithPendingLimit(() => startVerifying(driver.readClaim(signature, message, key)), Boolean),
  };
}
