import { createStandardFormats } from '../encoding/standard-formats.ts';
import native from '../generated/x448.ts';
import type { Standard } from '../keys/standard-formats.ts';
import { createMontgomeryCurve, type MontgomeryCurve } from './montgomery.ts';

export type X448 = Standard<MontgomeryCurve<'x448'>, 'x448'>;

/** X448 of RFC 7748, over 2^448 - 2^224 - 1. A standard. */
export const x448: X448 = createMontgomeryCurve(
  native,
  createStandardFormats('X448', native.bytes),
) as X448;
