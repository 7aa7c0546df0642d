/** Routes calls to a fast path, once it has agreed with the original function on known inputs. */
import type { NativeModule } from '../bindings/native-module.ts';
import { logDebug } from './debug.ts';

// biome-ignore lint/suspicious/noExplicitAny: a wrapped function accepts any arguments.
export type LibraryFunction = (...args: any[]) => any;

export interface FastPath {
  readonly nativeModule: NativeModule;
  /** Returns the original function's result, or undefined if only the original can compute it. */
  run(...args: unknown[]): unknown;
  /** Returns new argument lists for the self-test. `run` must accept each one. */
  createSamples(): unknown[][];
}

/** Fixed bytes for a self-test. The first is 0, so that they are below the order of P-521. */
export const createSampleBytes = (length: number): Uint8Array =>
  Uint8Array.from({ length }, (_, index) => 37 * index);

/** Returns undefined if the fast path fails, as when the stack or the memory is exhausted. */
export function tryFastPath(path: FastPath, args: unknown[]): unknown {
  try {
    return path.run(...args);
  } catch {
    return undefined;
  }
}

/** Intercepts calls alone, so `name`, `length` and every other property are the original's. */
export const interceptCalls = (
  original: LibraryFunction,
  call: (args: unknown[], callOriginal: LibraryFunction) => unknown,
): LibraryFunction =>
  new Proxy(original, {
    apply: (_, receiver, args) =>
      call(args, (...given) => Reflect.apply(original, receiver, given)),
  });

/** Returns a description of results and of arguments, some of which receive an output. */
const serialize = (results: unknown[], samples: unknown[][]): string =>
  JSON.stringify([results, samples]);

/**
 * Compares `path` with the original's `results` for `samples`, and logs the outcome.
 * Throws if no back end can run.
 */
export function compareResults(
  label: string,
  path: FastPath,
  samples: unknown[][],
  results: unknown[],
): boolean {
  const ownSamples = path.createSamples();
  const ownResults = ownSamples.map((args) => path.run(...args));
  if (serialize(ownResults, ownSamples) !== serialize(results, samples))
    return reportFailure(label, 'the known answer differs from the original');
  logDebug(`${label} runs on ${path.nativeModule.getChoice().name}`);
  return true;
}

export function reportFailure(label: string, reason: unknown): false {
  logDebug(`skipped ${label}: ${reason instanceof Error ? reason.message : String(reason)}`);
  return false;
}

/** Returns true if `path` and `original` agree on the samples. */
export function runSelfTest(label: string, path: FastPath, original: LibraryFunction): boolean {
  try {
    path.nativeModule.load();
    const samples = path.createSamples();
    const results = samples.map((args) => original(...args));
    return compareResults(label, path, samples, results);
  } catch (error) {
    return reportFailure(label, error);
  }
}

/** Returns a replacement for `original`. It tries `path` in each call where `isEnabled` is true. */
export function accelerateFunction(
  label: string,
  path: FastPath,
  original: LibraryFunction,
  isEnabled: () => boolean = () => true,
): LibraryFunction {
  let isVerified: boolean | undefined;
  return interceptCalls(original, (args, callOriginal) => {
    if (!isEnabled()) return callOriginal(...args);
    isVerified ??= runSelfTest(label, path, original);
    return (isVerified ? tryFastPath(path, args) : undefined) ?? callOriginal(...args);
  });
}
