/** Length-prefixed messages over the caller's streams, and the shutdown of those streams. */
import * as native from '../../generated/noise.ts';
import { Curve9767Error, describeType, isRevoked, rejectArgument } from '../../runtime/errors.ts';
import { Records } from '../records.ts';
import type { DuplexLike } from '../stream-types.ts';
import { rejectMessage } from './errors.ts';
import {
  flushNodeStream,
  type NodeStream,
  waitForInputPoll,
  writeAndFindNodeStream,
} from './node-stream.ts';

/** How long a flushed and closed Node stream waits for the peer to close before it is destroyed. */
const LINGER_TIMEOUT_MS = 10_000;

export const ignore = (): void => {};

const getWriteError = (stream: NodeStream): Error =>
  stream.errored ??
  new Curve9767Error('ERR_INVALID_STATE', 'duplex.writable closed before the data was sent');

/** Locks both streams. At most one `receive` and one `send` or `flush` may be pending. */
export class Link {
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  readonly #records = new Records(native.LENGTH_PREFIX_BYTES, native.MAX_MESSAGE_BYTES);
  #chunkRecords: Iterator<Uint8Array> = [].values();
  #readCount = 0;
  #lastReceive: Promise<unknown> | undefined;
  #discarding: Promise<void> | undefined;
  #hasEndMarker = false;
  #onEndMarker = ignore;
  #nodeStream: NodeStream | undefined;
  #rejectPendingWrite: (reason: unknown) => void = ignore;

  constructor(duplex: unknown) {
    const { readable, writable }: Partial<DuplexLike> = (!isRevoked(duplex) && duplex) || {};
    if (typeof readable?.getReader !== 'function' || typeof writable?.getWriter !== 'function') {
      const expected = '{ readable, writable } web streams, such as Duplex.toWeb(socket) returns';
      rejectArgument('duplex', expected, describeType(duplex));
    }
    if (readable.locked || writable.locked) rejectArgument('duplex', 'unlocked', 'in use');
    this.#reader = readable.getReader();
    this.#writer = writable.getWriter();
  }

  async #readRecord(size: number): Promise<Uint8Array> {
    this.#records.size = size;
    for (;;) {
      const record = this.#chunkRecords.next();
      if (!record.done) return record.value;
      const { done, value } = await this.#reader.read();
      if (done) rejectMessage();
      this.#readCount++;
      this.#chunkRecords = this.#records.of(value as Uint8Array);
    }
  }

  /** Returns the next message, which is valid until the next call. Rejects a length out of range. */
  async receive(minLength: number, maxLength = minLength): Promise<Uint8Array> {
    const [high = 0, low = 0] = await this.#readRecord(native.LENGTH_PREFIX_BYTES);
    const length = (high << 8) | low;
    if (length < minLength || length > maxLength) rejectMessage();
    return this.#readRecord(length);
  }

  /** `receive` for a transport message. One that holds only a tag is the peer's end marker. */
  receiveTransportMessage(): Promise<Uint8Array> {
    const received = this.receive(native.TAG_BYTES, native.MAX_MESSAGE_BYTES).then((message) => {
      this.#hasEndMarker = message.length === native.TAG_BYTES;
      if (this.#hasEndMarker) this.#onEndMarker();
      return message;
    });
    this.#lastReceive = received;
    return received;
  }

  /**
   * Drops messages up to the peer's end marker. Cancelling the reader would destroy a socket, and
   * leaving it unread would block a peer that writes before it reads.
   */
  discardMessages(): void {
    const discard = async (): Promise<void> => {
      await this.#lastReceive;
      while (!this.#hasEndMarker) await this.receiveTransportMessage();
    };
    this.#discarding = discard().catch(ignore);
  }

  #makeInterruptible(operation: Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#rejectPendingWrite = reject;
      operation.then(resolve, reject);
    });
  }

  /** `send` for a handshake message. It also identifies a Node stream behind the writer. */
  sendHandshakeMessage(bytes: Uint8Array): Promise<void> {
    if (this.#nodeStream) return this.send(bytes);
    return writeAndFindNodeStream(this.#writer, bytes, (stream) => {
      this.#nodeStream ??= stream;
      // The adapter never settles a write that waits for 'drain' when the stream ends.
      stream.once('close', () => this.#rejectPendingWrite(getWriteError(stream)));
    });
  }

  async send(bytes: Uint8Array): Promise<void> {
    // The adapter resolves a write that its stream has rejected, so the stream is checked too.
    const stream = this.#nodeStream;
    if (stream && !stream.writable) throw getWriteError(stream);
    await this.#makeInterruptible(this.#writer.write(bytes));
    if (stream?.errored) throw stream.errored;
  }

  /** Waits for bytes that a Node stream still buffers. Other sinks report this through `write`. */
  async flush(): Promise<void> {
    const stream = this.#nodeStream;
    if (!stream) return;
    await this.#makeInterruptible(flushNodeStream(stream));
    await waitForInputPoll();
    if (stream.errored) throw stream.errored;
  }

  /** Calls `listener` if the underlying writable errors. */
  onWriteError(listener: (reason: unknown) => void): void {
    this.#writer.closed.catch(listener);
  }

  /** Reads to the end of the underlying stream: a socket closes only after its FIN is read. */
  async #drainInput(): Promise<void> {
    await this.#discarding;
    while (!(await this.#reader.read()).done) this.#readCount++;
  }

  /** Bounds `closed`, which in Node's adapter waits for the peer to close too. */
  #lingerUntil(closed: Promise<void>): Promise<void> {
    const initialReadCount = this.#readCount;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        // Destroying a socket loses flushed output only if more input arrives and causes a reset.
        if (this.#readCount === initialReadCount) return resolve();
        const message = `the peer was still sending ${LINGER_TIMEOUT_MS} ms after writable closed, so delivery is unconfirmed`;
        reject(new Curve9767Error('ERR_INVALID_STATE', message));
      }, LINGER_TIMEOUT_MS);
      timer.unref?.();
      closed.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  /**
   * Closes and releases the underlying streams, after `flush`. Many transports close both
   * directions at once, so both directions of the session must have ended.
   */
  close(): Promise<void> {
    this.#drainInput().catch(ignore);
    const closed = this.#writer.close();
    const released = (this.#nodeStream ? this.#lingerUntil(closed) : closed).finally(() => {
      this.#reader.cancel().catch(ignore);
    });
    if (!this.#nodeStream) return released;
    // No input follows the end marker, so no reset can discard the flushed output after it.
    return new Promise((resolve, reject) => {
      this.#onEndMarker = resolve;
      if (this.#hasEndMarker) resolve();
      released.then(resolve, reject);
    });
  }

  abort(reason: unknown): void {
    this.#rejectPendingWrite(reason);
    this.#reader.cancel(reason).catch(ignore);
    this.#writer.abort(reason).catch(ignore);
  }
}
