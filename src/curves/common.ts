/** What every subpath exports beside its curves, so that none needs the main entry. */

export { bytesToHex, hexToBytes } from '../encoding/hex.ts';
export type { KeyPair } from '../keys/key-functions.ts';
export type { PublicKey } from '../keys/public-key-types.ts';
export type { SecretKey } from '../keys/secret-key.ts';
export type { Bytes } from '../runtime/bytes.ts';
export { Curve9767Error, type ErrorCode } from '../runtime/errors.ts';
