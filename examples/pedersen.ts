/** Pedersen commitments. They hide a value, bind its owner to it, and add up as the values do. */
import { hashToCurve, Point, Scalar } from 'curve9767';

/** A second generator. It comes from a hash, so nobody knows its logarithm to the first. */
const H = hashToCurve(new TextEncoder().encode('blinding'), { DST: 'example pedersen v1' });

/** Keep `blinding` secret until it is time to open the commitment. */
export function commit(value: Scalar): { commitment: Point; blinding: Scalar } {
  const blinding = Scalar.random();
  return { commitment: Point.msm([Point.BASE, H], [value, blinding]), blinding };
}

export function opens(commitment: Point, value: Scalar, blinding: Scalar): boolean {
  return Point.msm([Point.BASE, H], [value, blinding]).equals(commitment);
}
