/** Sessions, by the Noise Protocol Framework with ChaChaPoly and SHA256. */
import { freezeApi, withArityCheck } from '../../runtime/api.ts';
import { readOptions } from '../../runtime/arguments.ts';
import { describeType, rejectArgument } from '../../runtime/errors.ts';
import { type ProtocolCurve, readAgreement } from '../../schemes/protocol-agreement.ts';
import { INTERNAL } from '../../secret/opaque.ts';
import type { DuplexLike } from '../stream-types.ts';
import { HANDSHAKE, Handshake } from './handshake.ts';
import type { ConnectOptions, HandshakeOptions, Pattern } from './options.ts';
import { type Role, startSession } from './session.ts';
import { type Connection, openConnection } from './streams.ts';

export interface Noise<Kind extends string> {
  /**
   * Starts the side that writes the first message.
   *
   * @param pattern The handshake pattern, such as `NK` or `XXpsk3`.
   * @param options The options that `pattern` requires of this side.
   * @returns The handshake.
   * @throws `ERR_INVALID_ARGUMENT` for an unknown pattern or a missing or unused option,
   * `ERR_INVALID_POINT` for an invalid `peerPublicKey`, or `ERR_INVALID_KEY` for a blank `psk`.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { noise } from 'curve9767/noise';
   * const peerPublicKey = ecdh.keygen().publicKey;
   * console.log(noise(ecdh).initiator('NK', { peerPublicKey }).write().length); // 48
   * ```
   */
  initiator(pattern: Pattern, options?: HandshakeOptions<Kind>): Handshake;
  /**
   * Starts the side that reads the first message.
   *
   * @param pattern The handshake pattern, such as `NK` or `XXpsk3`.
   * @param options The options that `pattern` requires of this side.
   * @returns The handshake.
   * @throws `ERR_INVALID_ARGUMENT` for an unknown pattern or a missing or unused option,
   * `ERR_INVALID_POINT` for an invalid `peerPublicKey`, or `ERR_INVALID_KEY` for a blank `psk`.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { noise } from 'curve9767/noise';
   * using server = noise(ecdh).responder('NK', { secretKey: ecdh.keygen().secretKey });
   * console.log(server.done); // false
   * ```
   */
  responder(pattern: Pattern, options?: HandshakeOptions<Kind>): Handshake;
  /**
   * Runs the initiator's handshake over web streams of bytes, and aborts them if it fails.
   *
   * @param duplex `{ readable, writable }`, which must be unlocked.
   * @param pattern The handshake pattern, such as `NK` or `XXpsk3`.
   * @param options The options that `pattern` requires of this side.
   * @returns The connection, once the handshake is done.
   * @throws The errors of `initiator` and of `Handshake.read`, the streams' errors, or `signal.reason`.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { noise } from 'curve9767/noise';
   * const { secretKey, publicKey } = ecdh.keygen();
   * const [up, down] = [new TransformStream(), new TransformStream()];
   * const [client, server] = await Promise.all([
   *   noise(ecdh).connect({ readable: down.readable, writable: up.writable }, 'NK', { peerPublicKey: publicKey }),
   *   noise(ecdh).accept({ readable: up.readable, writable: down.writable }, 'NK', { secretKey }),
   * ]);
   * new Blob(['hello']).stream().pipeTo(client.writable);
   * console.log(await new Response(server.readable).text()); // hello
   * ```
   */
  connect(
    duplex: DuplexLike,
    pattern: Pattern,
    options?: ConnectOptions<Kind>,
  ): Promise<Connection>;
  /**
   * Runs the responder's handshake over web streams of bytes, and aborts them if it fails.
   *
   * @param duplex `{ readable, writable }`, which must be unlocked.
   * @param pattern The handshake pattern, such as `NK` or `XXpsk3`.
   * @param options The options that `pattern` requires of this side.
   * @returns The connection, once the handshake is done.
   * @throws The errors of `responder` and of `Handshake.read`, the streams' errors, or `signal.reason`.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { noise } from 'curve9767/noise';
   * const { secretKey, publicKey } = ecdh.keygen();
   * const [up, down] = [new TransformStream(), new TransformStream()];
   * const [client, server] = await Promise.all([
   *   noise(ecdh).connect({ readable: down.readable, writable: up.writable }, 'NK', { peerPublicKey: publicKey }),
   *   noise(ecdh).accept({ readable: up.readable, writable: down.writable }, 'NK', { secretKey }),
   * ]);
   * new Blob(['hello']).stream().pipeTo(client.writable);
   * console.log(await new Response(server.readable).text()); // hello
   * ```
   */
  accept(duplex: DuplexLike, pattern: Pattern, options?: ConnectOptions<Kind>): Promise<Connection>;
}

const SESSION_OPTIONS = ['secretKey', 'peerPublicKey', 'psk', 'prologue', 'trusts'] as const;
const HANDSHAKE_OPTIONS = [...SESSION_OPTIONS, 'handshakePayloads'] as const;
const CONNECT_OPTIONS = [...SESSION_OPTIONS, 'signal'] as const;

function readSignal(signal: unknown): AbortSignal | undefined {
  if (signal === undefined || describeType(signal) === 'an AbortSignal')
    return signal as AbortSignal;
  return rejectArgument('options.signal', 'an AbortSignal', describeType(signal));
}

/**
 * Noise over a curve.
 *
 * @param curve `ecdh` from `curve9767`, or `x25519` from `curve9767/montgomery`.
 * @returns The calls that start a session on that curve.
 * @throws `ERR_INVALID_ARGUMENT` for any other `curve`.
 * @example
 * ```ts
 * import { ecdh } from 'curve9767';
 * import { noise } from 'curve9767/noise';
 * const [client, server] = [noise(ecdh).initiator('NN'), noise(ecdh).responder('NN')];
 * server.read(client.write());
 * client.read(server.write());
 * console.log(client.done); // true
 * ```
 */
export const noise = /* @__PURE__ */ withArityCheck(
  'noise',
  <Kind extends string>(curve: ProtocolCurve<Kind>): Noise<Kind> => {
    const agreement = readAgreement(curve);
    const createStart =
      (role: Role) =>
      (pattern: Pattern, options?: unknown): Handshake => {
        const session = startSession(
          agreement,
          role,
          pattern,
          readOptions(options, HANDSHAKE_OPTIONS),
        );
        return new Handshake(INTERNAL, HANDSHAKE, session);
      };
    const createConnect =
      (role: Role) =>
      async (duplex: DuplexLike, pattern: Pattern, options?: unknown): Promise<Connection> => {
        const values = readOptions(options, CONNECT_OPTIONS);
        const signal = readSignal(values.signal);
        return openConnection(startSession(agreement, role, pattern, values), duplex, signal);
      };
    return freezeApi<Noise<Kind>>({
      initiator: createStart('initiator'),
      responder: createStart('responder'),
      connect: createConnect('initiator'),
      accept: createConnect('responder'),
    });
  },
);
