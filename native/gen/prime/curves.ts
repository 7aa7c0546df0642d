/** The curves: one for each file of parameters/. Derived constants go into a header for each. */
import { readdirSync, readFileSync } from 'node:fs';
import { wordsOf } from './field.ts';
import {
  bitLength,
  constant,
  defines,
  digitsOf,
  divide,
  isSquare,
  literal,
  mod,
  negatedInverse,
  power,
  squareRoot,
} from './numbers.ts';
import { type FieldName, primes } from './primes.ts';

/** Numbers are decimal or hexadecimal strings. */
type Parameters = { readonly field: FieldName; readonly order: string } & (
  | /* v^2 = u^3 + A u^2 + u */ {
      readonly family: 'montgomery';
      A: string;
      u: string;
      cofactor: number;
      fasterLadder: 'adx' | 'avx2';
    }
  | /* likewise, with a compressed base point */ {
      readonly family: 'hamburg';
      A: string;
      tau: string;
    }
  | /* -x^2 + y^2 = 1 + d x^2 y^2 */ { readonly family: 'edwards'; d: string; x: string; y: string }
  | /* y^2 = x^3 - 3x + b */ { readonly family: 'weierstrass'; b: string; x: string; y: string }
  | /* and two roots of that cubic in GF(p)[t]/(t^3 + t + c) */ {
      readonly family: 'nist';
      b: string;
      x: string;
      y: string;
      c: number;
      r0: string[];
      r1: string[];
    }
);

export type Family = Parameters['family'];
export type Curve = Parameters & {
  readonly name: string;
  readonly p: bigint;
  readonly bytes: number;
};

const FOLDER = new URL('parameters/', import.meta.url);

export const curves: readonly Curve[] = readdirSync(FOLDER)
  .sort()
  .map((file) => {
    const parameters: Parameters = JSON.parse(readFileSync(new URL(file, FOLDER), 'utf8'));
    const { p } = primes[parameters.field];
    return {
      ...parameters,
      name: file.replace('.json', ''),
      p,
      bytes: Math.ceil(bitLength(p) / 8),
    };
  });

/** Returns true for the curve of native/src/field/prime/p256_adx.h. */
export const hasNistAdxKernel = ({ field }: Curve): boolean => field === 'p256';

/** How many signed combs a curve has, their teeth, and the bits from one tooth to the next. */
export function combOf({ family, p }: Curve): { combs: number; teeth: number; spacing: number } {
  if (family === 'hamburg') return { combs: 5, teeth: 5, spacing: 10 };
  if (family === 'edwards') return { combs: 13, teeth: 5, spacing: 4 };
  const [combs, teeth] = family === 'montgomery' ? [4, 5] : [11, 6];
  return { combs, teeth, spacing: Math.ceil(bitLength(p) / (combs * teeth)) };
}

interface Constants {
  readonly macros: Record<string, number | bigint | string>;
  readonly elements: Record<string, bigint>;
}

/**
 * A Montgomery curve with the Edwards curve -x^2 + y^2 = 1 + d x^2 y^2, by x = c u/v and
 * y = (u - 1)/(u + 1), where c^2 = -(A + 2). If there is no such c, -u and -A take their places.
 */
function montgomeryConstants(
  curve: Curve,
  A: bigint,
  u: bigint,
  vOf: (square: bigint) => bigint,
): Constants {
  const { p } = curve;
  const sign = isSquare(-A - 2n, p) ? 1n : -1n;
  const c = squareRoot(-sign * A - 2n, p);
  const v = vOf(u ** 3n + A * u * u + u);
  const x = sign > 0n ? divide(c * u, v, p) : squareRoot(divide((2n - A) * u * u, -v * v, p), p);
  const y = divide(sign * u - 1n, sign * u + 1n, p);
  const d = divide(2n - sign * A, 2n + sign * A, p);
  if (mod(y * y - x * x - 1n - d * x * x * y * y, p))
    throw new Error(`${curve.name}: bad base point`);
  const a24 = divide(A + 2n, 4n, p);
  return {
    macros: {
      SMALL_A24: a24 < power(19) ? a24 : 0,
      EDWARDS_NEGATES_U: +(sign < 0n),
    },
    elements: { CURVE_A: A, CURVE_A24: a24, EDWARDS_C: c, EDWARDS_D: d, BASE_X: x, BASE_Y: y },
  };
}

/** What native/src/scalar/scalar.h asks of its includer. */
function orderMacros(order: bigint): Constants['macros'] {
  const list = (x: bigint): string => digitsOf(x, 64, 4).reverse().map(literal).join(', ');
  return {
    ORDER_BITS: bitLength(order),
    ORDER_WORDS: list(order),
    ORDER_R1: list(power(256) % order),
    ORDER_R2: list(power(512) % order),
    ORDER_NEGATED_INVERSE: literal(negatedInverse(order, 64)),
  };
}

function constantsOf(curve: Curve): Constants {
  const { p } = curve;
  const order = BigInt(curve.order);
  if (curve.family === 'montgomery') {
    const { macros, elements } = montgomeryConstants(
      curve,
      BigInt(curve.A),
      BigInt(curve.u),
      (square) => squareRoot(square, p),
    );
    return {
      macros: {
        ...macros,
        COFACTOR: curve.cofactor,
        ADX_BEATS_AVX2: +(curve.fasterLadder === 'adx'),
        SCALAR_BITS: bitLength(p),
      },
      elements,
    };
  }
  if (curve.family === 'hamburg') {
    const tau = BigInt(curve.tau);
    const vOf = (square: bigint): bigint => squareRoot(square, p) * (isSquare(tau, p) ? 1n : -1n);
    const { macros, elements } = montgomeryConstants(
      curve,
      BigInt(curve.A),
      divide(1n, tau * tau, p),
      vOf,
    );
    return {
      macros: {
        ...macros,
        SCALAR_BITS: bitLength(order),
        ADX_BEATS_AVX2: 1,
        A24_FRACTION: divide((BigInt(curve.A) - 2n) * power(64), 4n, p),
        ...orderMacros(order),
      },
      elements,
    };
  }
  if (curve.family === 'edwards') {
    const elements = {
      EDWARDS_D: BigInt(curve.d),
      BASE_X: BigInt(curve.x),
      BASE_Y: BigInt(curve.y),
      ONE_HALF: divide(1n, 2n, p),
    };
    return { macros: orderMacros(order), elements };
  }
  const b = BigInt(curve.b);
  const macros = { SMALL_B: b < power(16) ? b : 0, SCALAR_BITS: bitLength(order) };
  const elements = {
    CURVE_B: b,
    CURVE_3B: (3n * b) % p,
    BASE_X: BigInt(curve.x),
    BASE_Y: BigInt(curve.y),
  };
  if (curve.family !== 'nist') return { macros, elements };
  const ADX_BEATS_IFMA = +hasNistAdxKernel(curve);
  return { macros: { ...macros, CUBIC_C: curve.c, ADX_BEATS_IFMA }, elements };
}

/** Elements of GF(p^3), as three coefficients one after another. */
function cubicConstants(curve: Curve): string[] {
  if (curve.family !== 'nist') return [];
  const { p } = curve;
  // The roots sum to 0, so R1 = r1 - r0 and R2 = r2 - r0 = -r1 - 2 r0.
  const of = (name: string, combine: (r0: bigint, r1: bigint) => bigint): string =>
    constant(
      name,
      curve.r0.flatMap((r0, i) =>
        digitsOf(
          mod(combine(BigInt(r0), BigInt(curve.r1[i] as string)), p),
          64,
          Math.ceil(curve.bytes / 8),
        ),
      ),
    );
  return [
    of('ROOT_0', (r0) => r0),
    of('ROOT_GAP_1', (r0, r1) => r1 - r0),
    of('ROOT_GAP_2', (r0, r1) => -r1 - 2n * r0),
  ];
}

export function curveHeader(curve: Curve): string {
  const { macros, elements } = constantsOf(curve);
  const { combs: COMBS, teeth: TEETH, spacing: COMB_SPACING } = combOf(curve);
  const numbers = Object.entries({ ORDER: BigInt(curve.order), ...elements });
  return `#pragma once
#include "../../../base/compiler.h"

${defines({ [`FAMILY_${curve.family.toUpperCase()}`]: 1, FIELD_HEADER: `"generated/${curve.field}.h"`, ...macros, COMBS, TEETH, COMB_SPACING })}
${[...numbers.map(([name, x]) => wordsOf(name, x, curve.p)), ...cubicConstants(curve)].join('\n')}
`;
}
