/** The constants of SHA-256 and SHA-512, from their definition in FIPS 180-4. */

/** The first bits of the fraction of a root. */
function rootBits(prime: number, degree: bigint, bits: number): string {
  const power = BigInt(prime) << (BigInt(bits) * degree);
  let root = 0n;
  for (let bit = 256n << BigInt(bits); bit; bit >>= 1n) {
    if ((root | bit) ** degree <= power) root |= bit;
  }
  const digits = BigInt.asUintN(bits, root).toString(16);
  return `0x${digits.padStart(bits / 4, '0')}`;
}

/** `bits` are those of a word. */
export function sha2Constants(bits: 32 | 64, rounds: number): string {
  const primes: number[] = [];
  for (let n = 2; primes.length < rounds; n++)
    if (primes.every((prime) => n % prime)) primes.push(n);
  const table = (name: string, count: number, degree: bigint): string => {
    const words = primes.slice(0, count).map((prime) => rootBits(prime, degree, bits));
    return `LOCAL const uint${bits}_t SHA${8 * bits}_${name}[${count}] = {${words.join(', ')}};\n`;
  };
  return `#pragma once
#include "../../base/compiler.h"

${table('START', 8, 2n)}${table('K', rounds, 3n)}`;
}
