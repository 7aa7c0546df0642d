/** A client's request, which holds its inputs and blinds until the response arrives. */
import { assertValid } from '../../bindings/run.ts';
import { freezeApi } from '../../runtime/api.ts';
import { readOptions } from '../../runtime/arguments.ts';
import { readCopy } from '../../runtime/byte-arguments.ts';
import { type Bytes, copyBytes } from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';
import { ONE, type Product } from '../../schemes/group.ts';
import { INTERNAL, OpaqueSecret, OpaqueType } from '../../secret/opaque.ts';
import { withScope } from '../../secret/scope.ts';
import { Items, readInput } from './arguments.ts';
import { PROOF_BYTES, verifyProof } from './proofs.ts';
import { deriveVerificationKey, hashOutput, multiplyInputs } from './steps.ts';
import type { ByteList, Context } from './suite.ts';

interface RequestState extends Context {
  readonly isBatch: boolean;
  readonly inputs: ByteList;
  readonly blinds: ByteList;
  readonly blinded: ByteList;
  /** From `deriveVerificationKey`. Undefined in mode `oprf`, which has no proof. */
  readonly key: Uint8Array | undefined;
}

const REQUEST = new OpaqueType<RequestState>(
  'OprfRequest',
  2,
  'blind or blindMany',
  'send its `blinded`',
);

/** Montgomery's batch inversion. No scalar may be 0. */
function invertScalars({ group, scope }: Context, scalars: ByteList): ByteList {
  let accumulator = ONE;
  const results = scalars.map((scalar) => {
    const prefixProduct = accumulator;
    accumulator = group.multiplyScalars(scope, accumulator, scalar);
    return prefixProduct;
  });
  accumulator = assertValid(group.invertScalar(scope, accumulator));
  for (let i = scalars.length; i--;) {
    results[i] = group.multiplyScalars(scope, accumulator, results[i] as Uint8Array);
    accumulator = group.multiplyScalars(scope, accumulator, scalars[i] as Uint8Array);
  }
  return results;
}

/** `state.scope` must be a temporary scope, not the request's. */
function computeOutputs(state: RequestState, items: Items, proofValue: unknown): Bytes[] {
  const { group, scope, inputs, blinds, blinded, key } = state;
  const evaluated = items.readElements();
  const proof = key && readCopy(proofValue, PROOF_BYTES, 'response.proof');
  const products = invertScalars(state, blinds).map(
    (inverse, i): Product => [evaluated[i], inverse],
  );
  const unblinded = items.checkProducts(group.multiply(products, scope));
  if (proof && !verifyProof(state, [key, blinded, evaluated], proof)) {
    const cause = 'the response was modified, or is for another key, request or info';
    fail('ERR_INVALID_PROOF', `response.proof is invalid: ${cause}`);
  }
  return unblinded.map((element, i) => hashOutput(state, inputs[i] as Uint8Array, element));
}

class Request extends OpaqueSecret {
  readonly blinded: Bytes | Bytes[] | undefined;

  constructor(token: typeof INTERNAL, state: RequestState) {
    super(token, REQUEST, state);
    const copies = state.blinded.map(copyBytes);
    this.blinded = state.isBatch ? copies : copies[0];
  }

  finalize(response: unknown): Bytes | Bytes[] | undefined {
    const state = REQUEST.read(this);
    const allowedKeys = state.key ? ['evaluated', 'proof'] : ['evaluated'];
    const { evaluated, proof } = readOptions(response ?? null, allowedKeys, 'response');
    const items = new Items(evaluated, 'response.evaluated', state.isBatch, state.blinded.length);
    if (state.scope.isWiped) fail('ERR_INVALID_STATE', 'this request was destroyed');
    const outputs = withScope((scope) => computeOutputs({ ...state, scope }, items, proof));
    return state.isBatch ? outputs : outputs[0];
  }
}
freezeApi(Request);

/** The request takes ownership of the context's scope. `publicKey` is undefined in mode `oprf`. */
export function createRequest(context: Context, items: Items, publicKey?: Uint8Array): object {
  const { group, scope } = context;
  const key = publicKey && deriveVerificationKey(context, publicKey);
  const inputs = items.values.map((value, i) => readInput(scope, value, items.formatName(i)));
  const blinds = inputs.map(() => group.generateScalar(scope));
  const blinded = multiplyInputs(context, inputs, blinds);
  return new Request(INTERNAL, {
    ...context,
    isBatch: items.isBatch,
    inputs,
    blinds,
    blinded,
    key,
  });
}
