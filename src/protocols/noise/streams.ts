/** A session over a byte stream. Each message follows its length, and an empty one is the end marker. */
import * as native from '../../generated/noise.ts';
import { type Bytes, concatBytes, EMPTY_BYTES } from '../../runtime/bytes.ts';
import { partsOf } from '../records.ts';
import type { BytesReadableStream } from '../stream-types.ts';
import { ignore, Link } from './link.ts';
import { checkLive, destroySession, getProvedPeer, isDone, type Session } from './session.ts';
import { getDirection, runStepAsync } from './steps.ts';
import { Ciphers, MAX_PLAINTEXT_BYTES } from './transport.ts';

export interface Duplex {
  readonly readable: ReadableStream<Uint8Array>;
  readonly writable: WritableStream<Uint8Array>;
}

/**
 * Plaintext in both directions, which end independently. An abort or a read error ends both. Once
 * both have ended, the keys are wiped and the underlying streams are closed.
 */
export interface Connection {
  /** Closes at the peer's end marker, and errors if truncated. `cancel()` discards further input. */
  readonly readable: BytesReadableStream;
  /**
   * `close()` sends the end marker, and resolves once the output is flushed. Over `Duplex.toWeb`, the
   * operating system then has every byte. Over other streams, every underlying `write()` has resolved
   * and, if reading has ended, the underlying `close()` too. A failed write or close ends only writing.
   */
  readonly writable: WritableStream<Uint8Array>;
  /** The peer's static key, once the peer has proved in this session that it holds the secret key. */
  readonly peerPublicKey: Bytes | undefined;
  /** 32 bytes that identify this session, the same on both sides. They are not secret. */
  readonly handshakeHash: Bytes;
}

async function runHandshake(session: Session, link: Link): Promise<void> {
  while (!isDone(session)) {
    checkLive(session);
    if (getDirection(session) === 'write') {
      const message = await runStepAsync(session, 'write', undefined);
      const prefix = Uint8Array.of(message.length >> 8, message.length);
      await link.sendHandshakeMessage(concatBytes(prefix, message));
    } else {
      const message = await link.receive(native.getStateOverhead(session.state));
      await runStepAsync(session, 'read', message);
    }
  }
}

function createConnection(session: Session, link: Link): Connection {
  const ciphers = new Ciphers(session, native.LENGTH_PREFIX_BYTES);
  /** The proved peer at the time that the session was destroyed. */
  let finalPeer: Bytes | undefined;
  let input: WritableStreamDefaultController;
  let output: ReadableStreamDefaultController;
  let isReading = true;
  let isWriting = true;
  let writeFailure: { readonly reason: unknown } | undefined;

  function endSession(): void {
    finalPeer ??= getProvedPeer(session);
    destroySession(session);
  }
  async function releaseIfEnded(): Promise<void> {
    if (isReading || isWriting) return;
    endSession();
    if (writeFailure) link.abort(writeFailure.reason);
    else await link.close();
  }
  function endReading(): void {
    if (!isReading) return;
    isReading = false;
    link.discardMessages();
    releaseIfEnded().catch(ignore); // `writable` has already reported its result
  }
  /** Input that has already arrived stays readable. */
  function failWriting(reason: unknown): void {
    if (!isWriting) return;
    isWriting = false;
    writeFailure = { reason };
    input.error(reason);
    releaseIfEnded();
  }
  function failConnection(reason: unknown): void {
    if (isReading) output.error(reason);
    isReading = isWriting = false;
    endSession();
    link.abort(reason);
    input.error(reason);
  }
  function rethrowWriteError(error: unknown): never {
    failWriting(error);
    throw error;
  }
  const send = (plaintext: Uint8Array): Promise<void> =>
    link.send(ciphers.encrypt(plaintext)).catch(rethrowWriteError);

  const readable = new ReadableStream<Bytes>({
    start(controller) {
      output = controller;
    },
    async pull() {
      try {
        const message = await link.receiveTransportMessage();
        if (!isReading) return;
        const plaintext = ciphers.decrypt(message);
        if (plaintext.length) return output.enqueue(plaintext);
        output.close();
        endReading();
      } catch (error) {
        if (isReading) failConnection(error);
      }
    },
    cancel: endReading,
  });

  const writable = new WritableStream<Uint8Array>({
    start(controller) {
      input = controller;
      // The signal fires immediately, whereas `abort` waits for a write that may never complete.
      input.signal.addEventListener('abort', () => failConnection(input.signal.reason));
      link.onWriteError(failWriting);
    },
    async write(chunk) {
      try {
        for (const part of partsOf(chunk, () => MAX_PLAINTEXT_BYTES)) await send(part);
      } catch (error) {
        if (isWriting) failConnection(error);
        throw error;
      }
    },
    async close() {
      await send(EMPTY_BYTES);
      await link.flush().catch(rethrowWriteError);
      if (!isWriting) return;
      isWriting = false;
      await releaseIfEnded();
    },
  });

  return Object.freeze({
    readable: readable as BytesReadableStream,
    writable,
    get peerPublicKey() {
      return finalPeer?.slice() ?? getProvedPeer(session);
    },
    get handshakeHash() {
      return ciphers.handshakeHash.slice();
    },
  });
}

/** On any failure it destroys the session, and ends the caller's streams. */
export async function openConnection(
  session: Session,
  duplex: unknown,
  signal: AbortSignal | undefined,
): Promise<Connection> {
  let link: Link | undefined;
  let abort = ignore;
  try {
    link = new Link(duplex);
    signal?.throwIfAborted();
    const aborted = new Promise<never>((_, reject) => {
      abort = () => reject(signal?.reason);
    });
    signal?.addEventListener('abort', abort);
    await Promise.race([runHandshake(session, link), aborted]);
    return createConnection(session, link);
  } catch (error) {
    destroySession(session);
    link?.abort(error);
    throw error;
  } finally {
    signal?.removeEventListener('abort', abort);
  }
}
