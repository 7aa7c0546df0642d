import { getEnvironmentVariable } from '../bindings/environment.ts';

/** Writes `message` to standard error if CURVE9767_DEBUG is set, and is not 0. */
export function logDebug(message: string): void {
  if ((getEnvironmentVariable('CURVE9767_DEBUG') ?? '0') === '0') return;
  console.error(`curve9767: ${message}`);
}
