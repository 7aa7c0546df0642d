/** Arithmetic on public numbers, and their spelling in C. */

export const bitLength = (x: bigint): number => (x ? x.toString(2).length : 0);
export const power = (exponent: number): bigint => 1n << BigInt(exponent);
export const mask = (bits: number): bigint => power(bits) - 1n;
export const larger = (a: bigint, b: bigint): bigint => (a > b ? a : b);
export const smaller = (a: bigint, b: bigint): bigint => (a < b ? a : b);
export const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, i) => from + i);
export const setBits = (x: bigint): number[] =>
  range(0, bitLength(x)).filter((bit) => x & power(bit));

export const digitsOf = (
  x: bigint,
  radix: number,
  count = Math.ceil(bitLength(x) / radix),
): bigint[] => range(0, count).map((i) => (x >> BigInt(radix * i)) & mask(radix));
export const fromDigits = (digits: readonly bigint[], radix: number): bigint =>
  digits.reduce((sum, digit, i) => sum + digit * power(radix * i), 0n);

export const mod = (x: bigint, m: bigint): bigint => ((x % m) + m) % m;

export function modPow(base: bigint, exponent: bigint, m: bigint): bigint {
  let result = 1n;
  for (const bit of exponent.toString(2))
    result = mod(result * result * (bit === '1' ? base : 1n), m);
  return result;
}

export const divide = (a: bigint, b: bigint, p: bigint): bigint => mod(a * modPow(b, p - 2n, p), p);
export const isSquare = (x: bigint, p: bigint): boolean => modPow(x, p / 2n, p) === 1n;

/** -1/x modulo 2^bits, for Montgomery's reduction. */
export const negatedInverse = (x: bigint, bits: number): bigint =>
  modPow(-x, mask(bits - 1), power(bits));

/** For p = 3 mod 4, where it is the root that is itself a square, and for p = 5 mod 8. */
export function squareRoot(x: bigint, p: bigint): bigint {
  const first = modPow(x, p % 4n === 3n ? (p + 1n) / 4n : (p + 3n) / 8n, p);
  const root = [first, mod(first * modPow(2n, p / 4n, p), p)].find((r) => mod(r * r - x, p) === 0n);
  if (root === undefined) throw new Error(`${x} has no square root modulo ${p}`);
  return root;
}

export const literal = (x: bigint): string => (x < 4096n ? `${x}` : `0x${x.toString(16)}ull`);
export const list = (values: readonly bigint[]): string => `{${values.map(literal).join(', ')}}`;
export const constant = (name: string, values: readonly bigint[]): string =>
  `LOCAL const uint64_t ${name}[] = ${list(values)};`;
export const defines = (values: Record<string, string | number | bigint>): string =>
  Object.entries(values)
    .map(([name, value]) => `#define ${name} ${value}`)
    .join('\n');
