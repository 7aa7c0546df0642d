/** Batched proofs of discrete logarithm equality (RFC 9497, section 2.2). */

import { assertValid } from '../../bindings/run.ts';
import { areEqual, type Bytes, concatBytes, splitBytes } from '../../runtime/bytes.ts';
import { ELEMENT_BYTES, encodeUint16, type Product, ZERO } from '../../schemes/group.ts';
import { type ByteList, type Context, encodeLabel, encodeTranscript } from './suite.ts';

export const PROOF_BYTES: number = 2 * ELEMENT_BYTES;

/**
 * The scalar that maps the generator to `key` also maps each blinded element to its evaluation, or
 * in mode `poprf` each evaluation to its blinded element.
 */
type Statement = readonly [key: Uint8Array, blinded: ByteList, evaluated: ByteList];

/** Yields multiplications and receives their results, so it runs synchronously or asynchronously. */
export type GroupTask<Result> = Generator<readonly Product[], Result, (Bytes | null)[]>;

const COMPOSITE = encodeLabel('Composite');
const CHALLENGE = encodeLabel('Challenge');

/** Returns the RFC's B, C and D, and the coefficient of each item in the composite elements. */
function expandStatement({ group, mode, tags }: Context, [key, blinded, evaluated]: Statement) {
  const [bases, images] = mode === 'poprf' ? [evaluated, blinded] : [blinded, evaluated];
  const prefix = encodeTranscript(
    [group.hash(encodeTranscript([key, tags.seed]))],
    encodeUint16(0),
  );
  // Each item's transcript is this template, with its index and its two elements filled in.
  const template = encodeTranscript([ZERO, ZERO], COMPOSITE, prefix);
  const transcripts = splitBytes(new Uint8Array(bases.length * template.length), template.length);
  transcripts.forEach((transcript, i) => {
    transcript.set(template);
    transcript.set(encodeUint16(i), prefix.length - 2);
    transcript.set(bases[i] as Uint8Array, prefix.length + 2);
    transcript.set(images[i] as Uint8Array, prefix.length + 4 + ELEMENT_BYTES);
  });
  return { key, bases, images, randomizers: group.hashToScalars(transcripts, tags.scalar) };
}

const deriveChallenge = ({ group, scope, tags }: Context, elements: ByteList): Bytes =>
  group.hashToScalar(scope, encodeTranscript(elements, CHALLENGE), tags.scalar);

export function* generateProof(
  context: Context,
  statement: Statement,
  secret: Uint8Array,
): GroupTask<Bytes> {
  const { group, scope } = context;
  const { key, bases, randomizers } = expandStatement(context, statement);
  // A single product is yielded, so that concurrent asynchronous calls share a batch.
  const [sum = null] =
    bases.length > 1
      ? [group.sumVartime(bases, randomizers)]
      : yield [[bases[0], randomizers[0] as Bytes]];
  const composite = assertValid(sum);
  const nonce = group.generateScalar(scope, secret, composite);
  const products = yield [
    [composite, secret],
    [undefined, nonce],
    [composite, nonce],
  ];
  const challenge = deriveChallenge(context, [key, composite, ...products.map(assertValid)]);
  const product = group.multiplyScalars(scope, challenge, secret);
  return concatBytes(challenge, group.subtractScalars(scope, nonce, product));
}

/** The elements of `statement` must be valid. */
export function verifyProof(context: Context, statement: Statement, proof: Uint8Array): boolean {
  const { generator, sumVartime } = context.group;
  const { key, bases, images, randomizers } = expandStatement(context, statement);
  const [challenge, response] = splitBytes(proof, ELEMENT_BYTES) as [Uint8Array, Uint8Array];
  const composites = [bases, images].map((list) => assertValid(sumVartime(list, randomizers)));
  const first = sumVartime([generator, key], [response, challenge]);
  const second = sumVartime(composites, [response, challenge]);
  if (!first || !second) return false;
  return areEqual(challenge, deriveChallenge(context, [key, ...composites, first, second]));
}
