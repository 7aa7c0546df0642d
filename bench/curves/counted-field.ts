/** GF(p) and GF(p^3) in BigInt, counting operations as Wronski's paper does. */
import { mod } from '../../native/gen/prime/numbers.ts';

/** The coefficients of 1, t and t^2. An element of GF(p) has only the first. */
export type Element = readonly bigint[];

export interface Count {
  /** Squares and products by a curve's constant count too. */
  readonly products: number;
  /** So do differences, and multiples by 2 or 3. */
  readonly sums: number;
}

export class CountedField {
  #products = 0;
  #sums = 0;
  readonly p: bigint;
  readonly c: bigint;

  /** The extension is by t^3 + t + c. */
  constructor(p: bigint, c: bigint) {
    this.p = p;
    this.c = c;
  }

  #linear(a: Element, b: Element, factor: bigint): Element {
    this.#sums++;
    return [0, 1, 2].map((i) => mod((a[i] ?? 0n) + factor * (b[i] ?? 0n), this.p));
  }

  add = (a: Element, b: Element): Element => this.#linear(a, b, 1n);
  sub = (a: Element, b: Element): Element => this.#linear(a, b, -1n);
  times = (factor: bigint, a: Element): Element => this.#linear([], a, factor);

  mul = (a: Element, b: Element = a): Element => {
    this.#products++;
    const z = (k: number): bigint => a.reduce((sum, x, i) => sum + x * (b[k - i] ?? 0n), 0n);
    const [t3, t4] = [z(3), z(4)];
    return [z(0) - this.c * t3, z(1) - t3 - this.c * t4, z(2) - t4].map((x) => mod(x, this.p));
  };

  equal = (a: Element, b: Element): boolean => this.sub(a, b).every((x) => !x);

  count(run: () => unknown): Count {
    const [products, sums] = [this.#products, this.#sums];
    run();
    return { products: this.#products - products, sums: this.#sums - sums };
  }
}
