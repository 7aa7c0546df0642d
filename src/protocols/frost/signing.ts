/** The values that every signer and the aggregator compute (RFC 9591, section 4). All are public. */

import { assertValid } from '../../bindings/run.ts';
import { readBoundedList } from '../../runtime/arguments.ts';
import { readCopy } from '../../runtime/byte-arguments.ts';
import { areEqual, type Bytes, concatBytes, splitBytes } from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';
import { ELEMENT_BYTES, encodeScalar, ONE } from '../../schemes/group.ts';
import type { SecretScope } from '../../secret/scope.ts';
import type { GroupInfo } from './keys.ts';
import { encodeLabeled, rejectSender, type Sender } from './suite.ts';

export interface Signer extends Sender {
  /** The identifier as a scalar, then `elements`. */
  readonly commitment: Uint8Array;
  /** The commitments to the hiding nonce and the binding nonce. */
  readonly elements: readonly Uint8Array[];
}

export const readCommitmentList = (groupInfo: GroupInfo, value: unknown): unknown[] =>
  readBoundedList(value, groupInfo.commitments.length, groupInfo.count, 'commitments');

/** Copies the result of `readCommitmentList`, and returns its signers sorted by identifier. */
export function parseSigners({ count }: GroupInfo, commitments: readonly unknown[]): Signer[] {
  const signers = commitments.map((item, index) => {
    const name = `commitments[${index}]`;
    const commitment = readCopy(item, 3 * ELEMENT_BYTES, name);
    const elements = [1, 2].map((i) =>
      commitment.slice(i * ELEMENT_BYTES, (i + 1) * ELEMENT_BYTES),
    );
    // A scalar too large for a number is rounded, and is still out of range.
    let identifier = 0;
    for (let i = ELEMENT_BYTES; i--;) identifier = identifier * 256 + (commitment[i] as number);
    if (identifier < 1 || identifier > count) {
      fail('ERR_INVALID_ARGUMENT', `${name} is from an unknown signer: expected 1 to ${count}`);
    }
    return { identifier, index, commitment, elements };
  });
  signers.sort((left, right) => left.identifier - right.identifier);
  const duplicate = signers.find(({ identifier }, i) => identifier === signers[i + 1]?.identifier);
  if (!duplicate) return signers;
  // The error has no `participant`, because either of the two senders may be honest.
  return fail('ERR_INVALID_ARGUMENT', `signer ${duplicate.identifier} is repeated in commitments`);
}

export interface SigningContext {
  readonly signers: readonly Signer[];
  /** In the order of `signers`. */
  readonly bindingFactors: readonly Uint8Array[];
  readonly groupCommitment: Uint8Array;
  readonly challenge: Uint8Array;
  /** Returns the multiplier of a signer's share: its Lagrange coefficient times `challenge`. */
  computeMultiplier(identifier: number): Bytes;
}

/** The result is valid until `scope` is wiped. */
export function createSigningContext(
  scope: SecretScope,
  { suite, commitments }: GroupInfo,
  signers: readonly Signer[],
  message: Uint8Array,
): SigningContext {
  const { group } = suite;
  const publicKey = commitments[0] as Uint8Array;
  const messageHash = group.hash(encodeLabeled(suite, 'msg', message));
  const commitmentList = signers.map(({ commitment }) => commitment);
  const listHash = group.hash(encodeLabeled(suite, 'com', ...commitmentList));
  const prefix = encodeLabeled(suite, 'rho', publicKey, messageHash, listHash);
  // One buffer for all the inputs is faster to allocate than one for each signer.
  const fields = commitmentList.flatMap((each) => [prefix, each.slice(0, ELEMENT_BYTES)]);
  const inputs = splitBytes(concatBytes(...fields), prefix.length + ELEMENT_BYTES);
  const bindingFactors = group.hashToScalars(inputs);
  const groupCommitment = group.sumVartime(
    signers.flatMap(({ elements }) => elements),
    bindingFactors.flatMap((factor) => [ONE, factor]),
  );
  if (!groupCommitment) {
    const signer = signers.find(({ elements }) => !elements.every(group.isElement)) as Signer;
    const name = `commitments[${signer.index}] from signer ${signer.identifier}`;
    rejectSender('ERR_INVALID_POINT', signer, `${name} contains an invalid point or the identity`);
  }
  if (areEqual(groupCommitment, group.identity)) {
    fail('ERR_INVALID_POINT', 'commitments sum to the identity: call frost.commit again');
  }
  const challengeInput = encodeLabeled(suite, 'chal', groupCommitment, publicKey, message);
  const challenge = group.hashToScalar(scope, challengeInput);

  function computeMultiplier(identifier: number): Bytes {
    let [numerator, denominator] = [1n, 1n];
    for (const other of signers) {
      if (other.identifier === identifier) continue;
      numerator = (numerator * BigInt(other.identifier)) % group.order;
      denominator = (denominator * BigInt(other.identifier - identifier)) % group.order;
    }
    const divisor = encodeScalar((denominator + group.order) % group.order);
    const inverse = assertValid(group.invertScalar(scope, divisor));
    const coefficient = group.multiplyScalars(scope, encodeScalar(numerator), inverse);
    return group.multiplyScalars(scope, coefficient, challenge);
  }
  return { signers, bindingFactors, groupCommitment, challenge, computeMultiplier };
}
