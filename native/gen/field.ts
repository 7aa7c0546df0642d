/** The constants of GF(9767^19) that are too many to write by hand. */
const P = 9767n;
const DEGREE = 19;
const MAP_BYTES = 48;
/** z^p = 2^((p - 1) / 19) z. */
const OMEGA = 2n ** ((P - 1n) / BigInt(DEGREE)) % P;

const range = (length: number): bigint[] => Array.from({ length }, (_, i) => BigInt(i));

function frobenius(j: bigint): string {
  const fractions = range(DEGREE).map((i) => (((OMEGA ** (i * j) % P) << 31n) + P / 2n) / P);
  const high = fractions.map((f) => BigInt.asIntN(16, f >> 15n));
  const low = fractions.map((f) => f & 0x7fffn);
  return `static const multipliers FROBENIUS_${j} = {
#ifdef WORD_MULTIPLIERS
  {${fractions.map((f) => `${2n * f}u`).join(', ')}}
#elif defined(POWER_MULTIPLIERS)
  ${2n * (fractions[1] as bigint)}u
#else
  {{${high.join(', ')}}},
  {{${low.join(', ')}}}
#endif
};`;
}

export function fieldConstants(): string {
  const weights = range(DEGREE).map((k) => range(MAP_BYTES).map((i) => (256n ** i / P ** k) % P));
  return `#pragma once
#include "../params.h"

/* Raising to the power p^j multiplies coefficient i by ${OMEGA}^(i j). */
${[1n, 2n, 4n, 8n, 9n].map(frobenius).join('\n')}

#ifndef __wasm__
/* Digit k of 256^i in base p. */
static const int16_t BYTE_WEIGHTS[${DEGREE}][${MAP_BYTES}] = {
${weights.map((row) => `  {${row.join(', ')}},`).join('\n')}
};
#endif
`;
}
