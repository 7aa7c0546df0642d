/** One side of a handshake. */
import { runWithPendingLimit } from '../../bindings/pending-limit.ts';
import { NUMBER_PREFIX_BYTES } from '../../generated/noise.ts';
import { freezeApi } from '../../runtime/api.ts';
import type { Bytes } from '../../runtime/bytes.ts';
import { DISPOSE, INTERNAL, OpaqueSecret, OpaqueType } from '../../secret/opaque.ts';
import { rejectState } from './errors.ts';
import { checkLive, destroySession, getProvedPeer, isDone, type Session } from './session.ts';
import { runStep, runStepAsync } from './steps.ts';
import { Ciphers, TRANSPORT, Transport } from './transport.ts';

export const HANDSHAKE: OpaqueType<Session> = new OpaqueType(
  'Handshake',
  2,
  'initiator or responder',
  'a copy would reuse nonces',
);

function createTransport(session: Session, prefixLength: number): Transport {
  checkLive(session);
  if (session.stage === 'transport')
    rejectState('transport() or datagrams() was already called on this handshake');
  if (!isDone(session)) rejectState('this handshake is not done');
  const transport = new Transport(INTERNAL, TRANSPORT, new Ciphers(session, prefixLength));
  session.stage = 'transport';
  return transport;
}

/** One side of a handshake, from `initiator` or `responder`. */
export class Handshake extends OpaqueSecret {
  /**
   * Writes this side's next message.
   *
   * @param payload Data to include, which requires `handshakePayloads: true`.
   * @returns The message to send.
   * @throws `ERR_INVALID_STATE` out of turn, `ERR_INVALID_ARGUMENT` if `payload` is too long or not
   * allowed, or `ERR_KEY_DESTROYED` if the message requires a destroyed `secretKey`.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { noise } from 'curve9767/noise';
   * const [client, server] = [noise(ecdh).initiator('NN'), noise(ecdh).responder('NN')];
   * console.log(client.write().length); // 32
   * ```
   */
  write(payload?: Uint8Array): Bytes {
    return runStep(HANDSHAKE.read(this), 'write', payload);
  }

  /**
   * Reads the peer's next message. An invalid one changes nothing.
   *
   * @param message A result of the peer's `write`.
   * @returns The payload, which may be empty.
   * @throws `ERR_DECRYPTION_FAILED` if `message` is invalid, `ERR_INVALID_STATE` out of turn, or
   * `ERR_UNTRUSTED_PEER` if `trusts` does not return `true`, which ends the handshake.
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
  read(message: Uint8Array): Bytes {
    return runStep(HANDSHAKE.read(this), 'read', message);
  }

  /**
   * `write`, with its exchanges in one batch with those of other sessions.
   *
   * @param payload Data to include, which requires `handshakePayloads: true`.
   * @returns The message to send.
   * @throws The errors of `write`, as rejections.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { noise } from 'curve9767/noise';
   * const [client, server] = [noise(ecdh).initiator('NN'), noise(ecdh).responder('NN')];
   * console.log((await client.writeAsync()).length); // 32
   * ```
   */
  async writeAsync(payload?: Uint8Array): Promise<Bytes> {
    return await runStepAsync(HANDSHAKE.read(this), 'write', payload, runWithPendingLimit);
  }

  /**
   * `read`, batched like `writeAsync`. It awaits a promise from `trusts`. That wait does not count
   * towards the limit on pending calls, and `destroy()` ends it with `ERR_INVALID_STATE`.
   *
   * @param message A result of the peer's `write`.
   * @returns The payload, which may be empty.
   * @throws The errors of `read`, as rejections.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { noise } from 'curve9767/noise';
   * const [client, server] = [noise(ecdh).initiator('NN'), noise(ecdh).responder('NN')];
   * await server.readAsync(client.write());
   * console.log(server.done); // false
   * ```
   */
  async readAsync(message: Uint8Array): Promise<Bytes> {
    return await runStepAsync(HANDSHAKE.read(this), 'read', message, runWithPendingLimit);
  }

  /** Whether every message has been written or read. */
  get done(): boolean {
    return isDone(HANDSHAKE.read(this));
  }

  /** The peer's static key, once the peer has proved in this session that it holds the secret key. */
  get peerPublicKey(): Bytes | undefined {
    return getProvedPeer(HANDSHAKE.read(this));
  }

  /**
   * Starts a transport for messages that arrive whole and in order.
   *
   * @returns A transport, which now owns the session's keys.
   * @throws `ERR_INVALID_STATE` if the handshake is not done, or has already returned a transport.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { noise } from 'curve9767/noise';
   * const [client, server] = [noise(ecdh).initiator('NN'), noise(ecdh).responder('NN')];
   * server.read(client.write());
   * client.read(server.write());
   * const message = new TextEncoder().encode('hello');
   * console.log(new TextDecoder().decode(server.transport().decrypt(client.transport().encrypt(message)))); // hello
   * ```
   */
  transport(): Transport {
    return createTransport(HANDSHAKE.read(this), 0);
  }

  /**
   * Starts a transport for messages that may be lost or reordered. It accepts each one once, within
   * 1,024 of the newest.
   *
   * @returns A transport, which now owns the session's keys.
   * @throws `ERR_INVALID_STATE` if the handshake is not done, or has already returned a transport.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { noise } from 'curve9767/noise';
   * const [client, server] = [noise(ecdh).initiator('NN'), noise(ecdh).responder('NN')];
   * server.read(client.write());
   * client.read(server.write());
   * const [from, to] = [client.datagrams(), server.datagrams()];
   * from.encrypt(Uint8Array.of(1)); // This one is lost.
   * console.log(to.decrypt(from.encrypt(Uint8Array.of(2)))[0]); // 2
   * ```
   */
  datagrams(): Transport {
    return createTransport(HANDSHAKE.read(this), NUMBER_PREFIX_BYTES);
  }

  /**
   * Wipes the handshake's secrets. It does not affect a transport that the handshake has returned.
   *
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { noise } from 'curve9767/noise';
   * noise(ecdh).initiator('NN').destroy();
   * ```
   */
  override destroy(): void {
    const session = HANDSHAKE.read(this);
    if (session.stage !== 'transport') destroySession(session);
  }
}
Handshake.prototype[DISPOSE] = Handshake.prototype.destroy;
freezeApi(Handshake);
