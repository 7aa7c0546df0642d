/** Writing a command's outputs. No file appears at its path until every output is complete. */
import { withScopeAsync } from '../secret/scope.ts';
import { convertSystemError, Failure } from './failure.ts';
import { FileSink } from './file-sink.ts';
import type { WriteChunks } from './io.ts';
import type { Sink } from './sink.ts';
import { syncDirectory } from './sync.ts';
import {
  type Destination,
  formatOutputName,
  isSameTarget,
  openSink,
  resolveTarget,
  type Target,
} from './target.ts';

export interface Output extends Destination {
  /** Writes the content. `write` rejects with a `Failure` that names the output. */
  readonly produce: (write: WriteChunks) => Promise<void>;
}

interface OpenOutput extends Output {
  readonly sink: Sink;
}

const convertWriteError = (error: unknown, { path }: Destination): unknown =>
  convertSystemError(error, 'write', formatOutputName(path));

async function runOnOutput<T>(output: Destination, operation: () => T | Promise<T>): Promise<T> {
  try {
    return await operation();
  } catch (error) {
    throw convertWriteError(error, output);
  }
}

/** Synchronous, so that no signal listener runs between two commits. */
function commitOutputs(outputs: readonly OpenOutput[]): void {
  for (const [index, output] of outputs.entries()) {
    try {
      output.sink.commit?.(index < outputs.length - 1);
    } catch (error) {
      for (const { sink } of outputs.slice(0, index)) sink.rollBack?.();
      throw convertWriteError(error, output);
    }
  }
}

/**
 * Commits all of `outputs` in order, or none. Only the last is replaced atomically, so pass the
 * most valuable one last. Every input must already be open.
 */
export async function writeOutputs(...outputs: readonly Output[]): Promise<void> {
  const targets: Target[] = [];
  // From the last, so that an error names the most valuable output that has one.
  for (const output of outputs.toReversed()) {
    const target = await runOnOutput(output, () => resolveTarget(output));
    const other = targets.find((other) => isSameTarget(other, target));
    if (other) throw new Failure(`the outputs ${other.name} and ${target.name} are the same file`);
    targets.unshift(target);
  }
  const opened: OpenOutput[] = [];
  try {
    for (const [index, output] of outputs.entries()) {
      const sink = await runOnOutput(output, () => openSink(targets[index] as Target));
      opened.push({ ...output, sink });
    }
    // Temporary files come first, because a write to any other sink cannot be reverted.
    const getPriority = ({ sink }: OpenOutput): number => (sink instanceof FileSink ? 0 : 1);
    for (const output of opened.toSorted((a, b) => getPriority(a) - getPriority(b))) {
      await output.produce((chunks) => runOnOutput(output, () => output.sink.write(chunks)));
      await runOnOutput(output, () => output.sink.finish());
    }
    commitOutputs(opened);
  } finally {
    for (const { sink } of opened) sink.close?.();
  }
  for (const output of opened) {
    const { directory } = output.sink;
    if (directory) await runOnOutput(output, () => syncDirectory(directory));
  }
}

/** The encoded copy of `text` is wiped after it is written. */
export const createTextOutput = (destination: Destination, text: string): Output => ({
  ...destination,
  produce: (write) =>
    withScopeAsync((scope) => write([scope.adopt(new TextEncoder().encode(text))])),
});

export const printLine = (line: string): Promise<void> =>
  writeOutputs(createTextOutput({ path: '-', content: 'text' }, `${line}\n`));
