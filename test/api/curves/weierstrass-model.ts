/** y^2 = x^3 - 3x + b by the affine textbook law, in BigInt. The identity is null. */
import { curves } from '../../../native/gen/prime/curves.ts';
import { mod } from '../../../native/gen/prime/numbers.ts';

export function modelOf(name) {
  const curve = curves.find((one) => one.name === name);
  const { p } = curve;

  function inverse(x) {
    let [a, b, u, v] = [mod(x, p), p, 1n, 0n];
    while (b) [a, b, u, v] = [b, a % b, v, u - (a / b) * v];
    return u;
  }

  function add(P, Q) {
    if (!P || !Q) return P ?? Q;
    const [[x1, y1], [x2, y2]] = [P, Q];
    if (x1 === x2 && y1 !== y2) return null;
    const [over, under] = x1 === x2 ? [3n * x1 * x1 - 3n, 2n * y1] : [y2 - y1, x2 - x1];
    const slope = mod(over * inverse(under), p);
    const x = mod(slope * slope - x1 - x2, p);
    return [x, mod(slope * (x1 - x) - y1, p)];
  }

  const multiply = (k, P) =>
    [...k.toString(2)].reduce((sum, bit) => add(add(sum, sum), bit === '1' ? P : null), null);

  const base = [BigInt(curve.x), BigInt(curve.y)];
  return { p, b: BigInt(curve.b), order: BigInt(curve.order), base, size: curve.bytes, multiply };
}
