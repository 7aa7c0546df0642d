/** Asynchronous calls of one layout, which run as one native call. */

import { MAX_DATA } from '../generated/constants.ts';
import { allocateOffHeap, type Bytes, clearRegisters, copySecret } from '../runtime/bytes.ts';
import { getWords } from './backend.ts';
import type { Call } from './call.ts';
import type { Layout } from './layout.ts';

const MAX_BATCH_BYTES = 2 ** 19;

export class AsyncBatch {
  readonly key: unknown;
  readonly layout: Layout;
  readonly calls: Call[] = [];
  /** Set once the back end has the batch: `true` if it ran synchronously. */
  job: Promise<void> | true | undefined;
  next: AsyncBatch | undefined;
  readonly #resolvers: ((output: Bytes | null | Promise<never>) => void)[] = [];
  readonly #capacity: number;
  #buffer: Uint8Array;

  /** The buffer grows with the calls, unless `isExpectedToFill`. */
  constructor(key: unknown, layout: Layout, isExpectedToFill: boolean, maxCount: number) {
    const isSingle = layout.external?.[MAX_DATA] || layout.copies.length;
    this.key = key;
    this.layout = layout;
    this.#capacity = isSingle ? 1 : Math.min(maxCount, Math.ceil(MAX_BATCH_BYTES / layout.stride));
    this.#buffer = allocateOffHeap(layout.getOffset(isExpectedToFill ? this.#capacity : 1));
  }

  get count(): number {
    return this.#resolvers.length;
  }

  get isFull(): boolean {
    return this.count === this.#capacity;
  }

  add(call: Call): Promise<Bytes | null> {
    const { layout, count } = this;
    const previous = this.#buffer;
    if (previous.length === layout.getOffset(count)) {
      const larger = allocateOffHeap(layout.getOffset(Math.min(this.#capacity, 4 * count)));
      copySecret(larger, previous);
      this.#buffer = larger;
      previous.fill(0);
    }
    layout.write(this.#buffer, count, call);
    this.calls[count] = call;
    return new Promise((resolve) => {
      this.#resolvers.push(resolve);
    });
  }

  /** Writes the header, and returns the call buffer. */
  finishBuffer(backendIndex: number): Uint8Array {
    this.layout.writeHeader(getWords(this.#buffer), this.count, backendIndex);
    return this.#buffer.subarray(0, this.layout.getOffset(this.count));
  }

  resolve(): void {
    this.#resolvers.forEach((resolve, i) => {
      const output = this.layout.read(this.#buffer, i, this.calls[i] as Call);
      clearRegisters();
      resolve(output);
    });
  }

  reject(error: unknown): void {
    for (const resolve of this.#resolvers) resolve(Promise.reject(error));
  }

  wipe(): void {
    this.#buffer.fill(0);
    for (const copy of this.layout.copies) copy.fill(0);
  }
}
