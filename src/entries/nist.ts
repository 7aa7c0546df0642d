/** `curve9767/nist`. A bundler keeps only the curves that are imported. */
import { createNistCurve, type NistCurve, type RouteOptions } from '../curves/nist.ts';
import p192Module from '../generated/p192.ts';
import p224Module from '../generated/p224.ts';
import p256Module from '../generated/p256.ts';
import p384Module from '../generated/p384.ts';
import p521Module from '../generated/p521.ts';

export * from '../curves/common.ts';
export type { Jwk } from '../encoding/jwk.ts';
export type { NistCurve, RouteOptions };

/** P-192, or prime192v1. Withdrawn: only for keys that already exist. */
export const p192: NistCurve<'p192'> = /* @__PURE__ */ createNistCurve(p192Module);
/** P-224, or secp224r1. */
export const p224: NistCurve<'p224'> = /* @__PURE__ */ createNistCurve(p224Module);
/** P-256, or prime256v1. */
export const p256: NistCurve<'p256'> = /* @__PURE__ */ createNistCurve(p256Module);
/** P-384, or secp384r1. */
export const p384: NistCurve<'p384'> = /* @__PURE__ */ createNistCurve(p384Module);
/** P-521, or secp521r1. */
export const p521: NistCurve<'p521'> = /* @__PURE__ */ createNistCurve(p521Module);
