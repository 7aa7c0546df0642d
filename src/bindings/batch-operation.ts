/** The wrapper of an operation that also has a batch and an asynchronous form. */

import type { Bytes } from '../runtime/bytes.ts';
import { runBatch } from './batch.ts';
import { type FixedOutput, Operation, type VariableOutput } from './operation.ts';
import { type AsyncOptions, runAsync } from './queue.ts';

export class BatchOperation<
  Args,
  Output extends FixedOutput | VariableOutput = FixedOutput,
> extends Operation<Args, Output> {
  /** `tryCall` for each item, with a new output array each. */
  callBatch(this: BatchOperation<Args>, items: readonly Args[]): (Bytes | null)[] {
    return runBatch(items.map((args) => this.createCall(args)));
  }

  /** `tryCall`, in one batch with other pending calls. It copies `args` before it returns. */
  callAsync(args: Args, output: Output, options?: AsyncOptions): Promise<Bytes | null> {
    return runAsync(this.createCall(args, output), options);
  }
}
