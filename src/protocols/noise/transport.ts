/** The messages that follow a handshake. */
import { runCipherCall } from '../../bindings/output.ts';
import * as native from '../../generated/noise.ts';
import { freezeApi } from '../../runtime/api.ts';
import { readOptions } from '../../runtime/arguments.ts';
import { readBytes } from '../../runtime/byte-arguments.ts';
import {
  type Bytes,
  copyBytes,
  createView,
  getByteLength,
  rejectGrowth,
} from '../../runtime/bytes.ts';
import { rejectArgument } from '../../runtime/errors.ts';
import { OpaqueSecret, OpaqueType } from '../../secret/opaque.ts';
import type { SecretScope } from '../../secret/scope.ts';
import type { OutputOptions } from '../output-options.ts';
import { rejectMessage, rejectState } from './errors.ts';
import { checkLive, getProvedPeer, type Session } from './session.ts';

export const MAX_PLAINTEXT_BYTES: number = native.MAX_MESSAGE_BYTES - native.TAG_BYTES;

/** The two ciphers of a session whose handshake is done. The core updates their counts. */
export class Ciphers {
  readonly session: Session;
  readonly scope: SecretScope;
  readonly handshakeHash: Bytes;
  /** The length of the prefix of each sent message: nothing, its length or its number. */
  readonly #prefixLength: number;
  readonly #sending: Uint8Array;
  readonly #receiving: Uint8Array;
  /** The replay window, for datagrams only. */
  readonly #window: Bytes | undefined;

  constructor(session: Session, prefixLength: number) {
    this.session = session;
    this.scope = session.scope;
    this.handshakeHash = copyBytes(native.getStateHash(session.state));
    this.#prefixLength = prefixLength;
    this.#sending = native.getStateSendingCipher(session.state);
    this.#receiving = native.getStateReceivingCipher(session.state);
    const isDatagram = prefixLength === native.NUMBER_PREFIX_BYTES;
    this.#window = isDatagram ? new Uint8Array(native.WINDOW_BYTES) : undefined;
  }

  encrypt(plaintext: Uint8Array, output?: unknown): Bytes {
    const length = getByteLength(readBytes(plaintext, 'plaintext'));
    checkLive(this.session);
    if (length > MAX_PLAINTEXT_BYTES) {
      rejectArgument('plaintext', `at most ${MAX_PLAINTEXT_BYTES} bytes`, `${length} bytes`);
    }
    const prefixLength = this.#prefixLength;
    const args = { cipher: this.#sending, plaintext, prefixLength };
    const call = native.encrypt.createCall(args, prefixLength + length + native.TAG_BYTES);
    const message = runCipherCall(call, output, false, prefixLength);
    if (!message && getByteLength(plaintext) !== length) rejectGrowth();
    return message ?? rejectState('this session has used every nonce');
  }

  decrypt(message: Uint8Array, output?: unknown): Bytes {
    const cipher = this.#receiving;
    const window = this.#window;
    const prefixLength = window ? native.NUMBER_PREFIX_BYTES : 0;
    const length = getByteLength(readBytes(message, 'message')) - prefixLength - native.TAG_BYTES;
    checkLive(this.session);
    if (length < 0 || length > MAX_PLAINTEXT_BYTES) rejectMessage();
    const call = window
      ? native.decryptDatagram.createCall(
          { cipher, window, number: createView(message, 0, prefixLength), message },
          length,
        )
      : native.decrypt.createCall({ cipher, message }, length);
    return runCipherCall(call, output, true) ?? rejectMessage();
  }
}

export const TRANSPORT: OpaqueType<Ciphers> = new OpaqueType(
  'Transport',
  3,
  'transport or datagrams',
  'a copy would reuse nonces',
);

const OUTPUT_OPTIONS = ['output'] as const;

/** An integer is the index that `map` and its like pass to a callback. */
const readOutputOption = (options: unknown): unknown =>
  Number.isInteger(options) ? undefined : readOptions(options, OUTPUT_OPTIONS).output;

/** Ordered messages, or datagrams. After `destroy`, calls throw `ERR_INVALID_STATE`. */
export class Transport extends OpaqueSecret {
  /**
   * Encrypts the next message.
   *
   * @param plaintext At most 65,519 bytes.
   * @param options `output`, the array that receives the message.
   * @returns The message, which is 16 bytes longer, or 24 as a datagram.
   * @throws `ERR_INVALID_ARGUMENT` if `plaintext` is too long or `output` is too short, or
   * `ERR_INVALID_STATE` after `destroy`.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * import { noise } from 'curve9767/noise';
   * const [client, server] = [noise(ecdh).initiator('NN'), noise(ecdh).responder('NN')];
   * server.read(client.write());
   * client.read(server.write());
   * console.log(client.transport().encrypt(Uint8Array.of(1)).length); // 17
   * ```
   */
  encrypt<Memory extends ArrayBufferLike = ArrayBuffer>(
    plaintext: Uint8Array,
    options?: OutputOptions<Memory>,
  ): Uint8Array<Memory> {
    const output = readOutputOption(options);
    return TRANSPORT.read(this).encrypt(plaintext, output) as Uint8Array as Uint8Array<Memory>;
  }

  /**
   * Decrypts a message from the peer. A call that throws leaves the transport unchanged.
   *
   * @param message A result of the peer's `encrypt`.
   * @param options `output`, the array that receives the plaintext.
   * @returns The plaintext.
   * @throws `ERR_INVALID_ARGUMENT` if `output` is too short or is in a `SharedArrayBuffer`.
   * @throws `ERR_DECRYPTION_FAILED` if `message` is modified, truncated, replayed or out of order, or
   * `ERR_INVALID_STATE` after `destroy`.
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
  decrypt(message: Uint8Array, options?: OutputOptions<ArrayBufferLike>): Bytes {
    const output = readOutputOption(options);
    return TRANSPORT.read(this).decrypt(message, output);
  }

  /** 32 bytes that identify this session, the same on both sides. They are not secret. */
  get handshakeHash(): Bytes {
    return TRANSPORT.read(this).handshakeHash.slice();
  }

  /** The peer's static key, once the peer has proved in this session that it holds the secret key. */
  get peerPublicKey(): Bytes | undefined {
    return getProvedPeer(TRANSPORT.read(this).session);
  }
}
freezeApi(Transport, ['encrypt', 'decrypt']);
