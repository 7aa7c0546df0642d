/** A task is a sequence of native calls, written once and run singly, in a batch or asynchronously. */

import type { Bytes } from '../runtime/bytes.ts';
import { runBatch } from './batch.ts';
import type { Call } from './call.ts';
import type { NativeModule } from './native-module.ts';
import { type AsyncOptions, runAsync } from './queue.ts';
import { runCall } from './run.ts';

/** It yields each call and receives the output. Its secrets belong to a scope of its caller's. */
export type Task<Result> = Generator<Call, Result, Bytes | null>;

export function runTask<Result>(task: Task<Result>): Result {
  let step = task.next(null);
  while (!step.done) step = task.next(runCall(step.value));
  return step.value;
}

/** Runs the tasks in lockstep, so that their calls share batches. */
export function runTasks<Result>(tasks: readonly Task<Result>[]): Result[] {
  let steps = tasks.map((task) => task.next(null));
  while (steps.some((step) => !step.done)) {
    const outputs = runBatch(steps.map((step) => (step.done ? undefined : step.value)));
    steps = steps.map((step, i) => (step.done ? step : tasks[i]?.next(outputs[i] ?? null)) ?? step);
  }
  return steps.map((step) => step.value as Result);
}

/** Up to this data length, a cipher takes less time than a round trip to another thread. */
const MAX_INLINE_CIPHER_BYTES = 2 ** 16;
const STABLE_DATA: AsyncOptions = { isStable: true };

const isLongCall = ({ values }: Call): boolean =>
  values.some((value) => typeof value === 'object' && value.length > MAX_INLINE_CIPHER_BYTES);

/**
 * Short calls to `inlineModule` run synchronously: they take less time than queueing them would.
 * The data of its calls must be the task's own.
 */
export async function runTaskAsync<Result>(
  task: Task<Result>,
  inlineModule?: NativeModule,
): Promise<Result> {
  let step = task.next(null);
  while (!step.done) {
    const call = step.value;
    if (call.nativeModule !== inlineModule) step = task.next(await runAsync(call));
    else step = task.next(isLongCall(call) ? await runAsync(call, STABLE_DATA) : runCall(call));
  }
  return step.value;
}
