/** The progress line of a long read, shown if standard error is a terminal. */
import { isatty } from 'node:tty';

const INTERVAL_MILLISECONDS = 200;
const ERASE_LINE = '\r\x1b[K';

export class Progress {
  readonly #totalBytes: number;
  #byteCount = 0;
  #nextUpdateTime = isatty(2) ? performance.now() + INTERVAL_MILLISECONDS : Infinity;
  #isVisible = false;

  /** `totalBytes` is 0 if the size is unknown. */
  constructor(totalBytes: number) {
    this.#totalBytes = totalBytes;
  }

  addBytes(byteCount: number): void {
    this.#byteCount += byteCount;
    if (performance.now() < this.#nextUpdateTime) return;
    // A terminal that was disconnected must not fail the command.
    if (!this.#isVisible) process.stderr.on('error', () => {});
    const percent = Math.min(100, Math.floor((100 * this.#byteCount) / this.#totalBytes));
    const suffix = this.#totalBytes ? `, ${percent}%` : '';
    process.stderr.write(`${ERASE_LINE}${Math.floor(this.#byteCount / 2 ** 20)} MiB${suffix}`);
    this.#nextUpdateTime = performance.now() + INTERVAL_MILLISECONDS;
    this.#isVisible = true;
  }

  eraseLine(): void {
    if (this.#isVisible) process.stderr.write(ERASE_LINE);
  }
}
