/** Splits a stream of bytes into records, wherever its chunk boundaries are. */

import { readBytes } from '../runtime/byte-arguments.ts';
import { copySecret, createView, EMPTY_BYTES, getByteLength } from '../runtime/bytes.ts';
import { rejectArgument } from '../runtime/errors.ts';
import { SecretScope } from '../secret/scope.ts';

const CHUNK_NAME = 'each chunk of the stream';

/** Yields consecutive views of `chunk`, which its owner may resize or detach between them. */
export function* partsOf(
  chunk: Uint8Array,
  getMaxLength: () => number,
  length = getByteLength(readBytes(chunk, CHUNK_NAME)),
): Generator<Uint8Array> {
  for (let offset = 0; offset < length;) {
    if (getByteLength(chunk) < length) {
      const actual = `truncated or detached: ${getByteLength(chunk)} bytes`;
      rejectArgument(CHUNK_NAME, `${length} bytes until it is read`, actual);
    }
    const partLength = Math.min(getMaxLength(), length - offset);
    yield createView(chunk, offset, partLength);
    offset += partLength;
  }
}

export class Records {
  /** The length of the next record, from 1 to `maxSize`. It may change after each record. */
  size: number;
  readonly #maxSize: number;
  readonly #scope = new SecretScope();
  /** Allocated when a record first spans two chunks. */
  #buffer = EMPTY_BYTES;
  #bufferedLength = 0;

  constructor(size: number, maxSize = size) {
    this.size = size;
    this.#maxSize = maxSize;
  }

  /** Yields the records that `chunk` completes. Each is valid until the next one, or `wipe`. */
  *of(chunk: Uint8Array): Generator<Uint8Array> {
    for (const part of partsOf(chunk, () => this.size - this.#bufferedLength)) {
      const { size } = this;
      if (part.length === size) {
        yield part;
        continue;
      }
      this.#append(part);
      if (this.#bufferedLength < size) return;
      this.#bufferedLength = 0;
      yield this.#buffer.subarray(0, size);
    }
  }

  /** Like `of`, but buffers each record until a further byte arrives, so `rest` is the last one. */
  *readAllButLast(chunk: Uint8Array): Generator<Uint8Array> {
    const { size } = this;
    let remainingLength = getByteLength(readBytes(chunk, CHUNK_NAME));
    const parts = partsOf(chunk, () => size - this.#bufferedLength, remainingLength);
    while (remainingLength) {
      if (this.#bufferedLength === size) {
        this.#bufferedLength = 0;
        yield this.#buffer.subarray(0, size);
      }
      const part: Uint8Array = parts.next().value;
      remainingLength -= part.length;
      if (part.length === size && remainingLength) yield part;
      else this.#append(part);
    }
  }

  #append(part: Uint8Array): void {
    if (this.#buffer === EMPTY_BYTES) this.#buffer = this.#scope.allocate(this.#maxSize);
    copySecret(this.#buffer, part, this.#bufferedLength);
    this.#bufferedLength += part.length;
  }

  /** Returns the buffered prefix of an incomplete record. */
  rest(): Uint8Array {
    return this.#buffer.subarray(0, this.#bufferedLength);
  }

  wipe(): void {
    this.#buffer = EMPTY_BYTES;
    this.#scope.wipe();
  }
}
