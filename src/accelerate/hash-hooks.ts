/**
 * Ed25519 for @noble/ed25519, whose users supply the hash. A fast path applies only while that hook
 * computes SHA-512: each hook passes a self-test through the original function, and each call checks
 * one digest, since a hook may have state.
 */
import { areEqual, concatBytes } from '../runtime/bytes.ts';
import { withScopeAsync } from '../secret/scope.ts';
import { isPlainBytes } from './arguments.ts';
import {
  compareResults,
  type FastPath,
  interceptCalls,
  type LibraryFunction,
  reportFailure,
  runSelfTest,
  tryFastPath,
} from './fast-path.ts';

/** The hook is `holder[key]`. */
export interface HashHook {
  readonly holder: Readonly<Record<string, unknown>>;
  readonly key: string;
}

/** SHA-512 of one zero byte. */
const PROBE_DIGEST_HEX =
  'b8244d028981d693af7b456af8efa4cad63d282e19ff14942c246e50d9351d22704a802a71c3580b6370de4ceb293c324a8423342557d4e5c38438f0e36910ee';
const PROBE_DIGEST = Uint8Array.from({ length: 64 }, (_, index) =>
  Number.parseInt(PROBE_DIGEST_HEX.slice(2 * index, 2 * index + 2), 16),
);

const isProbeDigest = (digest: unknown): boolean =>
  isPlainBytes(digest, 64) && areEqual(digest, PROBE_DIGEST);

/** Returns the hook's result for one zero byte, or undefined if it is unset or throws. */
function hashProbe({ holder, key }: HashHook): unknown {
  try {
    return (holder[key] as LibraryFunction)(new Uint8Array(1));
  } catch {
    return undefined;
  }
}

const NOT_SHA512 = 'the hash hook does not compute SHA-512';

/** Returns a function that computes a value once for each function that `hook` is set to. */
function memoizeByHook<T>({ holder, key }: HashHook): (compute: () => T) => T {
  const values = new WeakMap<object, T>();
  return (compute) => {
    const current = holder[key] as LibraryFunction;
    if (!values.has(current)) values.set(current, compute());
    return values.get(current) as T;
  };
}

export function accelerateSync(
  label: string,
  path: FastPath,
  original: LibraryFunction,
  hook: HashHook,
): LibraryFunction {
  const memoize = memoizeByHook<boolean>(hook);
  const isSha512 = () => isProbeDigest(hashProbe(hook));
  const verifyHook = () =>
    isSha512() ? runSelfTest(label, path, original) : reportFailure(label, NOT_SHA512);
  return interceptCalls(original, (args, callOriginal) => {
    if (typeof hook.holder[hook.key] !== 'function') return callOriginal(...args);
    const result = memoize(verifyHook) ? tryFastPath(path, args) : undefined;
    // The digest is checked last, so a call that goes to the original does not pay for it.
    return result !== undefined && isSha512() ? result : callOriginal(...args);
  });
}

/**
 * The result waits for the hook's digest, so a loop of calls yields to the event loop as before.
 * `defersMessageRead` is true if `original` reads its first argument only after a digest resolves.
 */
export function accelerateAsync(
  label: string,
  path: FastPath,
  original: LibraryFunction,
  hook: HashHook,
  defersMessageRead = false,
): LibraryFunction {
  const memoize = memoizeByHook<{ isFailed: boolean; isVerified?: Promise<boolean> }>(hook);

  async function runSelfTestAsync(): Promise<boolean> {
    try {
      const samples = path.createSamples();
      const results = await Promise.all(samples.map((args) => original(...args)));
      return compareResults(label, path, samples, results);
    } catch (error) {
      return reportFailure(label, error);
    }
  }

  function canLoadBackend(): boolean {
    try {
      return !!path.nativeModule.load();
    } catch (error) {
      return reportFailure(label, error);
    }
  }

  return interceptCalls(original, (args, callOriginal) => {
    if (typeof hook.holder[hook.key] !== 'function') return callOriginal(...args);
    const state = memoize(() => ({ isFailed: !canLoadBackend() }));
    const result = state.isFailed ? undefined : tryFastPath(path, args);
    const digest = result === undefined ? undefined : hashProbe(hook);
    if (!(digest instanceof Promise)) return callOriginal(...args);
    state.isVerified ??= runSelfTestAsync();
    const { isVerified } = state;
    return withScopeAsync(async (scope) => {
      // The caller may overwrite its arrays as soon as this call returns. Each copy has its own
      // buffer, since the original may pass it to the hook.
      const copies = args.map((value) =>
        isPlainBytes(value) ? scope.adopt(concatBytes(value)) : value,
      );
      const isSha512 = await digest.then(isProbeDigest, () => false);
      state.isFailed = !(await isVerified);
      if (defersMessageRead && !areEqual(copies[0] as Uint8Array, args[0] as Uint8Array))
        return await callOriginal(args[0], ...copies.slice(1));
      return isSha512 && !state.isFailed ? result : await callOriginal(...copies);
    });
  });
}
