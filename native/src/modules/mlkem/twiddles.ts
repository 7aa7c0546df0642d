/** Writes the powers of 17 that ML-KEM's transforms use, from section 4.3 of FIPS 203. */
const MODULUS = 3329n;
const ROOT = 17n;
const ROOT_ORDER = 256;

const reverseBits = (index: number): number =>
  Number.parseInt([...index.toString(2).padStart(7, '0')].reverse().join(''), 2);

/** Returns the representative of the smallest magnitude. */
function computePower(exponent: number): bigint {
  const power = ROOT ** BigInt(exponent) % MODULUS;
  return power > MODULUS / 2n ? power - MODULUS : power;
}

function formatList(name: string, getExponent: (reversedIndex: number) => number): string {
  const entries = Array.from({ length: 128 }, (_, index) => {
    const separator = index % 10 ? ' ' : ' \\\n  ';
    return `${separator}X(${computePower(getExponent(reverseBits(index)))})`;
  });
  return `#define ${name}(X)${entries.join('')}\n`;
}

export const formatTwiddles = (): string =>
  [
    '#pragma once\n',
    formatList('FORWARD_TWIDDLES', (index) => index),
    formatList('INVERSE_TWIDDLES', (index) => ROOT_ORDER - index),
    formatList('PRODUCT_TWIDDLES', (index) => 2 * index + 1),
  ].join('\n');
