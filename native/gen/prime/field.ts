/** The header of one prime field: its constants, then its limbs for each kind of multiplier. */
import { limbsSource, MOST_SCALINGS, MOST_WEIGHT, mostFactor } from './limbs.ts';
import {
  bitLength,
  constant,
  defines,
  digitsOf,
  isSquare,
  modPow,
  negatedInverse,
  setBits,
} from './numbers.ts';
import { type FieldName, primes } from './primes.ts';

/** The declaration of a number below 2^(64 words), for the words that p takes. */
export const wordsOf = (name: string, x: bigint, p: bigint): string =>
  constant(name, digitsOf(x, 64, Math.ceil(bitLength(p) / 64)));

/** log2 of the Montgomery factor of special.h and p256_adx.h, in native/src/field/prime. */
const SATURATED_MONTGOMERY_BITS: Partial<Record<FieldName, bigint>> = { p252: 320n, p256: 256n };

export function fieldHeader(name: FieldName): string {
  const prime = primes[name];
  const { p } = prime;
  const twos = setBits(p - 1n)[0] as number;
  const odd = p >> BigInt(twos);
  let nonSquare = 2n;
  while (isSquare(nonSquare, p)) nonSquare++;
  const layouts = ([64, 52, 32] as const).map(
    (multiplier) =>
      `#if FP_MULTIPLIER == ${multiplier} && !defined(FP_SATURATED)\n${limbsSource(prime, multiplier)}\n#endif\n`,
  );
  const montgomeryBits = SATURATED_MONTGOMERY_BITS[name];
  if (montgomeryBits) {
    const one = (label: string, times: bigint): string =>
      wordsOf(label, modPow(2n, montgomeryBits * times, p), p);
    layouts.push(
      `#ifdef FP_SATURATED\n${one('FP_ONE', 1n)}\n${one('FP_ONE_SQUARED', 2n)}\n#endif\n`,
    );
  }
  return `#pragma once

${defines({
  FP_NAME: name,
  FP_BITS: bitLength(p),
  FP_MONTGOMERY: +(prime.reduction === 'montgomery'),
  FP_TWOS: twos,
  FP_P_NEGATED_INVERSE: `${negatedInverse(p, 64)}ull`,
  FP_MOST_WEIGHT: MOST_WEIGHT,
  FP_MOST_SCALINGS: MOST_SCALINGS,
  FP_MOST_FACTOR: mostFactor(prime),
})}
${wordsOf('FP_P', p, p)}
${wordsOf('FP_INVERSE_EXPONENT', p - 2n, p)}
${wordsOf('FP_ROOT_EXPONENT', odd / 2n, p)}
${wordsOf('FP_ROOT_OF_UNITY', modPow(nonSquare, odd, p), p)}

${layouts.join('\n')}`;
}
