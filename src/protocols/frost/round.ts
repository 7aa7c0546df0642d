/** One signer's two rounds (RFC 9591, sections 5.1 and 5.2). */
import type { HashName } from '../../curves/curve9767/hash-names.ts';
import { freezeApi } from '../../runtime/api.ts';
import { areEqual, type Bytes, concatBytes, copyBytes } from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';
import { ELEMENT_BYTES, encodeScalar } from '../../schemes/group.ts';
import { INTERNAL, OpaqueSecret, OpaqueType } from '../../secret/opaque.ts';
import { createScoped, type SecretScope, withScope } from '../../secret/scope.ts';
import { getLiveScalar, type ShareState } from './keys.ts';
import { commitToScalars } from './sharing.ts';
import { createSigningContext, parseSigners, readCommitmentList } from './signing.ts';
import { encodeLabeled, type Suite } from './suite.ts';

export interface DigestOptions {
  /** The hash function that computed the digest. */
  readonly hash: HashName;
}

interface RoundState {
  readonly scope: SecretScope;
  readonly share: ShareState;
  /** The hiding nonce and the binding nonce. */
  readonly nonces: readonly [Uint8Array, Uint8Array];
  readonly commitment: Uint8Array;
  isUsed: boolean;
}

const ROUND = new OpaqueType<RoundState>('FrostRound', 2, 'frost.commit', 'it signs only once');

const generateNonce = (scope: SecretScope, share: ShareState): Bytes =>
  withScope((inputScope) => {
    const { suite } = share.groupInfo;
    const random = inputScope.allocateRandom(ELEMENT_BYTES, 'frost.commit requires randomness');
    const input = inputScope.adopt(encodeLabeled(suite, 'nonce', random, getLiveScalar(share)));
    return suite.group.hashToScalar(scope, input);
  });

export const createRound = (share: ShareState): FrostRound =>
  createScoped((scope) => {
    const nonces = [generateNonce(scope, share), generateNonce(scope, share)] as const;
    const elements = commitToScalars(share.groupInfo.suite.group, nonces);
    const commitment = concatBytes(encodeScalar(BigInt(share.identifier)), ...elements);
    return new FrostRound(INTERNAL, { scope, share, nonces, commitment, isUsed: false });
  });

const rejectReuse = (): never =>
  fail('ERR_INVALID_STATE', 'this round was already used or destroyed: call frost.commit again');

/** Returns the signature share, and wipes the nonces even if it throws. */
function signOnce(
  round: FrostRound,
  commitments: unknown,
  encode: (suite: Suite) => Uint8Array,
): Bytes {
  const state = ROUND.read(round);
  const { share, nonces } = state;
  const { groupInfo, identifier } = share;
  const { group } = groupInfo.suite;
  if (state.isUsed) rejectReuse();
  // Set before reading any argument, because a getter may call `sign` again.
  state.isUsed = true;
  try {
    const list = readCommitmentList(groupInfo, commitments);
    const message = encode(groupInfo.suite);
    if (state.scope.isWiped) rejectReuse();
    const scalar = getLiveScalar(share);
    const signers = parseSigners(groupInfo, list);
    const index = signers.findIndex((signer) => signer.identifier === identifier);
    if (!signers[index] || !areEqual(state.commitment, signers[index].commitment)) {
      const expected = `the commitment of this round, from signer ${identifier}`;
      fail('ERR_INVALID_ARGUMENT', `commitments does not contain ${expected}`);
    }
    return withScope((scope) => {
      const context = createSigningContext(scope, groupInfo, signers, message);
      const bindingFactor = context.bindingFactors[index] as Bytes;
      const bindingTerm = group.multiplyScalars(scope, nonces[1], bindingFactor);
      const keyTerm = group.multiplyScalars(scope, scalar, context.computeMultiplier(identifier));
      const nonce = group.addScalars(scope, nonces[0], bindingTerm);
      return copyBytes(group.addScalars(scope, nonce, keyTerm));
    });
  } finally {
    state.scope.wipe();
  }
}

/** One signer's nonces for one signature. A round cannot be stored or copied. */
export class FrostRound extends OpaqueSecret {
  /** 96 public bytes, for the other signers and the aggregator. */
  readonly commitment: Bytes;

  /** @internal */
  constructor(token: typeof INTERNAL, state: RoundState) {
    super(token, ROUND, state);
    this.commitment = copyBytes(state.commitment);
  }

  /**
   * Computes this signer's part of a signature. The call consumes the round, even if it throws.
   *
   * @param message - The bytes to sign.
   * @param commitments - The commitments of all signers, including this round's, in any order.
   * @returns The 32-byte part, for `frost.aggregate`.
   * @throws `ERR_INVALID_STATE` if the round was already used or destroyed.
   * @throws `ERR_KEY_DESTROYED` if its share was destroyed.
   * @throws `ERR_INVALID_ARGUMENT` if `commitments` has too few, repeated or unknown signers, or does
   * not contain this round's commitment.
   * @throws `ERR_INVALID_POINT` if a commitment contains an invalid point, with its signer in
   * `participant`, or if the commitments sum to the identity.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * const message = new TextEncoder().encode('hello');
   * const { group, shares } = frost.deal({ threshold: 2, count: 3 });
   * const rounds = shares.slice(1).map(frost.commit);
   * const commitments = rounds.map((round) => round.commitment);
   * const parts = rounds.map((round) => round.sign(message, commitments));
   * console.log(parts[0]?.length); // 32
   * ```
   */
  sign(message: Uint8Array, commitments: readonly Uint8Array[]): Bytes {
    return signOnce(this, commitments, (suite) => suite.encodeMessage(message));
  }

  /**
   * Like `sign`, for a signature that `schnorr.verifyDigest` accepts.
   *
   * @param digest - The digest to sign.
   * @param commitments - The commitments of all signers, including this round's, in any order.
   * @param options - Names the hash function that computed `digest`.
   * @returns The 32-byte part, for `frost.aggregateDigest`.
   * @throws `ERR_INVALID_ARGUMENT` if `options.hash` is unknown or has another digest length, and
   * the errors of `sign`.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * import { sha256 } from 'curve9767/sha256';
   * const digest = sha256(new TextEncoder().encode('hello'));
   * const { group, shares } = frost.deal({ threshold: 2, count: 3 });
   * const rounds = shares.slice(1).map(frost.commit);
   * const commitments = rounds.map((round) => round.commitment);
   * const parts = rounds.map((round) => round.signDigest(digest, commitments, { hash: 'sha256' }));
   * console.log(parts[0]?.length); // 32
   * ```
   */
  signDigest(
    digest: Uint8Array,
    commitments: readonly Uint8Array[],
    options: DigestOptions,
  ): Bytes {
    return signOnce(this, commitments, (suite) => suite.encodeDigest(digest, options));
  }
}
freezeApi(FrostRound);
