/** Aggregation of signature shares, with identifiable abort (RFC 9591, sections 5.3 and 5.4). */
import { assertValid } from '../../bindings/run.ts';
import { readMatchingList } from '../../runtime/arguments.ts';
import { readBytes, readCopy } from '../../runtime/byte-arguments.ts';
import { areEqual, type Bytes, concatBytes, getByteLength } from '../../runtime/bytes.ts';
import { decodeScalar, ELEMENT_BYTES, encodeScalar, type Group, ONE } from '../../schemes/group.ts';
import { withScope } from '../../secret/scope.ts';
import { GROUP, type GroupInfo } from './keys.ts';
import { verifySchnorrProof } from './sharing.ts';
import {
  createSigningContext,
  parseSigners,
  readCommitmentList,
  type Signer,
  type SigningContext,
} from './signing.ts';
import { rejectSender } from './suite.ts';

function rejectPart(signer: Signer, reason: string): never {
  const name = `parts[${signer.index}] from signer ${signer.identifier}`;
  return rejectSender('ERR_INVALID_PROOF', signer, `${name} ${reason}`);
}

/** Returns a copy of the signature share of `signer`. */
function readPart(group: Group, parts: readonly unknown[], signer: Signer): Bytes {
  const length = getByteLength(readBytes(parts[signer.index], 'parts', signer.index));
  if (length !== ELEMENT_BYTES) rejectPart(signer, `must be 32 bytes, but is ${length} bytes`);
  const scalar = readCopy(parts[signer.index], length, 'parts');
  return group.isScalar(scalar) ? scalar : rejectPart(signer, 'is not less than the group order');
}

/**
 * Returns a signer whose part is invalid, given that the sum of `parts` is. This is a binary search:
 * if the sum of one half's verification equations holds, that of the other half does not.
 */
function findInvalidSigner(
  { suite: { group }, commitments }: GroupInfo,
  { signers, bindingFactors, computeMultiplier }: SigningContext,
  parts: readonly Uint8Array[],
): Signer {
  function verifyRange(start: number, end: number): boolean {
    const range = signers.slice(start, end);
    // With these scalars, `commitments` sum to each verification share times its multiplier.
    const scalars = commitments.map(() => 0n);
    for (const { identifier } of range) {
      let term = decodeScalar(computeMultiplier(identifier));
      scalars.forEach((sum, degree) => {
        scalars[degree] = sum + term;
        term = (term * BigInt(identifier)) % group.order;
      });
    }
    const response = parts.slice(start, end).reduce((sum, part) => sum + decodeScalar(part), 0n);
    const encodeReduced = (value: bigint): Bytes => encodeScalar(value % group.order);
    const nonceScalars = bindingFactors.slice(start, end).flatMap((factor) => [ONE, factor]);
    const expected = group.sumVartime(
      [...range.flatMap(({ elements }) => elements), ...commitments],
      [...nonceScalars, ...scalars.map(encodeReduced)],
    );
    const actual = group.sumVartime([group.generator], [encodeReduced(response)]);
    return areEqual(assertValid(actual), assertValid(expected));
  }
  let [start, end] = [0, signers.length];
  while (end - start > 1) {
    const middle = (start + end) >> 1;
    if (verifyRange(start, middle)) start = middle;
    else end = middle;
  }
  return signers[start] as Signer;
}

/** Returns the verified signature. `encodeMessage` is called after both lists have been read. */
export function aggregateParts(
  frostGroup: unknown,
  commitments: unknown,
  parts: unknown,
  encodeMessage: () => Uint8Array,
): Bytes {
  const groupInfo = GROUP.read(frostGroup, 'group');
  const { group } = groupInfo.suite;
  const commitmentList = readCommitmentList(groupInfo, commitments);
  const partList = readMatchingList(parts, commitmentList.length, 'parts');
  const message = encodeMessage();
  const signers = parseSigners(groupInfo, commitmentList);
  return withScope((scope) => {
    const context = createSigningContext(scope, groupInfo, signers, message);
    const scalars = signers.map((signer) => readPart(group, partList, signer));
    const response = scalars.reduce((sum, scalar) => group.addScalars(scope, sum, scalar));
    const signature = concatBytes(context.groupCommitment, response);
    const publicKey = groupInfo.commitments[0] as Uint8Array;
    if (verifySchnorrProof(group, publicKey, context.challenge, signature)) return signature;
    const signer = findInvalidSigner(groupInfo, context, scalars);
    return rejectPart(signer, 'is not valid for this group, message and commitments');
  });
}
