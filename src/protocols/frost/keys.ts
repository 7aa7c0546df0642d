/** The public and the secret part of a shared key. docs/formats.md defines their text forms. */

import { encodeKeyText, withDecodedKeyText } from '../../encoding/key-text.ts';
import { freezeApi } from '../../runtime/api.ts';
import { areEqual, type Bytes, concatBytes, copyBytes, splitBytes } from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';
import { ELEMENT_BYTES, encodeUint16, ZERO } from '../../schemes/group.ts';
import { INTERNAL, Opaque, OpaqueSecret, OpaqueType } from '../../secret/opaque.ts';
import { createScoped, type SecretScope, withScope } from '../../secret/scope.ts';
import { verifyShare } from './sharing.ts';
import { MAX_PARTICIPANTS, type Suite } from './suite.ts';

/** The public data of a shared key. */
export interface GroupInfo {
  readonly suite: Suite;
  readonly count: number;
  /** One for each of the polynomial's `threshold` coefficients. The first is the public key. */
  readonly commitments: readonly Uint8Array[];
}

export interface ShareState {
  readonly scope: SecretScope;
  readonly groupInfo: GroupInfo;
  readonly identifier: number;
  readonly scalar: Uint8Array;
}

const CREATORS = 'frost.deal, frost.dkg or frost.import';
const ADVICE = 'store the result of export()';
export const GROUP = new OpaqueType<GroupInfo>('FrostGroup', 2, `${CREATORS}Group`, ADVICE);
export const SHARE = new OpaqueType<ShareState>('FrostShare', 2, `${CREATORS}Share`, ADVICE);

const encodeGroupInfo = ({ count, commitments }: GroupInfo): Bytes =>
  concatBytes(encodeUint16(count), ...commitments);

/** The public data of a shared key. */
export class FrostGroup extends Opaque {
  /** The minimum number of signers, from 2 to `count`. */
  readonly threshold: number;
  /** The number of shares, at most 1,000. */
  readonly count: number;

  /** @internal */
  constructor(token: typeof INTERNAL, groupInfo: GroupInfo) {
    super(token, GROUP, groupInfo);
    this.threshold = groupInfo.commitments.length;
    this.count = groupInfo.count;
    Object.freeze(this);
  }

  /** An ordinary public key, for `schnorr.verify`. */
  get publicKey(): Bytes {
    return copyBytes(GROUP.read(this).commitments[0] as Uint8Array);
  }

  /**
   * Encodes the group for `frost.importGroup`.
   *
   * @returns One line of public text with a checksum.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * const { group, shares } = frost.deal({ threshold: 2, count: 3 });
   * console.log(group.export().slice(0, 24)); // curve9767-frost-public1-
   * ```
   */
  export(): string {
    const groupInfo = GROUP.read(this);
    return encodeKeyText(groupInfo.suite.format, 'public', encodeGroupInfo(groupInfo));
  }
}
freezeApi(FrostGroup);

/** The result is valid only until the caller's code next runs, which may destroy the share. */
export const getLiveScalar = ({ scope, scalar }: ShareState): Uint8Array =>
  scope.isWiped ? fail('ERR_KEY_DESTROYED', 'share was destroyed') : scalar;

/** One signer's secret share. It is opaque, like a secret key, and has `destroy()`. */
export class FrostShare extends OpaqueSecret {
  /** From 1 to the group's `count`. */
  readonly identifier: number;
  /** The group that the share belongs to. */
  readonly group: FrostGroup;

  /** @internal */
  constructor(token: typeof INTERNAL, state: ShareState) {
    super(token, SHARE, state);
    this.identifier = state.identifier;
    this.group = new FrostGroup(INTERNAL, state.groupInfo);
    Object.freeze(this);
  }

  /**
   * Encodes the share, its identifier and its group for `frost.importShare`.
   *
   * @returns One line of secret text with a checksum.
   * @throws `ERR_KEY_DESTROYED` if the share was destroyed.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * const { group, shares } = frost.deal({ threshold: 2, count: 3 });
   * console.log(shares[0]?.export().slice(0, 24)); // curve9767-frost-secret1-
   * ```
   */
  export(): string {
    const state = SHARE.read(this);
    const { groupInfo, identifier } = state;
    const fields = [encodeUint16(identifier), getLiveScalar(state), encodeGroupInfo(groupInfo)];
    return withScope((scope) =>
      encodeKeyText(groupInfo.suite.format, 'secret', scope.adopt(concatBytes(...fields))),
    );
  }
}
freezeApi(FrostShare);

/** Copies `scalar` into the scope of a new share. */
export function createShare(groupInfo: GroupInfo, identifier: number, scalar: Bytes): FrostShare {
  return createScoped((scope) => {
    const state = { scope, groupInfo, identifier, scalar: scope.copy(scalar) };
    return new FrostShare(INTERNAL, state);
  });
}

const decodeUint16 = ([high = 0, low = 0]: Uint8Array): number => (high << 8) | low;

const rejectContent = (reason: string): never =>
  fail('ERR_INVALID_KEY', `value has a valid checksum, but ${reason}`);

function parseGroupInfo(suite: Suite, bytes: Uint8Array): GroupInfo {
  const count = decodeUint16(bytes);
  const threshold = (bytes.length - 2) / ELEMENT_BYTES;
  if (threshold % 1 || threshold < 2 || threshold > count || count > MAX_PARTICIPANTS) {
    rejectContent(
      `its length and count do not satisfy 2 <= threshold <= count <= ${MAX_PARTICIPANTS}`,
    );
  }
  const commitments = splitBytes(bytes.slice(2), ELEMENT_BYTES);
  if (!commitments.every(suite.group.isElement) || areEqual(commitments[0] as Uint8Array, ZERO)) {
    rejectContent('its group contains an invalid public key or commitment');
  }
  return { suite, count, commitments };
}

export const importGroup = (suite: Suite, value: unknown): FrostGroup =>
  withDecodedKeyText(
    suite.format,
    'public',
    0,
    value,
    (bytes) => new FrostGroup(INTERNAL, parseGroupInfo(suite, bytes)),
  );

export const importShare = (suite: Suite, value: unknown): FrostShare =>
  withDecodedKeyText(suite.format, 'secret', 0, value, (bytes) => {
    const identifier = decodeUint16(bytes);
    const scalar = bytes.subarray(2, 2 + ELEMENT_BYTES);
    const groupInfo = parseGroupInfo(suite, bytes.subarray(2 + ELEMENT_BYTES));
    const isMember = identifier >= 1 && identifier <= groupInfo.count;
    if (!isMember || !verifyShare(suite.group, groupInfo.commitments, identifier, scalar)) {
      rejectContent("its share does not match its group's commitments");
    }
    return createShare(groupInfo, identifier, scalar);
  });
