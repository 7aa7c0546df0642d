/** The point formulas of Wronski's paper, with its misprints mended, over a field that counts. */
import type { CountedField, Element } from './counted-field.ts';

export type Point = readonly [x: Element, y: Element, z: Element];

export interface Law {
  add(P: Point, Q: Point): Point;
  double(P: Point): Point;
}

/** Section 2.1: projective coordinates on y^2 = x^3 - 3x + b. */
export const weierstrassLaw = ({ add, sub, mul, times }: CountedField): Law => ({
  add([X1, Y1, Z1], [X2, Y2, Z2]) {
    const [y1z2, x1z2, z1z2] = [mul(Y1, Z2), mul(X1, Z2), mul(Z1, Z2)];
    const [u, v] = [sub(mul(Y2, Z1), y1z2), sub(mul(X2, Z1), x1z2)];
    const vv = mul(v);
    const [vvv, r] = [mul(v, vv), mul(vv, x1z2)];
    const a = sub(sub(mul(mul(u), z1z2), vvv), times(2n, r));
    return [mul(v, a), sub(mul(u, sub(r, a)), mul(vvv, y1z2)), mul(vvv, z1z2)];
  },
  double([X, Y, Z]) {
    const xx = mul(X);
    const [w, s] = [add(mul([-3n], mul(Z)), times(3n, xx)), times(2n, mul(Y, Z))];
    const r = mul(Y, s);
    const rr = mul(r);
    const b = sub(sub(mul(add(X, r)), xx), rr);
    const h = sub(mul(w), times(2n, b));
    return [mul(h, s), sub(mul(w, sub(b, h)), times(2n, rr)), mul(s, mul(s))];
  },
});

/** Section 3.3: inverted coordinates on a x^2 + y^2 = 1 + d x^2 y^2. */
export function edwardsLaw({ add, sub, mul, times }: CountedField, a: Element, d: Element): Law {
  const twiceD = times(2n, d);
  return {
    add([X1, Y1, Z1], [X2, Y2, Z2]) {
      const [zz, xx, yy] = [mul(Z1, Z2), mul(X1, X2), mul(Y1, Y2)];
      const [b, e, h] = [mul(d, mul(zz)), mul(xx, yy), sub(xx, mul(a, yy))];
      const i = sub(sub(mul(add(X1, Y1), add(X2, Y2)), xx), yy);
      return [mul(add(e, b), h), mul(sub(e, b), i), mul(mul(zz, h), i)];
    },
    double([X, Y, Z]) {
      const [xx, yy] = [mul(X), mul(Y)];
      const u = mul(a, yy);
      const [c, t, e] = [add(xx, u), sub(xx, u), sub(sub(mul(add(X, Y)), xx), yy)];
      return [mul(c, t), mul(e, sub(c, mul(twiceD, mul(Z)))), mul(t, e)];
    },
  };
}

/** Double-and-add, from the top set bit. */
export const multiply = (law: Law, k: bigint, P: Point): Point =>
  [...k.toString(2).slice(1)].reduce((sum, bit) => {
    const doubled = law.double(sum);
    return bit === '1' ? law.add(doubled, P) : doubled;
  }, P);

/** Section 5: the isogenous curve's law, the way there, and a test of where the way back leads. */
export function isogenous(field: CountedField, r0: Element, r1: Element) {
  const { add, sub, mul, times, equal } = field;
  const [R1, R2] = [sub(r1, r0), sub(times(-2n, r0), r1)];
  const gap = sub(R1, R2);
  return {
    law: edwardsLaw(field, times(4n, R1), times(4n, R2)),
    image(x: Element, y: Element): Point {
      const ww = mul(sub(x, r0));
      const [plus, minus] = [add(mul(y), mul(gap, ww)), sub(mul(y), mul(gap, ww))];
      return [mul(sub(mul(R1, R2), ww), minus), mul(y, plus), mul(y, minus)];
    },
    returnsTo: ([X, Y, Z]: Point, [x, y, z]: Point): boolean =>
      equal(mul(mul(X), z), mul(times(4n, mul(Z)), sub(x, mul(r0, z)))) &&
      equal(mul(mul(gap, z), mul(X, Y)), mul(times(2n, y), sub(mul(Z), mul(Y)))),
  };
}
