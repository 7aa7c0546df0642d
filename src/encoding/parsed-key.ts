/** The result of the parsers of the standard formats, and the error messages that they share. */

/** Unvalidated views of the input, or of memory in the parser's scope. */
export interface ParsedKey {
  /** As a JWK names it. SEC 1 may omit it. */
  readonly curve?: string | undefined;
  readonly secret?: Uint8Array | undefined;
  /** A secret key may have any number of copies of its public key. */
  readonly publicKeys: readonly Uint8Array[];
  /** Set if the input has a public key block next to the secret key's. */
  readonly hasPublicBlock?: boolean;
}

export const ENCRYPTED = 'is an encrypted key: decrypt it first, as with `openssl pkey -in FILE`';
export const CERTIFICATE =
  'is a certificate or a request for one, not a key: once you trust it, `openssl x509` or `openssl req` with `-pubkey -noout` prints its key';
