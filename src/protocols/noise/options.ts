/** The patterns and options of a session. */
import type { PeerKey } from '../../keys/public-key-types.ts';
import type { SecretKey } from '../../keys/secret-key.ts';
import type { Bytes } from '../../runtime/bytes.ts';

type Letters = `${'N' | 'K' | 'X' | 'I'}${'N' | 'K' | 'X'}`;
/** The first letter describes the initiator's static key, and the second the responder's. */
export type Pattern = `${Letters}${'' | `psk${0 | 1 | 2}`}` | `X${'N' | 'K' | 'X'}psk3`;

/** An option that the pattern uses on this side is required, and any other is an error. */
export interface SessionOptions<Kind extends string> {
  /** This side's static key, unless its letter is N. */
  readonly secretKey?: SecretKey<Kind> | undefined;
  /** The peer's static key, if the peer's letter is K. A prepared key is faster. */
  readonly peerPublicKey?: PeerKey<Kind> | undefined;
  /** 32 random bytes that both sides hold, if the pattern's name contains `psk`. */
  readonly psk?: Uint8Array | undefined;
  /** Data that both sides must agree on, such as the application and its version. */
  readonly prologue?: string | Uint8Array | undefined;
  /** If the peer's letter is X or I. Only `true` accepts its key. A promise requires `readAsync`. */
  readonly trusts?: ((publicKey: Bytes) => boolean | PromiseLike<boolean>) | undefined;
}

export interface HandshakeOptions<Kind extends string> extends SessionOptions<Kind> {
  /** Allows payloads in the handshake, which may be unencrypted or replayable. */
  readonly handshakePayloads?: boolean | undefined;
}

export interface ConnectOptions<Kind extends string> extends SessionOptions<Kind> {
  /** Aborts a handshake that is not done, as `AbortSignal.timeout` can. It has no effect later. */
  readonly signal?: AbortSignal | undefined;
}
