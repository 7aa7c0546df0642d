/** The types of public key arguments and results. */
import type { PreparedKey } from './prepared-key.ts';

/**
 * The bytes of a public key. The brand exists only in the type: it makes the compiler reject a key
 * of another kind, and accept a plain `Uint8Array`.
 */
export type PublicKey<Kind extends string = string> = Uint8Array & {
  // biome-ignore lint/suspicious/noExplicitAny: a kind of `string` must match every brand, both ways.
  readonly '~kind'?: string extends Kind ? any : Kind;
};
export type PeerKey<Kind extends string = string> = PublicKey<Kind> | PreparedKey;
export type VerifyingKey<Kind extends string = string> = PeerKey<Kind>;

/** The `format` of age's keys, for the kinds that have it. */
export type AgeFormat<Kind extends string> = Kind extends 'x25519' | 'mlkem768x25519'
  ? 'age'
  : never;
