import { MAX_ITEMS } from '../runtime/arguments.ts';
import { fail } from '../runtime/errors.ts';

let pendingCount = 0;

/** Runs one asynchronous call of the API: counts it, and turns what it throws into a rejection. */
export async function runWithPendingLimit<T, R = T>(
  start: () => Promise<T> | T,
  finish: (value: T) => R = (value) => value as unknown as R,
): Promise<R> {
  if (pendingCount >= MAX_ITEMS) {
    fail('ERR_INVALID_ARGUMENT', `${MAX_ITEMS} calls are waiting: await some before making more`);
  }
  pendingCount++;
  try {
    return finish(await start());
  } finally {
    pendingCount--;
  }
}
