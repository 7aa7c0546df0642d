/** The protocol functions of RFC 9497, section 3, except those of a client's request. */
import { assertValid } from '../../bindings/run.ts';
import { areEqual, type Bytes, EMPTY_BYTES } from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';
import { ONE, type Product, ZERO } from '../../schemes/group.ts';
import { withScope } from '../../secret/scope.ts';
import type { Items } from './arguments.ts';
import { type GroupTask, generateProof } from './proofs.ts';
import { type ByteList, type Context, encodeLabel, encodeTranscript } from './suite.ts';

export interface ServerContext extends Context {
  readonly secret: Uint8Array;
  /** Set only in mode `voprf`, where it is the key of the proof. */
  readonly publicKey: Uint8Array | undefined;
}

const INFO = encodeLabel('Info');
const FINALIZE = encodeLabel('Finalize');

export function deriveSecret({ group, tags, scope, info }: Context, seed: Uint8Array): Bytes {
  for (let counter = 0; counter < 256; counter++) {
    const input = scope.adopt(encodeTranscript([info], Uint8Array.of(counter), seed));
    const secret = group.hashToScalar(scope, input, tags.key);
    if (!areEqual(secret, ZERO)) return secret;
  }
  return fail('ERR_INVALID_KEY', 'seed must derive a non-zero scalar, but derives only 0');
}

const deriveTweak = ({ group, tags, scope, info }: Context): Bytes =>
  group.hashToScalar(scope, encodeTranscript([info], EMPTY_BYTES, INFO), tags.scalar);

function rejectTweak(): never {
  const advice = 'whoever chose it knows the secret key, so replace the key';
  return fail('ERR_INVALID_KEY', `options.info cancels the key: ${advice}`);
}

/** Returns the key that a proof is verified against, which in mode `poprf` depends on `info`. */
export function deriveVerificationKey(context: Context, publicKey: Uint8Array): Uint8Array {
  const { group, mode } = context;
  if (mode !== 'poprf') return publicKey;
  const scalars = [deriveTweak(context), ONE];
  const tweakedKey = assertValid(group.sumVartime([group.generator, publicKey], scalars));
  return areEqual(tweakedKey, group.identity) ? rejectTweak() : tweakedKey;
}

/** Returns the witness of the proof, and the multiplier of each element. */
function deriveScalars(context: ServerContext): [Uint8Array, Uint8Array] {
  const { group, mode, scope, secret } = context;
  if (mode !== 'poprf') return [secret, secret];
  const tweaked = group.addScalars(scope, secret, deriveTweak(context));
  return [tweaked, group.invertScalar(scope, tweaked) ?? rejectTweak()];
}

/** Hashes each input to an element, and multiplies it. The products belong to the context's scope. */
export function multiplyInputs(context: Context, inputs: ByteList, scalars: ByteList): Bytes[] {
  const { group, tags, scope } = context;
  return withScope((temporary) => {
    const elements = inputs.map((input) => group.hashToElement(temporary, input, tags.element));
    const products = scalars.map((scalar, i): Product => [elements[i], scalar]);
    return group.multiply(products, scope);
  }).map((product) => product ?? fail('ERR_INVALID_POINT', 'input hashes to the identity element'));
}

/** Returns the response, which has a list of elements if `items` is a batch. */
export function* blindEvaluate(context: ServerContext, items: Items): GroupTask<object> {
  const blinded = items.readElements();
  const [witness, multiplier] = deriveScalars(context);
  const products = items.checkProducts(yield blinded.map((element) => [element, multiplier]));
  const evaluated = items.isBatch ? products : products[0];
  if (context.mode === 'oprf') return { evaluated };
  const key = context.publicKey ?? ((yield [[undefined, witness]])[0] as Bytes);
  return { evaluated, proof: yield* generateProof(context, [key, blinded, products], witness) };
}

export function hashOutput(context: Context, input: Uint8Array, element: Uint8Array): Bytes {
  const fields = context.mode === 'poprf' ? [input, context.info, element] : [input, element];
  return withScope((scope) => context.group.hash(scope.adopt(encodeTranscript(fields, FINALIZE))));
}

export function evaluate(context: ServerContext, input: Uint8Array): Bytes {
  const [, multiplier] = deriveScalars(context);
  const [element] = multiplyInputs(context, [input], [multiplier]);
  return hashOutput(context, input, element as Bytes);
}
