/** noble's ristretto255 as the group of the OPRF and of FROST. */
import { createHash, randomBytes } from 'node:crypto';
import { ristretto255, ristretto255_hasher } from '@noble/curves/ed25519.js';
import { toBytes, toInteger } from '../../support/model.ts';

const { Point } = ristretto255;
const { Fn } = Point;
const encodeScalar = (value) => toBytes(Fn.create(value), 32);
const hash = (message) => Uint8Array.from(createHash('sha512').update(message).digest());
const isScalar = (bytes) => toInteger(bytes) < Fn.ORDER;

const hashToScalar = (message, DST) =>
  encodeScalar(DST ? ristretto255_hasher.hashToScalar(message, { DST }) : toInteger(hash(message)));

function decodePoint(bytes) {
  try {
    return bytes.some(Boolean) ? Point.fromBytes(bytes) : null;
  } catch {
    return null;
  }
}

function computeProduct([element, k]) {
  const point = element ? decodePoint(element) : Point.BASE;
  return point && isScalar(k) && k.some(Boolean)
    ? point.multiplyUnsafe(toInteger(k)).toBytes()
    : null;
}

/** `generateScalar` returns the items of `presetScalars`, and then random scalars. */
export const ristretto = (presetScalars = []) => ({
  order: Fn.ORDER,
  generator: Point.BASE.toBytes(),
  identity: Point.ZERO.toBytes(),
  isElement: (bytes) => decodePoint(bytes) !== null,
  isScalar,
  multiply: (products) => products.map(computeProduct),
  multiplyAsync: async (product) => computeProduct(product),
  sumVartime(elements, scalars) {
    const points = elements.map(decodePoint);
    if (points.includes(null) || !scalars.every(isScalar)) return null;
    return points
      .reduce((sum, point, i) => sum.add(point.multiplyUnsafe(toInteger(scalars[i]))), Point.ZERO)
      .toBytes();
  },
  addScalars: (_scope, a, b) => encodeScalar(toInteger(a) + toInteger(b)),
  subtractScalars: (_scope, a, b) => encodeScalar(toInteger(a) - toInteger(b)),
  multiplyScalars: (_scope, a, b) => encodeScalar(toInteger(a) * toInteger(b)),
  invertScalar: (_scope, a) => (a.some(Boolean) ? encodeScalar(Fn.inv(toInteger(a))) : null),
  generateScalar: () => presetScalars.shift() ?? encodeScalar(toInteger(randomBytes(64))),
  hash,
  hashToElement: (_scope, message, DST) =>
    ristretto255_hasher.hashToCurve(message, { DST }).toBytes(),
  hashToScalar: (_scope, message, DST) => hashToScalar(message, DST),
  hashToScalars: (messages, DST) => messages.map((message) => hashToScalar(message, DST)),
});
