/** `curve9767/hybrid`: post-quantum KEMs. A bundler keeps only the curve of the one that is imported. */
export * from '../curves/common.ts';
export { mlkem768Curve9767 } from '../curves/hybrid/mlkem768-curve9767.ts';
export { mlkem768X25519 } from '../curves/hybrid/mlkem768-x25519.ts';
export type { Encapsulation, HybridKem } from '../curves/hybrid/types.ts';
export type { PreparedKey } from '../keys/prepared-key.ts';
export type { PeerKey } from '../keys/public-key-types.ts';
