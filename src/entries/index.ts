// This puts the WebAssembly first in a bundle, where gzip codes its text 2 KB shorter.
export { backend } from '../curves/curve9767/backend.ts';

// The remaining exports may be in any order.

export type { BackendName } from '../bindings/backend.ts';
export type { BackendChoice } from '../bindings/select.ts';
export * from '../curves/common.ts';
export {
  type DeriveKeyOptions,
  type EcdhSecretKey,
  ecdh,
  type SharedSecretOptions,
} from '../curves/curve9767/ecdh.ts';
export { sha3_256, shake256 } from '../curves/curve9767/hash.ts';
export type { HashName } from '../curves/curve9767/hash-names.ts';
export {
  hashToCurve,
  hashToCurveRaw,
  hashToScalar,
  type TagOptions,
} from '../curves/curve9767/hash-to-curve.ts';
export { type DecodeOptions, Point } from '../curves/curve9767/point.ts';
export { Scalar } from '../curves/curve9767/scalar.ts';
export type { SchnorrSecretKey, SignDigestOptions } from '../curves/curve9767/schnorr.ts';
export { schnorr } from '../curves/curve9767/schnorr.ts';
export type { Signer, Verifier } from '../curves/curve9767/streams.ts';
export type { PreparedKey } from '../keys/prepared-key.ts';
export type { PeerKey, VerifyingKey } from '../keys/public-key-types.ts';
export type { SignOptions } from '../schemes/entropy.ts';
export type { SignedMessage } from '../schemes/signature-batches.ts';
