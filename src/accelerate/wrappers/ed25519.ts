import { createNoblePaths } from '../ed25519.ts';
import { type CurveOptions, type NobleCurve, wrapCurve } from '../noble-curves.ts';

export const wrapEd25519 = (curve: NobleCurve, options: CurveOptions): NobleCurve =>
  wrapCurve(curve, createNoblePaths(false), options);
