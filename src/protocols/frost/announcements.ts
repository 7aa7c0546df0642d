/** The first message of a key generation: round 1 in figure 1 of Komlo and Goldberg's FROST paper. */

import { assertValid } from '../../bindings/run.ts';
import { ecdh } from '../../curves/curve9767/ecdh.ts';
import { areEqual, type Bytes, concatBytes, splitBytes } from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';
import { ELEMENT_BYTES, encodeUint16, ONE } from '../../schemes/group.ts';
import { withScope } from '../../secret/scope.ts';
import { bindToSession, encodeMessage, rejectMessage, type Session } from './dkg-messages.ts';
import { commitToScalars, deriveVerificationShare, verifySchnorrProof } from './sharing.ts';

export interface Announcement {
  /** The HPKE key of the sender, to which the other participants seal its shares. */
  readonly publicKey: Uint8Array;
  readonly commitments: readonly Uint8Array[];
  /** The hash of the whole message. */
  readonly hash: Uint8Array;
}

/** Returns a message that ends with a Schnorr proof of knowledge of the constant term. */
export const createAnnouncement = (
  session: Session,
  sender: number,
  publicKey: Uint8Array,
  polynomial: readonly Uint8Array[],
): Bytes =>
  withScope((scope) => {
    const { group } = session.suite;
    const constantTerm = polynomial[0] as Uint8Array;
    const context = bindToSession(session, 'dkg', encodeUint16(sender), publicKey);
    const nonce = group.generateScalar(scope, constantTerm, context);
    const commitments = commitToScalars(group, [...polynomial, nonce]);
    const prefix = encodeMessage('announcement', sender, publicKey, ...commitments);
    const challenge = group.hashToScalar(scope, bindToSession(session, 'dkg', prefix));
    const product = group.multiplyScalars(scope, constantTerm, challenge);
    return concatBytes(prefix, group.addScalars(scope, nonce, product));
  });

/** Copies `body`, and verifies its points and its proof. */
export function parseAnnouncement(
  session: Session,
  sender: number,
  body: Uint8Array,
): Announcement {
  const { group } = session.suite;
  const message = encodeMessage('announcement', sender, body);
  const prefix = message.subarray(0, -ELEMENT_BYTES);
  // The public key, the commitments to the coefficients, then the commitment of the proof.
  const points = splitBytes(message.subarray(-body.length, -ELEMENT_BYTES), ELEMENT_BYTES);
  const [publicKey, ...elements] = points as [Bytes, Bytes, ...Bytes[]];
  if (!ecdh.isValidPublicKey(publicKey) || !elements.every(group.isElement)) {
    const reason = 'contains an invalid point or the identity';
    rejectMessage('ERR_INVALID_POINT', 'announcement', sender, reason);
  }
  const [challenge] = group.hashToScalars([bindToSession(session, 'dkg', prefix)]) as [Bytes];
  if (!verifySchnorrProof(group, elements[0], challenge, message.subarray(-2 * ELEMENT_BYTES))) {
    const reason = 'has an invalid proof: it was modified, or is for another session or count';
    rejectMessage('ERR_INVALID_PROOF', 'announcement', sender, reason);
  }
  const hash = group.hash(bindToSession(session, 'seen', message));
  return { publicKey, commitments: elements.slice(0, -1), hash };
}

/**
 * Returns the commitments to the sum of all participants' polynomials. Throws if one of them, or any
 * participant's verification share, is the identity. A sum does not identify the responsible sender.
 */
export function sumCommitments(session: Session, announcements: readonly Announcement[]): Bytes[] {
  const { group } = session.suite;
  function checkNonIdentity(element: Bytes, name: string): Bytes {
    if (!areEqual(element, group.identity)) return element;
    const reason = `${name} is the identity. Restart with a new session`;
    return fail('ERR_INVALID_POINT', `announcements cancel: ${reason}`);
  }
  const ones = announcements.map(() => ONE);
  const commitments = Array.from({ length: session.threshold }, (_, degree) => {
    const terms = announcements.map((each) => each.commitments[degree] as Uint8Array);
    const sum = assertValid(group.sumVartime(terms, ones));
    return checkNonIdentity(sum, `the sum of their commitments of degree ${degree}`);
  });
  for (let identifier = 1; identifier <= session.count; identifier++) {
    const share = deriveVerificationShare(group, commitments, identifier);
    checkNonIdentity(share, `the verification share of participant ${identifier}`);
  }
  return commitments;
}
