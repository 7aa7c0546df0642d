/** Curve9767 as the `Group` of the OPRF and of FROST. */
import { mapChunks, runBatch, runSum } from '../../bindings/batch.ts';
import type { Call } from '../../bindings/call.ts';
import { runAsync } from '../../bindings/queue.ts';
import { assertValid } from '../../bindings/run.ts';
import * as native from '../../generated/curve9767.ts';
import { concatBytes, EMPTY_BYTES } from '../../runtime/bytes.ts';
import { ELEMENT_BYTES, type Group, type Product, ZERO } from '../../schemes/group.ts';
import { type SecretScope, withScope } from '../../secret/scope.ts';
import { ORDER } from './order.ts';

function createProductCall([encoding, scalar]: Product, scope?: SecretScope): Call {
  const output = scope?.allocate(ELEMENT_BYTES);
  return encoding
    ? native.multiplyEncoded.createCall({ encoding, scalar }, output)
    : native.commit.createCall({ secret: scalar }, output);
}

const hashToScalar: Group['hashToScalar'] = (scope, message, tag = EMPTY_BYTES) =>
  native.hashToScalar.call({ message, tag, tagLength: tag.length }, scope.allocate(ELEMENT_BYTES));

export const group: Group = {
  order: ORDER,
  generator: ZERO,
  identity: /* @__PURE__ */ new Uint8Array(ELEMENT_BYTES).fill(0xff).fill(0x7f, -1),
  isElement: (encoding) => native.decodePoint.tryCall({ encoding }) !== null,
  // The sum is a copy of `left`, which may be secret.
  isScalar: (left) => native.addScalars.tryCall({ left, right: ZERO })?.fill(0) !== undefined,

  multiply: (products, scope) =>
    mapChunks(products, (chunk) => runBatch(chunk.map((each) => createProductCall(each, scope)))),
  multiplyAsync: (product) => runAsync(createProductCall(product)),
  sumVartime(elements, scalars) {
    const sum = runSum(elements.length, (i) => {
      const point = elements[i] as Uint8Array;
      const scalar = scalars[i] as Uint8Array;
      return native.msmVartime.createCall({ point, scalar, flags: native.ENCODED });
    });
    return sum && native.encodePoint.call({ point: sum });
  },

  addScalars: (scope, left, right) =>
    native.addScalars.call({ left, right }, scope.allocate(ELEMENT_BYTES)),
  subtractScalars: (scope, left, right) =>
    native.addScalars.call({ left, right, flags: native.SUBTRACT }, scope.allocate(ELEMENT_BYTES)),
  multiplyScalars: (scope, left, right) =>
    native.multiplyScalars.call({ left, right }, scope.allocate(ELEMENT_BYTES)),
  invertScalar: (scope, scalar) =>
    native.invertScalar.tryCall({ scalar }, scope.allocate(ELEMENT_BYTES)),
  generateScalar: (scope, ...hedge) =>
    withScope((temporary) => {
      const random = temporary.allocateRandom(ELEMENT_BYTES, 'this call requires randomness');
      return hashToScalar(scope, temporary.adopt(concatBytes(random, ...hedge)));
    }),

  hash: (message) => native.shake.call({ message }, 64),
  hashToElement(scope, message, tag) {
    const point = scope.allocate(native.STORED_POINT_BYTES);
    native.hashToCurve.call({ message, tag, tagLength: tag.length }, point);
    return native.encodePoint.call({ point }, scope.allocate(ELEMENT_BYTES));
  },
  hashToScalar,
  hashToScalars: (messages, tag = EMPTY_BYTES) =>
    mapChunks(messages, (chunk) => {
      const items = chunk.map((message) => ({ message, tag, tagLength: tag.length }));
      return native.hashToScalar.callBatch(items).map(assertValid);
    }),
};
