/** A panel's task on a file, which is read in chunks, and the status that reports it. */
import { sha256 } from 'curve9767/sha256';
import { BlobStorageError } from './blob.ts';
import { element, show } from './dom.ts';

const CHUNK_BYTES = 2 ** 20;

export type Outcome = readonly [text: string, kind?: 'good' | 'bad'];
export type Read = (file: Blob) => ReadableStream<Uint8Array>;

/** Only the latest task sets the status, so a panel's result belongs to the inputs that it shows. */
export class Panel {
  readonly #id: string;
  readonly #progress: HTMLProgressElement;
  #latestTask = new AbortController();

  constructor(id: string) {
    this.#id = id;
    this.#progress = element(`${id}-progress`);
  }

  /** Cancels any task, and replaces the status. */
  setStatus(...[text, kind]: Outcome): void {
    this.#latestTask.abort();
    this.#latestTask = new AbortController();
    this.#progress.hidden = true;
    show(`${this.#id}-status`, text);
    element(`${this.#id}-status`).className = `status ${kind ?? ''}`;
  }

  /** Sets the status, and scrolls it and the result into view. */
  showOutcome(...outcome: Outcome): void {
    this.setStatus(...outcome);
    element(`${this.#id}-output`).scrollIntoView({ block: 'nearest' });
  }

  /** Calls `finish` with the result of `task`, unless the status has been set since it started. */
  async run<T>(
    pendingText: string,
    task: (read: Read) => Promise<T>,
    finish: (result: T) => Outcome,
  ): Promise<void> {
    this.showOutcome(pendingText);
    const { signal } = this.#latestTask;
    const initialFocus = document.activeElement;
    let outcome: Outcome;
    try {
      const result = await task((file) => this.#readChunks(file, signal));
      if (signal.aborted) return;
      outcome = finish(result);
    } catch (error) {
      if (signal.aborted) return;
      const { message } = error as Error;
      const advice = `That failed. If the file has changed or moved, choose it again. (${message})`;
      outcome = [error instanceof BlobStorageError ? message : advice, 'bad'];
    }
    // The page does not scroll if the user has moved to another panel during the task.
    const focus = document.activeElement;
    const isInOtherPanel = focus?.closest('section')?.contains(this.#progress) === false;
    if (isInOtherPanel && focus !== initialFocus) this.setStatus(...outcome);
    else this.showOutcome(...outcome);
  }

  #readChunks(file: Blob, signal: AbortSignal): ReadableStream<Uint8Array> {
    let offset = 0;
    return new ReadableStream({
      pull: async (controller) => {
        const chunk = await file.slice(offset, offset + CHUNK_BYTES).bytes();
        signal.throwIfAborted();
        controller.enqueue(chunk);
        offset += CHUNK_BYTES;
        if (offset >= file.size) return controller.close();
        Object.assign(this.#progress, { hidden: false, value: offset / file.size });
      },
    });
  }
}

export async function computeDigest(chunks: ReadableStream<Uint8Array>): Promise<Uint8Array> {
  const hasher = sha256.create();
  await chunks.pipeTo(new WritableStream({ write: (chunk) => void hasher.update(chunk) }));
  return hasher.digest();
}
