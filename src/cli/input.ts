/** The files that a command reads. `-` is standard input. */
import { type BigIntStats, constants, existsSync, openSync, readFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { isatty, ReadStream } from 'node:tty';
import { withScopeAsync } from '../secret/scope.ts';
import {
  getDescriptorStats,
  getPathStats,
  isSameFile,
  isStorage,
  resolveDescriptor,
} from './descriptors.ts';
import { convertSystemError, Failure, quoteText } from './failure.ts';
import { readDescriptor } from './io.ts';
import { MAX_TEXT_BYTES } from './key-files.ts';
import { Progress } from './progress.ts';

/** Every input that this run has opened. */
export const openInputs: Input[] = [];

/** `stat` reports 0 for a block device. Linux publishes its size in 512-byte sectors. */
function getSize(stats: BigIntStats): bigint {
  if (!stats.isBlockDevice()) return stats.size;
  const major = (stats.rdev >> 8n) & 0xfffn;
  const minor = (stats.rdev & 0xffn) | ((stats.rdev >> 12n) & 0xfff00n);
  const path = `/sys/dev/block/${major}:${minor}/size`;
  return existsSync(path) ? 512n * BigInt(readFileSync(path, 'utf8')) : 0n;
}

export class Input {
  /** The name to use in messages. */
  readonly name: string;
  readonly stats: BigIntStats;
  /** Set if the path was `-` or resolves to /dev/fd/N. */
  readonly inheritedDescriptor: number | undefined;
  readonly #descriptor: number;
  readonly #size: bigint;
  #stream: Socket | undefined;
  #source: AsyncGenerator<Uint8Array> | undefined;
  readonly #peekedChunks: Uint8Array[] = [];

  constructor(path: string) {
    this.name = path === '-' ? 'standard input' : quoteText(path);
    try {
      const inherited = resolveDescriptor(path, 0, this.name);
      this.inheritedDescriptor = inherited;
      let stats: BigIntStats | undefined;
      if (inherited !== undefined) stats = getDescriptorStats(inherited);
      // On Windows, `stat` would connect to a named pipe and consume its instance.
      else if (process.platform !== 'win32') stats = getPathStats(path);
      // Before the open, which blocks on a FIFO whose writer has exited.
      if (stats) this.#checkNotShared(stats);
      // A named file is opened as other programs open it: on Linux, /dev/fd/N starts at offset 0.
      const isReopened = inherited === undefined || (path !== '-' && stats && isStorage(stats));
      this.#descriptor = isReopened
        ? openSync(path, constants.O_RDONLY | constants.O_NOCTTY)
        : inherited;
      this.stats = getDescriptorStats(this.#descriptor);
      this.#size = isStorage(this.stats) ? getSize(this.stats) : 0n;
    } catch (error) {
      throw convertSystemError(error, 'read', this.name);
    }
    if (this.stats.isDirectory()) throw new Failure(`cannot read ${this.name}: it is a directory`);
    openInputs.push(this);
  }

  /** Rejects a second input on one stream or descriptor, where the first consumes all the data. */
  #checkNotShared(stats: BigIntStats): void {
    const descriptor = this.inheritedDescriptor;
    const shared = openInputs.find((other) => {
      const areInherited = descriptor !== undefined && other.inheritedDescriptor !== undefined;
      if (areInherited && descriptor === other.inheritedDescriptor) return true;
      return isSameFile(stats, other.stats) && (areInherited || !isStorage(stats));
    });
    if (!shared) return;
    throw new Failure(
      `${shared.name} and ${this.name} are the same stream, which only one argument can read`,
    );
  }

  /** Compares the modification time too, as a file can be truncated and then grow to its old size. */
  #checkUnchanged(): void {
    if (!isStorage(this.stats)) return;
    const stats = getDescriptorStats(this.#descriptor);
    const size = getSize(stats);
    if (size !== this.#size) {
      throw new Failure(
        `${this.name} ${size < this.#size ? 'was truncated' : 'grew'} from ${this.#size} to ${size} bytes while it was read`,
      );
    }
    if (stats.isFile() && stats.mtimeNs !== this.stats.mtimeNs)
      throw new Failure(`${this.name} was modified while it was read`);
  }

  /** Returns a stream if the event loop can poll the descriptor, so that reads can be cancelled. */
  #createStream(): Socket | undefined {
    const fd = this.#descriptor;
    if (isatty(fd)) return new ReadStream(fd);
    // macOS's kqueue reports no end of file on a named FIFO.
    const isPollablePipe = this.stats.isFIFO() && (fd === 0 || process.platform === 'linux');
    if (!isPollablePipe && !this.stats.isSocket()) return undefined;
    return new Socket({ fd, writable: false });
  }

  /** Returns the first `length` bytes, or all of a shorter input. They must not be secret. */
  async peekBytes(length: number): Promise<Uint8Array> {
    this.#source ??= this.#readSource();
    let byteCount = this.#peekedChunks.reduce((sum, chunk) => sum + chunk.length, 0);
    while (byteCount < length) {
      const { value: chunk, done } = await this.#source.next();
      if (done) break;
      this.#peekedChunks.push(Buffer.from(chunk));
      byteCount += chunk.length;
    }
    return Buffer.concat(this.#peekedChunks, Math.min(length, byteCount));
  }

  /** Each chunk is valid until the next is requested. Throws if the file changes meanwhile. */
  async *readChunks(): AsyncGenerator<Uint8Array> {
    this.#source ??= this.#readSource();
    try {
      yield* this.#peekedChunks.splice(0);
      yield* this.#source;
    } finally {
      await this.#source.return(undefined);
    }
  }

  async *#readSource(): AsyncGenerator<Uint8Array> {
    const progress = new Progress(Number(this.#size));
    try {
      this.#stream = this.#createStream();
      const chunks = this.#stream ?? readDescriptor(this.#descriptor, isStorage(this.stats));
      for await (const chunk of chunks) {
        this.#checkUnchanged();
        yield chunk;
        progress.addBytes(chunk.length);
      }
      this.#checkUnchanged();
    } catch (error) {
      throw convertSystemError(error, 'read', this.name);
    } finally {
      progress.eraseLine();
    }
  }

  /** Makes `readChunks` throw `error` if it is waiting on a pipe, a socket or a terminal. */
  cancelRead(error: Error): void {
    this.#stream?.destroy(error);
  }

  /** Passes a key or signature file to `parse`, then wipes it. Reads at most `maxBytes` plus 1. */
  parseContent<T>(
    parse: (bytes: Uint8Array, name: string) => T | Promise<T>,
    maxBytes = MAX_TEXT_BYTES,
  ): Promise<T> {
    return withScopeAsync(async (scope) => {
      const bytes = new Uint8Array(maxBytes + 1);
      let length = 0;
      for await (const chunk of this.readChunks()) {
        const prefix = scope.adopt(chunk).subarray(0, bytes.length - length);
        // Only this part is wiped, so the unused pages are never touched.
        scope.adopt(bytes.subarray(length, length + prefix.length)).set(prefix);
        length += prefix.length;
        if (length === bytes.length) break;
      }
      return parse(bytes.subarray(0, length), this.name);
    });
  }
}
