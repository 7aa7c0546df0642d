/**
 * Batches asynchronous calls. A batch is dispatched when it is full, or in the next microtask if a
 * thread is idle. So a single call never waits, and under load calls accumulate only for as long as
 * they would have waited for a thread.
 *
 * A round trip to another thread takes longer than most calls, so single calls run inline. One in 64
 * goes to the thread pool regardless. That lets other tasks run, and detects calls that are
 * concurrent but arrive in separate tasks, as on a busy server.
 *
 * `submit` runs on the caller's stack, which may overflow at any call. So each of its steps leaves
 * the queue consistent, and everything else runs in microtasks.
 */

import type { Bytes } from '../runtime/bytes.ts';
import { AsyncBatch } from './async-batch.ts';
import type { Call } from './call.ts';
import { Layout } from './layout.ts';
import type { NativeModule } from './native-module.ts';

export interface AsyncOptions {
  /** The data is the library's own and does not change until the call settles, so it is not copied. */
  readonly isStable?: boolean;
  /** The batch size, for an operation that gains from more calls than it has lanes. */
  readonly maxCount?: number;
}

const DEFAULT_MAX_COUNT = 32;
/** Full batches wait in the thread pool, so that it stays busy while the main thread is blocked. */
const BATCHES_PER_THREAD = 8;
const MAX_INLINE_CALLS = 63;
const MAX_INLINE_CALL_BYTES = 32768;

const isShort = ({ stride, external }: Layout): boolean =>
  (external?.reduce((sum, bytes) => sum + (bytes?.length ?? 0), stride) ?? stride) <=
  MAX_INLINE_CALL_BYTES;

class Queue {
  pendingCount = 0;
  readonly #nativeModule: NativeModule;
  /** The newest batch of each layout, until it is dispatched. */
  readonly #openBatches = new Map<unknown, AsyncBatch>();
  /** The list of batches that are not dispatched, oldest first. */
  #first: AsyncBatch | undefined;
  #last: AsyncBatch | undefined;
  /** The list of batches that `submit` started, which nothing awaits yet. */
  #started: AsyncBatch | undefined;
  #runningCount = 0;
  #isScheduled = false;
  #inlineBudget = MAX_INLINE_CALLS;
  /** Whether other calls were pending at the latest `submit`. */
  #isConcurrent = false;

  constructor(nativeModule: NativeModule) {
    this.#nativeModule = nativeModule;
  }

  submit(call: Call, options: AsyncOptions | undefined): Promise<Bytes | null> {
    const maxRunning = this.#nativeModule.load().backend.threadCount * BATCHES_PER_THREAD;
    this.#schedule();
    const batch = this.#getBatch(call, options);
    const result = batch.add(call);
    this.#isConcurrent = this.pendingCount++ > 0;
    try {
      const isReady = batch === this.#first && batch.isFull && this.#isConcurrent;
      if (isReady && this.#runningCount < maxRunning) {
        this.#start(batch);
        this.#first = batch.next;
        batch.next = this.#started;
        this.#started = batch;
      }
    } catch {
      // The microtask retries, and rejects the calls if the error persists.
    }
    return result;
  }

  #getBatch(call: Call, options: AsyncOptions | undefined): AsyncBatch {
    const last = this.#first && this.#last;
    if (last && !last.isFull && last.layout.matches(call)) return last;
    const layout = new Layout(call, !options?.isStable);
    const { external, stride, option, shape, dataLengths } = layout;
    // A key only selects a candidate, so two layouts may have the same one.
    const hash = ((stride * 512 + option) * 64 + shape.id) * 8 + ((dataLengths[0] as number) & 7);
    const key = external?.[0] ?? external?.[1] ?? hash;
    const open = this.#openBatches.get(key);
    if (open && !open.isFull && open.layout.matches(call)) return open;
    const maxCount = options?.maxCount ?? DEFAULT_MAX_COUNT;
    const batch = new AsyncBatch(key, layout, open?.isFull === true, maxCount);
    if (last) last.next = batch;
    else this.#first = batch;
    this.#last = batch;
    this.#openBatches.set(key, batch);
    return batch;
  }

  #start(batch: AsyncBatch): void {
    const { backend } = this.#nativeModule.load();
    const { layout } = batch;
    const buffer = batch.finishBuffer(backend.index);
    if (backend.threadCount && !this.#isConcurrent && this.#inlineBudget && isShort(layout)) {
      this.#inlineBudget--;
      backend.runBuffer(buffer, layout.external);
      batch.job = true;
    } else {
      this.#inlineBudget = 0;
      batch.job = backend.runAsync(buffer, layout.external);
    }
    this.#runningCount++;
  }

  #schedule(): void {
    if (this.#isScheduled) return;
    Promise.resolve().then(this.#dispatch);
    this.#isScheduled = true;
  }

  readonly #dispatch = (): void => {
    const { threadCount } = this.#nativeModule.load().backend;
    this.#isScheduled = false;
    for (; this.#started; this.#started = this.#started.next) this.#finish(this.#started);
    for (let batch = this.#first; batch; batch = this.#first) {
      const maxRunning = threadCount * (batch.isFull ? BATCHES_PER_THREAD : 1);
      if (this.#runningCount >= Math.max(1, maxRunning)) return;
      this.#first = batch.next;
      this.#finish(batch);
    }
    this.#last = undefined;
  };

  async #finish(batch: AsyncBatch): Promise<void> {
    if (this.#openBatches.get(batch.key) === batch) this.#openBatches.delete(batch.key);
    try {
      if (!batch.job) this.#start(batch);
      if (batch.job !== true) {
        await batch.job;
        if (!this.#isConcurrent) this.#inlineBudget = MAX_INLINE_CALLS;
      }
      batch.resolve();
    } catch (error) {
      batch.reject(error);
    }
    batch.wipe();
    this.pendingCount -= batch.count;
    if (batch.job) this.#runningCount--;
    if (this.#first) this.#schedule();
  }
}

const queues = /* @__PURE__ */ new WeakMap<NativeModule, Queue>();

function getQueue(nativeModule: NativeModule): Queue {
  if (!queues.has(nativeModule)) queues.set(nativeModule, new Queue(nativeModule));
  return queues.get(nativeModule) as Queue;
}

/** Copies the arguments now. An output array must stay allocated until the promise settles. */
export const runAsync = (call: Call, options?: AsyncOptions): Promise<Bytes | null> =>
  getQueue(call.nativeModule).submit(call, options);

export const getPendingCount = (nativeModule: NativeModule): number =>
  getQueue(nativeModule).pendingCount;
