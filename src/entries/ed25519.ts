/** `curve9767/ed25519`. */
export * from '../curves/common.ts';
export { type Ed25519, type Ed25519SecretKey, ed25519 } from '../curves/ed25519/ed25519.ts';
export type { Jwk } from '../encoding/jwk.ts';
export type { PreparedKey } from '../keys/prepared-key.ts';
export type { VerifyingKey } from '../keys/public-key-types.ts';
export type { SignedMessage } from '../schemes/signature-batches.ts';
