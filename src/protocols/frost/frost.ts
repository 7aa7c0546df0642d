/** The `frost` object: its interface, and the trusted dealer. */
import type { KeyInput } from '../../encoding/key-input.ts';
import { getLiveKey, readSecretKey, type SecretKey } from '../../keys/secret-key.ts';
import { freezeApi } from '../../runtime/api.ts';
import { readOptions } from '../../runtime/arguments.ts';
import type { Bytes } from '../../runtime/bytes.ts';
import { ELEMENT_BYTES } from '../../schemes/group.ts';
import { withScope } from '../../secret/scope.ts';
import { aggregateParts } from './aggregation.ts';
import { type FrostDkg, startDkg } from './dkg.ts';
import {
  createShare,
  type FrostGroup,
  type FrostShare,
  importGroup,
  importShare,
  SHARE,
} from './keys.ts';
import { createRound, type DigestOptions, type FrostRound } from './round.ts';
import { commitToScalars, evaluatePolynomial, generatePolynomial } from './sharing.ts';
import { type GroupSize, readGroupSize, type Suite } from './suite.ts';

export interface DealOptions extends GroupSize {
  /** An existing key to share, so that its public key stays valid. Destroy its copies afterwards. */
  readonly secretKey?: SecretKey<'schnorr'> | undefined;
}

export interface DkgOptions extends GroupSize {
  /** A unique name of 1 to 1,024 bytes for this key generation, the same for every participant. */
  readonly session: string | Uint8Array;
  /** This participant's identifier, from 1 to `count`. */
  readonly identifier: number;
}

export interface Frost {
  /**
   * Generates a key and splits it as a trusted dealer, which sees every share. `dkg` needs no dealer.
   *
   * @param options - The threshold, the number of shares, and optionally the key to split.
   * @returns The group, and the shares in the order of their identifiers.
   * @throws `ERR_INVALID_ARGUMENT` if `threshold` or `count` is out of range.
   * @throws `ERR_INVALID_KEY` if `secretKey` is not a `schnorr` key, or `ERR_KEY_DESTROYED` if it was
   * destroyed.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * const { group, shares } = frost.deal({ threshold: 2, count: 3 });
   * console.log(shares.length, group.threshold); // 3 2
   * ```
   */
  deal(options: DealOptions): { group: FrostGroup; shares: FrostShare[] };
  /**
   * Starts a distributed key generation, in which no participant ever holds the whole key.
   *
   * @param options - The session's name, threshold and count, and this participant's identifier.
   * @returns This participant's state, whose `announcement` is the first message.
   * @throws `ERR_INVALID_ARGUMENT` if an option is missing or out of range.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * const options = { session: 'first key', threshold: 2, count: 2 };
   * const parties = [1, 2].map((identifier) => frost.dkg({ ...options, identifier }));
   * const announcements = parties.map((party) => party.announcement);
   * console.log(announcements.length); // 2
   * ```
   */
  dkg(options: DkgOptions): FrostDkg;
  /**
   * Generates the nonces for one signature. The message need not be known yet.
   *
   * @param share - The signer's share.
   * @returns A round that signs once, whose `commitment` is for the other signers.
   * @throws `ERR_INVALID_ARGUMENT` if `share` is not a share, or `ERR_KEY_DESTROYED` if it was
   * destroyed.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * const { group, shares } = frost.deal({ threshold: 2, count: 3 });
   * console.log(shares.map(frost.commit)[0]?.commitment.length); // 96
   * ```
   */
  commit(share: FrostShare): FrostRound;
  /**
   * Combines the signers' parts into a signature, and verifies it.
   *
   * @param group - The group of the signers.
   * @param message - The bytes that were signed.
   * @param commitments - The commitments of all signers, in any order.
   * @param parts - The results of `round.sign`, in the order of `commitments`.
   * @returns A 64-byte signature, for `schnorr.verify`.
   * @throws `ERR_INVALID_PROOF` if a part is invalid, or `ERR_INVALID_POINT` if a commitment is.
   * `participant` is the identifier of its signer, and `index` is its index in the list.
   * @throws `ERR_INVALID_ARGUMENT` if `commitments` has too few, repeated or unknown signers, or if
   * `parts` has another length.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * import { frost } from 'curve9767/frost';
   * const message = new TextEncoder().encode('hello');
   * const { group, shares } = frost.deal({ threshold: 2, count: 3 });
   * const rounds = shares.slice(1).map(frost.commit);
   * const commitments = rounds.map((round) => round.commitment);
   * const parts = rounds.map((round) => round.sign(message, commitments));
   * const signature = frost.aggregate(group, message, commitments, parts);
   * console.log(schnorr.verify(signature, message, group.publicKey)); // true
   * ```
   */
  aggregate(
    group: FrostGroup,
    message: Uint8Array,
    commitments: readonly Uint8Array[],
    parts: readonly Uint8Array[],
  ): Bytes;
  /**
   * Like `aggregate`, for the parts of a signature over a digest.
   *
   * @param group - The group of the signers.
   * @param digest - The digest that was signed.
   * @param commitments - The commitments of all signers, in any order.
   * @param parts - The results of `round.signDigest`, in the order of `commitments`.
   * @param options - Names the hash function that computed `digest`.
   * @returns A 64-byte signature, for `schnorr.verifyDigest`.
   * @throws `ERR_INVALID_ARGUMENT` if `options.hash` is unknown or has another digest length, and
   * the errors of `aggregate`.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * import { sha256 } from 'curve9767/sha256';
   * const digest = sha256(new TextEncoder().encode('hello'));
   * const { group, shares } = frost.deal({ threshold: 2, count: 3 });
   * const rounds = shares.slice(1).map(frost.commit);
   * const commitments = rounds.map((round) => round.commitment);
   * const parts = rounds.map((round) => round.signDigest(digest, commitments, { hash: 'sha256' }));
   * console.log(frost.aggregateDigest(group, digest, commitments, parts, { hash: 'sha256' }).length); // 64
   * ```
   */
  aggregateDigest(
    group: FrostGroup,
    digest: Uint8Array,
    commitments: readonly Uint8Array[],
    parts: readonly Uint8Array[],
    options: DigestOptions,
  ): Bytes;
  /**
   * Decodes a share, and verifies it against its group. Ignores case and surrounding white space.
   *
   * @param value - The result of `share.export()`, as a string or as the bytes of a file.
   * @returns The share.
   * @throws `ERR_INVALID_KEY` if `value` is truncated, modified or not a share.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * const { group, shares } = frost.deal({ threshold: 2, count: 3 });
   * console.log(shares.map((share) => frost.importShare(share.export()).identifier)); // [ 1, 2, 3 ]
   * ```
   */
  importShare(value: KeyInput): FrostShare;
  /**
   * Decodes a group. Ignores case and surrounding white space.
   *
   * @param value - The result of `group.export()`, as a string or as the bytes of a file.
   * @returns The group.
   * @throws `ERR_INVALID_KEY` if `value` is truncated, modified or not a group.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * const { group, shares } = frost.deal({ threshold: 2, count: 3 });
   * console.log(frost.importGroup(group.export()).count); // 3
   * ```
   */
  importGroup(value: KeyInput): FrostGroup;
}

function dealShares(suite: Suite, value: unknown): ReturnType<Frost['deal']> {
  const options = readOptions(value, ['threshold', 'count', 'secretKey']);
  const { secretKey } = options;
  const { threshold, count } = readGroupSize(options);
  const name = 'options.secretKey';
  const key = secretKey === undefined ? undefined : readSecretKey('schnorr', secretKey, name);
  return withScope((scope) => {
    const polynomial: Uint8Array[] = generatePolynomial(scope, suite.group, threshold);
    if (key) polynomial[0] = getLiveKey(key, name).subarray(0, ELEMENT_BYTES);
    const groupInfo = { suite, count, commitments: commitToScalars(suite.group, polynomial) };
    const shares = Array.from({ length: count }, (_, i) =>
      createShare(groupInfo, i + 1, evaluatePolynomial(scope, suite.group, polynomial, i + 1)),
    );
    return { group: (shares[0] as FrostShare).group, shares };
  });
}

export const createFrost = (suite: Suite): Frost =>
  freezeApi<Frost>({
    deal: (options) => dealShares(suite, options),
    dkg: (options) => startDkg(suite, options),
    commit: (share) => createRound(SHARE.read(share, 'share')),
    aggregate: (group, message, commitments, parts) =>
      aggregateParts(group, commitments, parts, () => suite.encodeMessage(message)),
    aggregateDigest: (group, digest, commitments, parts, options) =>
      aggregateParts(group, commitments, parts, () => suite.encodeDigest(digest, options)),
    importShare: (value) => importShare(suite, value),
    importGroup: (value) => importGroup(suite, value),
  });
