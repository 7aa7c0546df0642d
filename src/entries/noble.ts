/** `curve9767/noble`: the API of @noble/curves 2, on raw bytes. */
import x448Module from '../generated/x448.ts';
import x25519Module from '../generated/x25519.ts';
import { createNobleMontgomery, type NobleMontgomery } from '../noble/montgomery.ts';

export { ed25519, type NobleEd25519 } from '../noble/ed25519.ts';
export { Curve9767Error, type ErrorCode } from '../runtime/errors.ts';
export type { NobleMontgomery };

export const x25519: NobleMontgomery = /* @__PURE__ */ createNobleMontgomery(x25519Module, 9);
export const x448: NobleMontgomery = /* @__PURE__ */ createNobleMontgomery(x448Module, 5);
