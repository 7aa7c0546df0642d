/** `curve9767/aead`: encryption under a shared key, with XChaCha20-Poly1305. */
export { bytesToHex, hexToBytes } from '../encoding/hex.ts';
export type { SecretKey } from '../keys/secret-key.ts';
export { type Aead, type AeadOptions, aead } from '../protocols/aead/aead.ts';
export type { AeadKey } from '../protocols/aead/keys.ts';
export type { OutputOptions } from '../protocols/output-options.ts';
export type { Bytes } from '../runtime/bytes.ts';
export { Curve9767Error, type ErrorCode } from '../runtime/errors.ts';
