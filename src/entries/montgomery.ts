/** `curve9767/montgomery`. A bundler keeps only the curves that are imported. */
import { createMontgomeryCurve, type MontgomeryCurve } from '../curves/montgomery.ts';
import m4058Module from '../generated/m4058.ts';
import m4698Module from '../generated/m4698.ts';
import m952902Module from '../generated/m952902.ts';
import m996558Module from '../generated/m996558.ts';
import m1504058Module from '../generated/m1504058.ts';

export * from '../curves/common.ts';
export { type X448, x448 } from '../curves/x448.ts';
export { type X25519, x25519 } from '../curves/x25519.ts';
export type { Jwk } from '../encoding/jwk.ts';
export type { PreparedKey } from '../keys/prepared-key.ts';
export type { PeerKey } from '../keys/public-key-types.ts';
export type { MontgomeryCurve };

/** M[4698], over 2^251 - 9. Research. */
export const m4698: MontgomeryCurve<'m4698'> = /* @__PURE__ */ createMontgomeryCurve(m4698Module);
/** M[4058], over 2^444 - 17. Research. */
export const m4058: MontgomeryCurve<'m4058'> = /* @__PURE__ */ createMontgomeryCurve(m4058Module);
/** M[996558], over 2^506 - 45, with base u = 4. Research. */
export const m996558: MontgomeryCurve<'m996558'> =
  /* @__PURE__ */ createMontgomeryCurve(m996558Module);
/** M[952902], over 2^510 - 75. Research. */
export const m952902: MontgomeryCurve<'m952902'> =
  /* @__PURE__ */ createMontgomeryCurve(m952902Module);
/** M[1504058], over 2^521 - 1. Research. */
export const m1504058: MontgomeryCurve<'m1504058'> =
  /* @__PURE__ */ createMontgomeryCurve(m1504058Module);
