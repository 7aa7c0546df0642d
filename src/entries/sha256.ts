/** `curve9767/sha256`: synchronous and incremental SHA-256, with HMAC and HKDF. */

export { bytesToHex, hexToBytes } from '../encoding/hex.ts';
export { equalBytes, type HkdfOptions, hkdf, hmac } from '../protocols/hmac.ts';
export { type Hasher, type Sha256, sha256 } from '../protocols/sha256.ts';
export type { Bytes } from '../runtime/bytes.ts';
export { Curve9767Error, type ErrorCode } from '../runtime/errors.ts';
