/** The generated sources of the prime fields. */
import type { Outputs } from '../outputs.ts';
import { adxFile, adxSource } from './adx.ts';
import { curves } from './curves.ts';
import { fieldHeader } from './field.ts';
import { type FieldName, primes } from './primes.ts';

const withAdx = curves.filter((curve) => curve.family === 'montgomery');

export const primeOutputs: Outputs = {
  'native/src/field/prime/generated/adx.S': () =>
    adxFile(withAdx.map(({ field, p }) => adxSource(field, p))),
};

for (const field of Object.keys(primes) as FieldName[]) {
  primeOutputs[`native/src/field/prime/generated/${field}.h`] = () => fieldHeader(field);
}
