/**
 * One participant's steps in a distributed key generation: figure 1 of Komlo and Goldberg's FROST
 * paper, with sealed shares and a final round of confirmations. A step that throws changes no state.
 */
import { ecdh } from '../../curves/curve9767/ecdh.ts';
import { freezeApi } from '../../runtime/api.ts';
import { readBoundedList, readInteger, readOptions } from '../../runtime/arguments.ts';
import { areEqual, type Bytes, copyBytes } from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';
import { encodeUint16 } from '../../schemes/group.ts';
import { INTERNAL, OpaqueSecret, OpaqueType } from '../../secret/opaque.ts';
import { createScoped, type SecretScope, withScope } from '../../secret/scope.ts';
import { hpke } from '../hpke/hpke.ts';
import {
  type Announcement,
  createAnnouncement,
  parseAnnouncement,
  sumCommitments,
} from './announcements.ts';
import {
  bindToSession,
  createSession,
  encodeMessage,
  type MessageType,
  readBody,
  rejectMessage,
  SEALED_SHARE_BYTES,
  type Session,
} from './dkg-messages.ts';
import { createShare, type FrostGroup, type FrostShare } from './keys.ts';
import { evaluatePolynomial, generatePolynomial, verifyShare } from './sharing.ts';
import type { Suite } from './suite.ts';

interface DkgState {
  readonly scope: SecretScope;
  readonly session: Session;
  readonly identifier: number;
  readonly polynomial: readonly Uint8Array[];
  /** The seed of the HPKE key that the other participants seal shares to. */
  readonly seed: Uint8Array;
  /** This participant's last message. The next step takes all participants' messages of its type. */
  sent: { readonly type: MessageType; readonly message: Uint8Array };
  /** Empty until `deal`. */
  announcements: readonly Announcement[];
  /** Commitments to the group's polynomial; empty until `deal`. */
  commitments: readonly Uint8Array[];
  /** Set by `confirm`. */
  share?: Bytes;
}

export const DKG = new OpaqueType<DkgState>(
  'FrostDkg',
  3,
  'frost.dkg',
  'start a new session instead',
);
/** The method that takes each type of message. */
const STEP_NAMES = { announcement: 'deal', deal: 'confirm', confirmation: 'finish' };

const cipher = /* @__PURE__ */ hpke(ecdh);

/** Checks that the step for `type` is next, and returns a view of the body of each of `messages`. */
function readBodies(state: DkgState, type: MessageType, messages: unknown): Uint8Array[] {
  const { session, identifier } = state;
  const list = readBoundedList(messages, session.count, session.count, `${type}s`);
  const { scope, sent } = state;
  if (scope.isWiped) fail('ERR_INVALID_STATE', 'this key generation is finished or destroyed');
  if (sent.type !== type) {
    fail('ERR_INVALID_STATE', `the next step is ${STEP_NAMES[sent.type]}, not ${STEP_NAMES[type]}`);
  }
  const bodies = list.map((message, i) => readBody(session, type, i + 1, message));
  const ownBody = readBody(session, type, identifier, sent.message);
  const index = identifier - 1;
  if (areEqual(ownBody, bodies[index] as Uint8Array)) return bodies.with(index, ownBody);
  return fail('ERR_INVALID_ARGUMENT', `${type}s[${index}] is not this participant's own ${type}`);
}

/** Completes a step, and returns a copy of its message. */
function sendMessage(state: DkgState, type: MessageType, ...fields: Uint8Array[]): Bytes {
  state.sent = { type, message: encodeMessage(type, state.identifier, ...fields) };
  return copyBytes(state.sent.message);
}

/** The HPKE `info` of a share binds it to its sender's announcement and to its recipient. */
const encodeShareInfo = (session: Session, sender: Announcement, recipient: number): Bytes =>
  bindToSession(session, 'share', sender.hash, encodeUint16(recipient));

/** Decrypts and verifies the share from each other participant, and returns the sum of all shares. */
function sumShares(scope: SecretScope, state: DkgState, deals: readonly Uint8Array[]): Bytes {
  const { session, identifier } = state;
  const { group } = session.suite;
  const ownShare = evaluatePolynomial(scope, group, state.polynomial, identifier);
  const { secretKey } = ecdh.keygen(state.seed);
  try {
    return state.announcements.reduce((sum, announcement, i) => {
      const sender = i + 1;
      if (sender === identifier) return sum;
      // A deal has no entry for its sender.
      const offset = (identifier - (sender < identifier ? 2 : 1)) * SEALED_SHARE_BYTES;
      const sealed = (deals[i] as Uint8Array).subarray(offset, offset + SEALED_SHARE_BYTES);
      const info = encodeShareInfo(session, announcement, identifier);
      const plaintext =
        cipher.openMany([sealed], secretKey, { info })[0] ??
        rejectMessage('ERR_DECRYPTION_FAILED', 'deal', sender, 'has a share that does not decrypt');
      // The garbage collector may move `plaintext`, so it is wiped before anything else runs.
      const share = withScope((copyScope) => scope.copy(copyScope.adopt(plaintext)));
      if (!verifyShare(group, announcement.commitments, identifier, share)) {
        rejectMessage('ERR_INVALID_PROOF', 'deal', sender, 'does not match its announcement');
      }
      return group.addScalars(scope, sum, share);
    }, ownShare);
  } finally {
    secretKey.destroy();
  }
}

function hashTranscript({ session, announcements }: DkgState): Bytes {
  const hashes = announcements.map(({ hash }) => hash);
  return session.suite.group.hash(bindToSession(session, 'seen', ...hashes));
}

/**
 * One participant in a key generation. Each step takes the last message of every participant,
 * including this one, with that of participant i at index i - 1. A step that throws can be retried.
 */
export class FrostDkg extends OpaqueSecret {
  /** The first message. */
  readonly announcement: Bytes;

  /** @internal */
  constructor(token: typeof INTERNAL, state: DkgState) {
    super(token, DKG, state);
    this.announcement = copyBytes(state.sent.message);
  }

  /**
   * Verifies the announcements, and seals a share to each other participant.
   *
   * @param announcements - The `announcement` of every participant.
   * @returns The second message, for `confirm`.
   * @throws `ERR_INVALID_ARGUMENT`, `ERR_INVALID_POINT` or `ERR_INVALID_PROOF` if an announcement has
   * an invalid length or header, point or proof. `participant` identifies its sender.
   * @throws `ERR_INVALID_POINT`, without `participant`, if the announcements cancel.
   * @throws `ERR_INVALID_STATE` if this is not the next step, or after `destroy`.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * const options = { session: 'first key', threshold: 2, count: 2 };
   * const parties = [1, 2].map((identifier) => frost.dkg({ ...options, identifier }));
   * const announcements = parties.map((party) => party.announcement);
   * const deals = parties.map((party) => party.deal(announcements));
   * console.log(deals.length); // 2
   * ```
   */
  deal(announcements: readonly Uint8Array[]): Bytes {
    const state = DKG.read(this);
    const { session, identifier, polynomial } = state;
    const bodies = readBodies(state, 'announcement', announcements);
    const parsed = bodies.map((body, i) => parseAnnouncement(session, i + 1, body));
    const commitments = sumCommitments(session, parsed);
    const sealedShares = parsed.flatMap(({ publicKey }, i) => {
      if (i + 1 === identifier) return [];
      const info = encodeShareInfo(session, parsed[identifier - 1] as Announcement, i + 1);
      return withScope((scope) => {
        const share = evaluatePolynomial(scope, session.suite.group, polynomial, i + 1);
        return [cipher.seal(share, publicKey, { info })];
      });
    });
    state.announcements = parsed;
    state.commitments = commitments;
    return sendMessage(state, 'deal', ...sealedShares);
  }

  /**
   * Decrypts the shares that were dealt to this participant, and verifies each.
   *
   * @param deals - The result of `deal` from every participant.
   * @returns The third message, for `finish`.
   * @throws `ERR_INVALID_ARGUMENT` if a deal has an invalid length or header, `ERR_DECRYPTION_FAILED`
   * if its share does not decrypt, or `ERR_INVALID_PROOF` if that share does not match the
   * announcement. `participant` identifies its sender.
   * @throws `ERR_INVALID_STATE` if this is not the next step, or after `destroy`.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * const options = { session: 'first key', threshold: 2, count: 2 };
   * const parties = [1, 2].map((identifier) => frost.dkg({ ...options, identifier }));
   * const announcements = parties.map((party) => party.announcement);
   * const deals = parties.map((party) => party.deal(announcements));
   * const confirmations = parties.map((party) => party.confirm(deals));
   * console.log(confirmations.length); // 2
   * ```
   */
  confirm(deals: readonly Uint8Array[]): Bytes {
    const state = DKG.read(this);
    const bodies = readBodies(state, 'deal', deals);
    state.share = withScope((scope) => state.scope.copy(sumShares(scope, state, bodies)));
    for (const secret of [state.seed, ...state.polynomial]) secret.fill(0);
    return sendMessage(state, 'confirmation', hashTranscript(state));
  }

  /**
   * Checks that every participant confirmed the same announcements, and wipes this object's secrets.
   *
   * @param confirmations - The result of `confirm` from every participant.
   * @returns The group, and this participant's share.
   * @throws `ERR_INVALID_ARGUMENT` if a confirmation has an invalid length or header.
   * @throws `ERR_INVALID_PROOF`, without `participant`, if two confirmations differ.
   * @throws `ERR_INVALID_STATE` if this is not the next step, or after `destroy`.
   * @example
   * ```ts
   * import { frost } from 'curve9767/frost';
   * const options = { session: 'first key', threshold: 2, count: 2 };
   * const parties = [1, 2].map((identifier) => frost.dkg({ ...options, identifier }));
   * const announcements = parties.map((party) => party.announcement);
   * const deals = parties.map((party) => party.deal(announcements));
   * const confirmations = parties.map((party) => party.confirm(deals));
   * console.log(parties[1]?.finish(confirmations).share.identifier); // 2
   * ```
   */
  finish(confirmations: readonly Uint8Array[]): { group: FrostGroup; share: FrostShare } {
    const state = DKG.read(this);
    const bodies = readBodies(state, 'confirmation', confirmations);
    const expected = hashTranscript(state);
    const index = bodies.findIndex((body) => !areEqual(expected, body));
    if (index >= 0) {
      // The error has no `participant`, because a third participant may have equivocated.
      const reason = `participant ${index + 1} received different announcements, or it was modified`;
      fail('ERR_INVALID_PROOF', `confirmations[${index}] does not match: ${reason}`);
    }
    const { suite, count } = state.session;
    const groupInfo = { suite, count, commitments: state.commitments };
    const share = createShare(groupInfo, state.identifier, state.share as Bytes);
    state.scope.wipe();
    return { group: share.group, share };
  }
}
freezeApi(FrostDkg);

export function startDkg(suite: Suite, value: unknown): FrostDkg {
  const options = readOptions(value, ['session', 'threshold', 'count', 'identifier']);
  const session = createSession(suite, options);
  const identifier = readInteger(options.identifier, 1, session.count, 'options.identifier');
  return createScoped((scope) => {
    const polynomial = generatePolynomial(scope, suite.group, session.threshold);
    const seed = suite.group.generateScalar(scope);
    const { secretKey, publicKey } = ecdh.keygen(seed);
    secretKey.destroy();
    const message = createAnnouncement(session, identifier, publicKey, polynomial);
    const sent = { type: 'announcement', message } as const;
    const state = { scope, session, identifier, polynomial, seed, sent };
    return new FrostDkg(INTERNAL, { ...state, announcements: [], commitments: [] });
  });
}
