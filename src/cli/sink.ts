/** The contract between an output and the kinds of file that it can be. */
import type { WriteChunks } from './io.ts';

/** The methods are called in the order listed. */
export interface Sink {
  write: WriteChunks;
  /** Flushes the data after the last write. */
  finish(): Promise<void>;
  /** Makes the data visible at the output's path. `rollBack` works only if `isReversible` is set. */
  commit?(isReversible: boolean): void;
  /** Reverts `commit` after the commit of another output has failed. */
  rollBack?(): void;
  /** Releases temporary resources, after success or failure. */
  close?(): void;
  /** The directory to sync after the commit. */
  readonly directory?: string | undefined;
}
