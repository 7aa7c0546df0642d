import native from '../../generated/x448.ts';
import { createMontgomeryPaths } from '../montgomery.ts';
import { type CurveOptions, type NobleCurve, wrapCurve } from '../noble-curves.ts';

export const wrapX448 = (curve: NobleCurve, options: CurveOptions): NobleCurve =>
  wrapCurve(curve, createMontgomeryPaths(native), options);
