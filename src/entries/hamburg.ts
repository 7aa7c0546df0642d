/** `curve9767/hamburg`: Mike Hamburg's curve over 2^252 - 2^232 - 1. Research. */

export * from '../curves/common.ts';
export type {
  HamburgEcdh,
  HamburgSchnorr,
  SharedSecretOptions,
  VerifyOptions,
} from '../curves/hamburg.ts';
export { ecdh, scalarMult, schnorr } from '../curves/hamburg.ts';
export type { PreparedKey } from '../keys/prepared-key.ts';
export type { VerifyingKey } from '../keys/public-key-types.ts';
export type { SignOptions } from '../schemes/entropy.ts';
