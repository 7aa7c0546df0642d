/** `curve9767/noise`. It holds no curve: pass it `ecdh` or `x25519`. */
export * from '../curves/common.ts';
export type { PreparedKey } from '../keys/prepared-key.ts';
export type { PeerKey } from '../keys/public-key-types.ts';
export type { Handshake } from '../protocols/noise/handshake.ts';
export { type Noise, noise } from '../protocols/noise/noise.ts';
export type {
  ConnectOptions,
  HandshakeOptions,
  Pattern,
  SessionOptions,
} from '../protocols/noise/options.ts';
export type { Connection, Duplex } from '../protocols/noise/streams.ts';
export type { Transport } from '../protocols/noise/transport.ts';
export type { OutputOptions } from '../protocols/output-options.ts';
