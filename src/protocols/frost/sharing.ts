/**
 * Shamir secret sharing with Feldman commitments (RFC 9591, appendix C). A polynomial is the list of
 * its coefficients, constant term first. Identifiers are public.
 */
import { assertValid } from '../../bindings/run.ts';
import { areEqual, type Bytes, copySecret } from '../../runtime/bytes.ts';
import { ELEMENT_BYTES, encodeScalar, type Group, ONE, ZERO } from '../../schemes/group.ts';
import { type SecretScope, withScope } from '../../secret/scope.ts';

export const generatePolynomial = (scope: SecretScope, group: Group, length: number): Bytes[] =>
  Array.from({ length }, () => group.generateScalar(scope));

/** Returns the product of the generator and each nonzero scalar. */
export const commitToScalars = (group: Group, scalars: readonly Uint8Array[]): Bytes[] =>
  group.multiply(scalars.map((scalar) => [undefined, scalar])).map(assertValid);

/** Horner's method. Each step has its own scope, so memory use does not depend on the degree. */
export function evaluatePolynomial(
  scope: SecretScope,
  group: Group,
  polynomial: readonly Uint8Array[],
  identifier: number,
): Bytes {
  const x = encodeScalar(BigInt(identifier));
  const value = scope.allocate(ELEMENT_BYTES);
  for (const coefficient of [...polynomial].reverse()) {
    withScope((stepScope) => {
      const product = group.multiplyScalars(stepScope, value, x);
      copySecret(value, group.addScalars(stepScope, product, coefficient));
    });
  }
  return value;
}

/**
 * Returns the verification share of participant `identifier`: the value of the committed polynomial
 * times the generator. Each of `commitments` must be a valid element.
 */
export const deriveVerificationShare = (
  group: Group,
  commitments: readonly Uint8Array[],
  identifier: number,
): Bytes =>
  withScope((scope) => {
    const x = encodeScalar(BigInt(identifier));
    let power = ONE;
    const powers = commitments.map((_, degree) => {
      if (degree) power = group.multiplyScalars(scope, power, x);
      return power;
    });
    return assertValid(group.sumVartime(commitments, powers));
  });

/** Returns true if `share` is the nonzero value of the committed polynomial at `identifier`. */
export function verifyShare(
  group: Group,
  commitments: readonly Uint8Array[],
  identifier: number,
  share: Uint8Array,
): boolean {
  const [actual] = group.multiply([[undefined, share]]);
  return !!actual && areEqual(actual, deriveVerificationShare(group, commitments, identifier));
}

/** Verifies a proof of knowledge of the logarithm of `publicKey`: a commitment, then a response. */
export function verifySchnorrProof(
  group: Group,
  publicKey: Uint8Array,
  challenge: Uint8Array,
  proof: Uint8Array,
): boolean {
  const expected = withScope((scope) => {
    const scalars = [proof.subarray(ELEMENT_BYTES), group.subtractScalars(scope, ZERO, challenge)];
    return group.sumVartime([group.generator, publicKey], scalars);
  });
  return !!expected && areEqual(expected, proof.subarray(0, ELEMENT_BYTES));
}
